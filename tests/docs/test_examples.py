"""Runs the Python blocks of each page in order, as the cells of one notebook in an empty folder.

An expression with a literal as its comment, such as `design.frozen  # True`, must have that value. A block under
`<!-- not run: reason -->` is only compiled, and its names and arguments are checked.
"""

import ast
import builtins
import inspect
import io
import tokenize
from contextlib import suppress
from unittest.mock import Mock

import ipywidgets
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from design_studio_nb import Workspace
from scripts.api_reference import public_api
from tests.support.docs import PAGES, ROOT, code_blocks
from tests.support.reader import prepare_reader

PUBLIC_MEMBERS = {member for entry in public_api().values() for member in entry["members"].split()}
UNKNOWN = object()


def parse(code, line):
    """A cell's statements and comments, numbered as in the page."""
    source = "\n" * line + TransformerManager().transform_cell(code)
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return ast.parse(source), {token.start[0]: token.string[1:] for token in tokens if token.type == tokenize.COMMENT}


def run(tree, comments, names, file):
    for statement in tree.body:
        expected = UNKNOWN
        with suppress(SyntaxError, ValueError):
            expected = ast.literal_eval(comments.get(statement.end_lineno, ""))
        if isinstance(statement, ast.Expr) and expected is not UNKNOWN:
            value = eval(compile(ast.Expression(statement.value), file, "eval"), names)
            assert value == expected, f"{file}:{statement.lineno}"
        else:
            exec(compile(ast.Module([statement], []), file, "exec"), names)


def resolve(tree, names):
    """Look names up in the objects that earlier blocks made, and members of anything else in the public API."""
    known = vars(builtins) | names
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            exec(ast.unparse(node), known)
        elif isinstance(node, ast.Assign):
            root = known.get(ast.unparse(node.value).partition(".")[0])
            from_a_library = inspect.ismodule(root)  # Its members are not ours to check.
            known |= {ast.unparse(target): Mock() if from_a_library else UNKNOWN for target in node.targets}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            known.setdefault(node.id, UNKNOWN)

    def value(node):
        if isinstance(node, ast.Name):
            return known[node.id]
        if not isinstance(node, ast.Attribute):
            return UNKNOWN
        if (owner := value(node.value)) is not UNKNOWN:
            return getattr(owner, node.attr)
        assert node.attr in PUBLIC_MEMBERS, f"{node.attr} is not in scripts/public_api.toml"
        return UNKNOWN

    for node in ast.walk(tree):
        value(node)
        if isinstance(node, ast.Call) and inspect.ismethod(method := value(node.func)):
            inspect.signature(method).bind(*node.args, **{keyword.arg: None for keyword in node.keywords})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(code_blocks(page))], ids=lambda page: page.relative_to(ROOT).as_posix()
)
@pytest.mark.usefixtures("extensions")
def test_the_examples_work(page, run_cell, model, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(folder := tmp_path_factory.mktemp("reader"))
    prepare_reader(page, folder, model, monkeypatch)
    try:
        for block in code_blocks(page):
            tree, comments = parse(block.code, block.line)
            if block.not_run:
                resolve(tree, run_cell.names)
            else:
                run(tree, comments, run_cell.names, str(page))
    finally:
        ipywidgets.Widget.close_all()
        for design in Workspace(folder):
            design.terminal.close()


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("desgin.check()", KeyError),
        ("design.connect_ios()", AttributeError),
        ("design.connect_android(url='x')", TypeError),
        ("phone = design.connect_android()\nphone.shake()", AssertionError),
    ],
)
def test_a_mistake_is_found_in_a_block_that_is_not_run(design, code, error):
    with pytest.raises(error):
        resolve(ast.parse(code), {"design": design})


def test_a_wrong_value_in_a_comment_is_found():
    with pytest.raises(AssertionError, match=r"guide\.md:8"):
        run(*parse("1 + 1  # 3", 7), {}, "guide.md")
