"""What a deck file holds."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from .patterns import Matcher, compiled, literal

MAX_CARDS = 2000

Position = Literal["system_start", "system", "user"]
"""Ahead of the agent's own instructions, after them, or as a prefix of the person's message."""
Logic = Literal["andAny", "andAll", "notAny", "notAll"]


def _check_key(key: str) -> str:
    if parts := literal(key):
        compiled(*parts)
    return key


Name = Annotated[str, Field(max_length=200)]
Prose = Annotated[str, Field(max_length=50_000)]
Short = Annotated[str, Field(min_length=1, max_length=200)]
Count = Annotated[int, Field(ge=0, le=1000)]
Key = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000), AfterValidator(_check_key)
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class PromptEntry(_Strict):
    """With an `interval` of N it is in every Nth model request of a design's chat."""

    name: Name = ""
    text: Prose = ""
    order: int = 100
    position: Position = "system"
    interval: Annotated[int, Field(ge=1)] = 1
    enabled: bool = True


class RegexScript(_Strict):
    """`replace` may hold {{match}} and $1 to $9. The `trim` strings are taken out of what those stand for."""

    name: Name = ""
    find: Annotated[str, Field(max_length=1000)] = ""
    flags: Annotated[str, Field(pattern="^[gimsu]*$")] = "g"
    replace: Prose = ""
    trim: Annotated[list[Short], Field(max_length=50)] = []
    target: Literal["input", "knowledge", "both"] = "input"
    enabled: bool = True

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        compiled(*(literal(self.find) or (self.find, self.flags)))
        return self


class KnowledgeEntry(_Strict):
    """`sticky`, `cooldown` and `delay` count messages. A field that is None follows the deck's `scan`."""

    name: Name = ""
    text: Prose = ""
    keys: list[Key] = []
    secondary_keys: list[Key] = []
    logic: Logic = "andAny"
    constant: bool = False
    probability: Annotated[float, Field(ge=0, le=100)] = 100
    order: int = 100
    position: Position = "system"
    case_sensitive: bool | None = None
    whole_words: bool | None = None
    scan_depth: Count | None = None
    exclude_recursion: bool = False
    prevent_recursion: bool = False
    delay_until_recursion: Count = 0
    groups: list[Short] = []
    group_weight: Annotated[float, Field(gt=0, le=1e6)] = 100
    group_priority: bool = False
    sticky: Count = 0
    cooldown: Count = 0
    delay: Count = 0
    enabled: bool = True

    @property
    def label(self) -> str:
        return self.name or ", ".join(self.keys)[:40] or self.text[:40]


class KnowledgeScan(_Strict):
    """`depth` counts messages, `budget` characters, and `max_steps` passes, the first included."""

    depth: Count = 2
    budget: Annotated[int, Field(ge=0, le=1_000_000)] = 8000
    recursive: bool = True
    max_steps: Annotated[int, Field(ge=1, le=20)] = 5
    case_sensitive: bool = False
    whole_words: bool = True


class Sampling(_Strict):
    enabled: bool = False
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    stops: Annotated[list[Short], Field(max_length=4)] = []


class Cards(_Strict):
    entries: Annotated[list[PromptEntry], Field(max_length=MAX_CARDS)] = []
    scripts: Annotated[list[RegexScript], Field(max_length=MAX_CARDS)] = []
    knowledge: Annotated[list[KnowledgeEntry], Field(max_length=MAX_CARDS)] = []
    scan: KnowledgeScan = Field(default_factory=KnowledgeScan)
    sampling: Sampling = Field(default_factory=Sampling)
    tools_off: list[str] = []

    def rewrite(self, text: str, target: Literal["input", "knowledge"], matcher: Matcher) -> str:
        """Run the scripts for that target, in the order listed."""
        for script in self.scripts:
            if script.enabled and script.find and script.target in (target, "both"):
                name = script.name or script.find[:40]
                text = matcher.replace(name, script.find, script.flags, script.replace, script.trim, text)
        return text
