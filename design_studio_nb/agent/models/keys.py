"""API keys. They live in the environment, the system keyring or this process's memory, and nowhere else."""

import os
from collections.abc import Sequence

from ...settings import home

_SERVICE = "design-studio-nb"
_typed: dict[tuple[object, str], str] = {}


def variable_in_use(variables: Sequence[str]) -> str | None:
    return next((name for name in variables if os.environ.get(name, "").strip()), None)


def find(account: str, variables: Sequence[str]) -> str | None:
    """A key typed in this process outranks the environment, which outranks the keyring."""
    if key := _typed.get((home(), account)):
        return key
    if variable := variable_in_use(variables):
        return os.environ[variable].strip()
    import keyring.errors

    try:
        return keyring.get_password(_SERVICE, account)
    except keyring.errors.KeyringError:
        return None


def remember(account: str, key: str) -> bool:
    """Return whether the key will outlast this process. Servers often have no keyring."""
    import keyring.errors

    _typed[home(), account] = key
    try:
        keyring.set_password(_SERVICE, account, key)
    except keyring.errors.KeyringError:
        return False
    return True
