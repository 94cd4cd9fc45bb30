"""What a check reports."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    """One measurable fault. `viewports` are those that show it, and `viewport` is the narrowest of them.

    `path` leads to its element in the rendered page, as child positions from the root.
    """

    rule: str
    message: str
    file: str
    line: int
    page: str
    viewport: str = ""
    viewports: tuple[str, ...] = ()
    element: str | None = None
    path: tuple[int, ...] | None = None
    state: str | None = None
    """The stress state that it takes to show it, if any."""
    subject: str = field(default="", repr=False)
    """What it is about, in words that stay the same when lines move."""

    def __str__(self) -> str:
        about = f" <{self.element}>" if self.element else ""
        sizes = f" ({', '.join(self.viewports)})" if self.viewports else ""
        return f"{self.file}:{self.line}: {self.rule}{about}: {self.message}{sizes}"
