"""Opt-in: a real llama.cpp server. It proves the protocol, not the model's taste.

LLAMA_SERVER=/path/to/llama-server LLAMA_MODEL=/path/to/text-model.gguf scripts/test tests/agent/test_llama_cpp.py -s
"""

import os
from contextlib import contextmanager

import httpx
import pytest

from design_studio_nb import AgentError, UnavailableError, settings
from design_studio_nb.agent.models.providers import configured
from design_studio_nb.agent.models.vision import takes_images, takes_tools
from tests.support.servers import free_port, running
from tests.support.waiting import eventually

pytestmark = [
    pytest.mark.skipif("LLAMA_MODEL" not in os.environ, reason="set LLAMA_SERVER and LLAMA_MODEL"),
    pytest.mark.timeout(600),
]


@contextmanager
def llama(folder, *options):
    port = free_port()
    command = [os.environ.get("LLAMA_SERVER", "llama-server"), "--model", os.environ["LLAMA_MODEL"], "--jinja"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192", "--temp", "0", *options]
    url = f"http://127.0.0.1:{port}"
    with running(command, f"{url}/health", folder / "llama.log"):
        eventually(lambda: httpx.get(f"{url}/health", trust_env=False).is_success, 120)
        yield f"{url}/v1"


def test_a_turn_runs_and_the_server_is_asked_what_it_can_do(ws, adopt, tmp_path):
    design = adopt({"index.html": "<!doctype html><html lang=en><title>Shop</title><h1>Shop</h1>"})
    with llama(tmp_path, "--n-predict", "400") as address:
        ws.models.connect("compatible", "local", address)
        connection = configured(settings.load())
        assert takes_images(connection) is False
        with pytest.raises(UnavailableError, match="has to see the page"):
            design.review()
        if (tools := takes_tools(connection)) is False:
            with pytest.raises(AgentError, match="drops tools"):
                ws.models.test("compatible", "local", address)
        assert tools is not None
        run = design.ask("Reply with one short sentence: what is a heading?", images=[design.capture()]).wait()
    print(f"tools: {tools}; {run.usage}; {run.summary!r}")
    assert run.summary
    assert min(run.usage.input_tokens, run.usage.output_tokens) > 0
    assert "could not see image 1" in run.turn.items[0].text
