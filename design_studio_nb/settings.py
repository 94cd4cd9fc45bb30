"""The user's settings. They live outside every workspace, so a cloned project cannot supply them."""

import json
import os
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from jupyter_core.paths import jupyter_data_dir
from pydantic import BaseModel, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from .disk import disk_errors, file_lock, replace_file
from .errors import InvalidInputError
from .signals import Signal
from .validation import describe_faults

_CONNECTION = ("model", "base_url", "provider_url")

updated: Signal[set[str]] = Signal()
"""The names of the settings that this process has just saved."""

# What the person chose in this process, per home. It outranks the environment, which outranks the file.
_chosen: dict[Path, dict[str, Any]] = {}

Effort = Literal["off", "low", "medium", "high"]
Language = Literal["auto", "en", "zh-CN"]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(BaseModel, extra="forbid"):
    """US dollars a million tokens. Without `cached`, input from the cache costs as much as any other."""

    input: Dollars
    output: Dollars
    cached: Dollars | None = None


class Settings(BaseSettings):
    """Each field can also be set by an environment variable, such as DESIGN_STUDIO_MODEL."""

    model_config = SettingsConfigDict(
        env_prefix="DESIGN_STUDIO_", env_ignore_empty=True, frozen=True, extra="ignore", allow_inf_nan=False
    )

    language: Language = Field("auto", description="The language of the Studio's own text.")
    model: str | None = Field(None, description="provider:name, or the model's name on the server at base_url.")
    base_url: str | None = Field(None, description="The address of an OpenAI-compatible chat server.")
    provider_url: str | None = Field(None, description="Another address for a named provider, such as a proxy.")
    reasoning_effort: Effort | None = Field(None, description="How long the design agent's model thinks.")
    agent_instructions: str = Field("", max_length=20_000, description="Extra instructions for the design agent.")
    style_scope: Literal["all", "page"] = Field("all", description="Apply a style to all pages, or to the shown page.")
    turn_timeout: float = Field(900, gt=0, description="Seconds after which an agent turn is stopped.")
    model_timeout: float = Field(300, gt=0, description="Seconds for which a model's server may send nothing.")
    budget_per_run: Dollars | None = Field(None, description="US dollars after which a run is stopped.")
    budget_per_day: Dollars | None = Field(None, description="US dollars a day after which no request is made.")
    token_budget_per_run: int | None = Field(None, ge=0, description="Tokens after which a run is stopped.")
    context_tokens: int | None = Field(None, ge=4000, description="The model's context size, where it is unknown.")
    vision: bool | None = Field(None, description="Whether the model takes images. Unset, it is detected.")
    vision_route: Literal["auto", "primary", "fallback"] = Field("auto", description="Which model looks at images.")
    vision_model: str | None = Field(None, description="The OpenRouter model that looks when the main one cannot.")
    vision_url: str | None = Field(None, description="Another address for that model, such as a proxy.")
    review_strictness: Literal["lenient", "normal", "strict"] = Field("normal", description="The bar for GOOD.")
    capture_viewport: Literal["desktop", "tablet", "phone"] = Field("desktop", description="What reviews look at.")
    auto_verify: bool = Field(True, description="Whether the design agent verifies a coding agent's edits.")
    repair_rounds: int = Field(2, ge=0, le=5, description="How often new findings go back to the agent in a turn.")
    browser: str | None = Field(None, description="The command or path of Chrome, Edge or Chromium.")
    capture_timeout: float = Field(30, gt=0, description="Seconds after which rendering one page is given up.")
    browser_idle: float = Field(120, gt=0, description="Seconds without a capture after which the browser stops.")
    query_timeout: float = Field(20, gt=0, description="Seconds after which a query of bound data is stopped.")
    query_memory: int = Field(1500, ge=64, description="Megabytes that all queries of a kernel may take together.")
    coding_agent: str | None = Field(None, description="A known coding agent's name, or the command of any ACP agent.")
    approve_commands: bool = Field(True, description="Whether an agent's terminal commands need your approval.")
    approve_edits: bool = Field(True, description="Whether our own agent asks before it changes a project's files.")
    targets: dict[str, str] = Field({}, description="The project confirmed for implementing, per design folder.")
    apps: dict[str, dict[str, Any]] = Field({}, description="How to reach the running app, per design folder.")
    build_timeout: float = Field(1200, gt=0, description="Seconds after which building an app is stopped.")
    prices: dict[str, Price] = Field({}, description="Your own prices per model, in dollars a million tokens.")
    skin: str = Field("jupyter", description="The id of the Studio's own skin. The Skins panel sets it.")
    allowed_origins: dict[str, list[str]] = Field({}, description="Outside hosts allowed, per design folder.")


def home() -> Path:
    """The folder for everything that belongs to the user and not to a workspace."""
    return Path(os.environ.get("DESIGN_STUDIO_HOME") or Path(jupyter_data_dir(), "design-studio")).expanduser()


def load() -> Settings:
    """The settings in force now."""
    variables = [(name, os.environ[name]) for name in os.environ if name.upper().startswith("DESIGN_STUDIO_")]
    return _resolved(json.dumps([_stored(), _chosen.get(home(), {}), variables]))


@lru_cache(maxsize=4)
def _resolved(sources: str) -> Settings:
    """Validating takes milliseconds and most calls need a setting, so it is done again only when a source changes."""
    (stored, chosen, _), environment = json.loads(sources), _environment()
    for name in stored.keys() - Settings.model_fields.keys():  # Any other may be that of a later version.
        if meant := get_close_matches(name.lower(), Settings.model_fields, 1, 0.9):
            raise InvalidInputError(f"There is no setting {name!r}. Write {meant[0]} in {home() / 'settings.json'}.")
    if "model" in environment:  # A model named in the environment must not be sent to an address saved for another.
        stored = {name: value for name, value in stored.items() if name not in _CONNECTION}
    return _validated(stored | environment | chosen, loaded=True)


def update(**changes: Any) -> Settings:
    """Validate and save some settings, keeping the others."""
    if unknown := changes.keys() - Settings.model_fields.keys():
        raise InvalidInputError(f"There is no setting {min(unknown)!r}. Use one of {', '.join(Settings.model_fields)}.")
    return _save(lambda: changes)


def update_entry(name: Literal["targets", "apps", "prices", "allowed_origins"], key: str, value: object) -> Settings:
    """Put one entry last in a setting, or with None remove it. Entries that other processes save meanwhile stay."""

    def changed() -> dict[str, Any]:
        others = {other: item for other, item in getattr(load(), name).items() if other != key}
        return {name: others if value is None else others | {key: value}}

    return _save(changed)


def _save(changed: Callable[[], dict[str, Any]]) -> Settings:
    with disk_errors("save the settings"):
        home().mkdir(parents=True, exist_ok=True, mode=0o700)
        with file_lock(home() / "settings.lock"):
            changes = _validated(given := changed()).model_dump(mode="json", include=set(given))
            replace_file(home() / "settings.json", json.dumps(_stored() | changes, indent=2).encode())
    environment = _environment()
    overridden = environment.keys() | (_CONNECTION if "model" in environment else set())
    _chosen.setdefault(home(), {}).update({name: changes[name] for name in changes.keys() & overridden})
    updated.emit(set(changes))
    return load()


def _stored() -> dict[str, Any]:
    path = home() / "settings.json"
    with disk_errors(f"read {path}"):
        try:
            return {**json.loads(path.read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except UnicodeDecodeError as error:
            raise InvalidInputError(f"{path} is not Unicode text. Save it as UTF-8, or delete it.") from error
        except (ValueError, TypeError, RecursionError) as error:
            raise InvalidInputError(f"{path} is not a JSON object ({error}). Fix or delete it.") from error


def _environment() -> dict[str, Any]:
    try:
        return EnvSettingsSource(Settings)()
    except SettingsError as error:
        raise InvalidInputError(f"A DESIGN_STUDIO_ variable is not valid JSON ({error}). Fix or unset it.") from error


def _validated(values: dict[str, Any], loaded: bool = False) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        source = f"DESIGN_STUDIO_{name.upper()}" if name in _environment() else home() / "settings.json"
        fix = f" Correct it in {source}." * loaded
        raise InvalidInputError(f"A setting is not valid ({describe_faults(error)}).{fix}") from error
