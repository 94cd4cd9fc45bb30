"""Connecting a model: what is configured, testing a connection, and saving one."""

from dataclasses import dataclass

from ... import settings
from ...core.operations.declaration import WIDGET, operation
from ...core.workspace import BaseWorkspace
from ...errors import StudioError
from ..tools import AgentTool
from ..usage.meter import Meter
from . import keys
from .providers import COMPATIBLE, PROVIDERS, Provider, configured, connection


@dataclass(frozen=True)
class ProviderInfo:
    provider: Provider
    key_variable: str | None
    """The name of an environment variable that already holds its key."""


@dataclass(frozen=True)
class ModelStatus:
    """`problem` says why a model that is configured cannot be used."""

    connected: bool
    label: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class ModelChoices:
    providers: list[ProviderInfo]
    provider: str | None
    model: str | None
    address: str | None


class Models:
    """
    >>> ws.models.connect("ollama", "qwen3")
    """

    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace = workspace

    @operation("model", "edit")
    def status(self) -> ModelStatus:
        """Say whether a model is connected, and which."""
        try:
            chosen = settings.load()
            return ModelStatus(True, configured(chosen).label) if chosen.model else ModelStatus(False)
        except StudioError as error:
            return ModelStatus(False, problem=str(error))

    @operation("providers", "host")
    def choices(self) -> ModelChoices:
        """List the providers, with the keys that the environment already holds for them."""
        chosen = settings.load()
        providers = [ProviderInfo(item, keys.variable_in_use(item.variables)) for item in PROVIDERS.values()]
        if chosen.base_url:
            return ModelChoices(providers, COMPATIBLE, chosen.model, chosen.base_url)
        provider, _, model = (chosen.model or "").partition(":")
        return ModelChoices(providers, provider if provider in PROVIDERS else None, model, chosen.provider_url)

    @operation("test_model", "host", via=WIDGET, slow=True)
    def test(self, provider: str, model: str, address: str | None = None, key: str | None = None) -> None:
        """Make one request with the agent's tools, and raise if it fails. Nothing is saved."""
        from ..designer.prompt import agent_operations, design_instructions
        from ..llm.probe import probe

        tools = [AgentTool.described(entry) for entry in agent_operations(self._workspace)]
        meter = Meter("test", lambda: (str(self._workspace.path), ""))
        probe(connection(provider, model, address, key), design_instructions(), tools, meter)

    @operation("connect_model", "host", via=WIDGET, slow=True)
    def connect(self, provider: str, model: str, address: str | None = None, key: str | None = None) -> bool:
        """Save the model for all workspaces. Return False if there is no keyring and the key lasts for this kernel."""
        made = connection(provider, model, address, key)
        kept = keys.remember(made.account, made.key) if key and made.key else True
        own_server = provider == COMPATIBLE
        settings.update(
            model=made.label,
            base_url=made.address if own_server else None,
            provider_url=None if own_server else made.address,
        )
        return kept
