"""The person's own coding agent, driven over ACP."""

from importlib.util import find_spec

from ...environment import child_environment
from ...errors import missing_extra
from ..freeze.freeze import Handoff
from . import catalogue
from .coding_turn import CodingTurn
from .mcp_command import SERVER_NAME, mcp_command

_FOR_THE_SERVER = ("DESIGN_STUDIO_", "PYTHONPATH", "PYTHON_KEYRING_", "JUPYTER_DATA_DIR")


class AcpAgent:
    edits_directly = True

    def __init__(self, turn: CodingTurn) -> None:
        self._turn = turn
        self._program = catalogue.resolve(turn.settings.coding_agent)
        if not (find_spec("acp") and find_spec("mcp")):
            raise missing_extra("Driving a coding agent", "agents")
        self.name = self._program.name

    def where_to_start(self) -> str:
        return (
            f"It is frozen, and its handoff bundle is {self._turn.run.design.part(Handoff).bundled().bundle}: start "
            "with bundle.json and the brief. Use this project's own framework and conventions, and make no commit "
            "unless you are asked to."
        )

    def work(self, prompt: str) -> bool:
        from .process import Launch, Prompt, converse

        turn, run = self._turn, self._turn.run
        environment = tuple(item for item in sorted(child_environment().items()) if item[0].startswith(_FOR_THE_SERVER))
        server = (SERVER_NAME, mcp_command(run.design.workspace.path))
        launch = Launch(self._program, turn.folder, server, environment, own_folder=not turn.request.project)
        silence, pictures = turn.settings.turn_timeout, turn.request.pictures
        return converse(
            launch, Prompt(run.turn, prompt, run.announce, run.cancelled, silence, turn.run_command, pictures)
        )
