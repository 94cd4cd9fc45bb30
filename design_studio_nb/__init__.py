"""An AI design studio inside Jupyter.

>>> from design_studio_nb import Studio
>>> Studio("shop")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import (
    AccessError,
    AgentError,
    ConflictError,
    FrozenError,
    InvalidInputError,
    NotFoundError,
    StorageError,
    StudioError,
    UnavailableError,
)

if TYPE_CHECKING:
    from .core.extensions.extensions import extensions
    from .design import Design
    from .widget.studio import Studio
    from .workspace import Workspace

__all__ = [
    "AccessError",
    "AgentError",
    "ConflictError",
    "Design",
    "FrozenError",
    "InvalidInputError",
    "NotFoundError",
    "StorageError",
    "Studio",
    "StudioError",
    "UnavailableError",
    "Workspace",
    "extensions",
]

_LAZY = {
    "Design": ".design",
    "Studio": ".widget.studio",
    "Workspace": ".workspace",
    "extensions": ".core.extensions.extensions",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext design_studio_nb` calls."""
    from .widget.magics import StudioMagics

    shell.register_magics(StudioMagics)


def __dir__() -> list[str]:
    return __all__
