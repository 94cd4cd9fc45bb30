"""What a large prompt deck adds to a turn, and how reading the ledger grows with it."""

import os
import time

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.agent.usage.ledger import LedgerEntry, record
from tests.support.scripted_model import ScriptedModel, say


def main():
    model = ScriptedModel()

    def turn(design):
        model.play(say("Done."))
        return milliseconds(lambda: design.ask("Tidy up topic7 and the checkout").wait())

    def ledger(count):
        for number in range(count):
            when = time.time() - number % 365 * 86400
            record(LedgerEntry(when, "turn", "m", str(bare.path), "shop", "", 1000, 50, 0, 0.001, True))
        return min(milliseconds(bare.usage.report) for _ in range(3))

    with scratch() as folder:
        os.environ.update(model.environment)
        full, bare = Workspace(folder / "full"), Workspace(folder / "bare")
        keys = ([f"topic{number}", f"/subject ?{number}\\b/i"] for number in range(500))
        full.deck.save({"knowledge": [{"text": f"A rule on {pair[0]}. " * 10, "keys": pair} for pair in keys]})
        steered, plain = full.create("shop"), bare.create("shop")
        medians = side_by_side(lambda _: turn(steered), lambda _: turn(plain), 7)
        report("A turn with 500 knowledge entries, against none", *medians)
        small, large = ledger(2000), ledger(18_000)
        report("Usage of 20,000 requests, against 2,000", large, small)


if __name__ == "__main__":
    main()
