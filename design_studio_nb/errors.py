"""The exception family. Every message states the problem and the next step."""


class StudioError(Exception):
    """Base of every error that Design Studio raises on purpose."""


class NotFoundError(StudioError):
    """A design, file, page, element or snapshot does not exist."""


class InvalidInputError(StudioError):
    """An argument or a file is malformed, ambiguous or past a limit."""


class ConflictError(StudioError):
    """Something changed meanwhile, already exists or is busy. Nothing was written."""


class FrozenError(StudioError):
    """The design is frozen and refuses writes."""


class AccessError(StudioError):
    """The caller may not do this, or a path leaves the design."""


class UnavailableError(StudioError):
    """A browser, model, extra or device is missing."""


class AgentError(StudioError):
    """An agent's turn failed."""


class StorageError(StudioError):
    """The disk is full or read-only, or a stored file is damaged."""


def missing_extra(feature: str, extra: str) -> UnavailableError:
    """The one sentence that a missing optional dependency gives."""
    return UnavailableError(f"{feature} needs an extra: run `pip install 'design-studio-nb[{extra}]'`.")
