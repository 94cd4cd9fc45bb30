"""The Settings panel's form, generated from the settings model."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import JsonValue
from pydantic_settings import EnvSettingsSource

from .. import settings
from ..core.naming import title_from_slug
from ..core.operations.declaration import WIDGET, operation
from .models import keys
from .models.vision import fallback

_LONG_TEXT = 1000
Control = Literal["choice", "switch", "number", "text", "lines", "json"]


@dataclass(frozen=True)
class SettingField:
    """`variable` names the environment variable that sets it now, if one does."""

    name: str
    title: str
    description: str
    control: Control
    choices: list[Any]
    value: Any
    default: Any
    variable: str | None
    secret: bool = False


_VISION_KEY = SettingField(
    "vision_key",
    "Vision key",
    "That model's key, if OPENROUTER_API_KEY is not set. It goes to the keyring, or else lasts until the kernel stops.",
    "text",
    [],
    None,
    None,
    None,
    secret=True,
)


class SettingsForm:
    @operation("settings", "host", via=WIDGET)
    def form(self) -> list[SettingField]:
        """Every setting, with its value and the control that suits it."""
        model, values = settings.Settings, settings.load().model_dump(mode="json")
        schemas, environment = model.model_json_schema()["properties"], EnvSettingsSource(model)()
        form = [
            SettingField(
                name,
                field.title or title_from_slug(name).replace(" url", " URL"),
                field.description or "",
                *_control(schemas[name]),
                values[name],
                schemas[name].get("default"),
                f"{model.model_config['env_prefix']}{name.upper()}" if name in environment else None,
            )
            for name, field in model.model_fields.items()
        ]
        form.insert(list(model.model_fields).index("vision_model") + 1, _VISION_KEY)
        return form

    @operation("save_settings", "host", via=WIDGET)
    def save(self, changes: dict[str, JsonValue]) -> None:
        """Save some settings. If one is not valid, none is saved."""
        key = str(changes.pop(_VISION_KEY.name, None) or "").strip()
        saved = settings.update(**changes)
        if key:
            keys.remember(fallback(saved.vision_model or "any", saved.vision_url, key).account, key)


def _control(schema: dict[str, Any]) -> tuple[Control, list[Any]]:
    options = schema.get("anyOf", [schema])
    main, unset = options[0], [None] * any(option.get("type") == "null" for option in options)
    if "enum" in main or (main.get("type") == "boolean" and unset):
        return "choice", [*unset, *main.get("enum", [True, False])]
    kinds: dict[str, Control] = {"boolean": "switch", "integer": "number", "number": "number"}
    if main.get("type") == "string":
        return "lines" if main.get("maxLength", 0) > _LONG_TEXT else "text", []
    return kinds.get(main.get("type", ""), "json"), []
