"""Secret, read-only grants to one design. A kernel mints one; the Jupyter server looks it up on each request.

A sandboxed frame sends no cookies, so the secret in its address is its only credential. The two processes meet in a
private folder that the server extension names in the environment.
"""

import hashlib
import json
import os
import secrets
import time
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

import psutil

from ...disk import disk_errors
from ...store.repository import Repository
from .site import Site

REGISTRY_VARIABLE = "DESIGN_STUDIO_GRANTS"
UNSERVED = "comm-"
"""Starts a secret that no server knows, which tells a view to use the comm loader."""
SEALED = UNSERVED + "sealed-"
"""Starts the secret of a frame that gets real rows. No server knows it, so no request can carry them into a log."""

_held: dict[str, "Grant"] = {}


@dataclass(frozen=True)
class Grant:
    """It ends when revoked, when the process `pid` ends, or at `expires`."""

    root: str
    history: str
    tree: str | None = None
    allowed: list[str] = field(default_factory=list)
    sealed: bool = False
    """Its frames get real rows, and so may reach no host at all."""
    pid: int = field(default_factory=os.getpid)
    expires: float | None = None

    @property
    def cdns(self) -> bool:
        return not self.sealed

    @property
    def site(self) -> Site:
        return Site(Path(self.root), (_repository(self.history), self.tree) if self.tree else None)


@lru_cache(maxsize=16)
def _repository(path: str) -> Repository:
    return Repository(Path(path))


def _record(secret: str) -> Path | None:
    registry = os.environ.get(REGISTRY_VARIABLE)
    return Path(registry, hashlib.sha256(secret.encode()).hexdigest()) if registry and os.path.isdir(registry) else None


def mint(grant: Grant) -> str:
    """The new grant's secret. It works over the comm, and over HTTP where a server extension started this process."""
    secret = secrets.token_hex(24)
    if grant.sealed:
        secret = SEALED + secret
    elif (record := _record(secret)) is None:
        secret = UNSERVED + secret
    else:
        with disk_errors("start the preview"):
            record.touch(mode=0o600)
            record.write_text(json.dumps(asdict(grant)), encoding="utf-8")
    _held[secret] = grant
    return secret


def held(secret: str) -> Grant | None:
    """A grant that this process minted, while it lasts."""
    grant = _held.get(secret)
    return grant if grant and (grant.expires is None or time.time() < grant.expires) else None


def revoke(secret: str) -> None:
    _held.pop(secret, None)
    if record := _record(secret):
        record.unlink(missing_ok=True)


def look_up(secret: str) -> Grant | None:
    if (record := _record(secret)) is None:
        return None
    try:
        grant = Grant(**json.loads(record.read_bytes()))
    except FileNotFoundError:
        return None
    if psutil.pid_exists(grant.pid) and (grant.expires is None or time.time() < grant.expires):
        return grant
    revoke(secret)
    return None
