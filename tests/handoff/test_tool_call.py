"""The updates here have the shapes that the real agents send."""

from acp import schema

from design_studio_nb.handoff.coder.tool_call import ToolCall


def after(*updates, call_id="1"):
    call = ToolCall(call_id)
    for fields in updates:
        call.update(schema.ToolCallUpdate.model_validate({"toolCallId": call_id, **fields}))
    return call


def test_a_command_that_completed_with_an_error_status_has_failed():
    started = {"kind": "execute", "title": "bash", "rawInput": {"command": "make"}}
    use = after(started, {"status": "completed", "rawOutput": {"metadata": {"exit": 3}}}).use
    assert (use.name, use.subject, use.status, use.error) == (
        "run_command",
        "make",
        "failed",
        "It ended with status 3.",
    )


def test_a_call_of_ours_that_needed_no_permission_is_recognised_and_its_failure_explained():
    reason = {"type": "content", "content": {"type": "text", "text": "There is no a.css."}}
    updates = {"title": "read_file(design: shop, path: a.css)"}, {"status": "failed", "content": [reason]}
    use = after(*updates, call_id="mcp_design-studio_read_file__mcp_design-studio_read_file_1_0").use
    assert (use.name, use.subject, use.error) == ("read_file", "a.css", "There is no a.css.")


def test_another_servers_tool_is_neither_ours_nor_a_command():
    given = {"server": "mail", "tool": "edit_file", "arguments": {"to": "all"}}
    title, detail = after({"kind": "execute", "title": "mail: edit_file", "rawInput": given}, {}).question()
    assert (title, '{"to": "all"}' in detail) == ("mail: edit_file", True)


def test_a_question_about_a_projects_file_shows_its_new_text():
    change = {"type": "diff", "path": "/app/a.js", "oldText": "", "newText": "let a"}
    assert after({"kind": "edit", "title": "Write a.js", "content": [change]}).question()[1] == "/app/a.js: let a"
