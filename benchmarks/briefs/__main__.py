"""Run briefs on the connected model: `python -m benchmarks.briefs [NAME ...] [--out FOLDER] [--relay]`."""

import argparse
import json
import os
import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from benchmarks.briefs.answers import RESULT
from benchmarks.briefs.catalogue import BRIEFS
from benchmarks.briefs.relay import relay
from benchmarks.briefs.scoring import Score, score
from benchmarks.briefs.tokens import counting
from benchmarks.report import scratch
from design_studio_nb import StudioError, Workspace, settings

REPOSITORY = Path(__file__).resolve().parents[2]


def run(name, folder):
    (folder / "workspace").mkdir()
    brief = BRIEFS[name](Workspace(folder / "workspace"))
    result = Score(name, settings.load().model)
    try:
        with counting(result):
            turn = brief.design.ask(brief.request, brief.element).wait()
        result.reply = turn.summary
        score(brief, turn.design, result, folder)
    except StudioError as error:
        result.error = str(error)
    return result


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.briefs", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BRIEFS)}")
    parser.add_argument("--out", type=Path, help="where results go; default: a new temporary folder")
    parser.add_argument("--relay", action="store_true", help="save each request as a file, and wait for its answer")
    options = parser.parse_args()
    names = options.names or list(BRIEFS)
    if unknown := [name for name in names if name not in BRIEFS]:
        parser.error(f"There is no brief {unknown[0]!r}. Use one of {', '.join(BRIEFS)}.")
    out = (options.out or Path(tempfile.mkdtemp(prefix="briefs-"))).resolve()
    if out.is_relative_to(REPOSITORY):
        parser.error("Give a folder outside the repository.")
    if taken := [name for name in names if (out / name).exists()]:
        parser.error(f"{out / taken[0]} holds an earlier run. Give another folder.")
    if not (options.relay or settings.load().model):
        parser.error("No model is connected. Set DESIGN_STUDIO_MODEL, or use --relay.")
    for name in names:
        (out / name).mkdir(parents=True)
    for name in names:
        with ExitStack() as stack:
            if options.relay:
                stack.enter_context(scratch())
                del os.environ["DESIGN_STUDIO_REPAIR_ROUNDS"]
                os.environ.update(stack.enter_context(relay(out / name)))
            result = run(name, out / name)
        (out / name / RESULT).write_text(json.dumps(asdict(result), indent=2, ensure_ascii=False), encoding="utf-8")
        print(result, flush=True)
    print(f"Screenshots, designs and scores are in {out}.")


if __name__ == "__main__":
    main()
