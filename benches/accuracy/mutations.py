#!/usr/bin/env python3
"""Breaks things that real docs cite, and counts the changes that skillweave stops. See docs/testing.md."""

from __future__ import annotations

import argparse
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from clones import Clone, add_options, is_error, open_clones, report_failures
from first_run import BATCHES
from mutation import breaking, harmless
from mutation.tree import Tree
from tables import fraction, print_table, read_labels


@dataclass(frozen=True)
class Outcome:
    kind: str
    is_stopped: bool
    is_reported: bool
    place: str


def mutate(clone: Clone, head: str, count: int) -> list[Outcome]:
    tree, outcomes = Tree(clone, head), []
    for kind, find in (breaking.KINDS | harmless.KINDS).items():
        possible = list(find(tree))
        for mutation in random.Random(clone.repo + kind).sample(possible, min(count, len(possible))):
            made = clone.commit(head, mutation.files())
            found = clone.verify_commit(made)
            if kind in breaking.KINDS:
                # A route leaves a page's extension out.
                found = [f for f in found if mutation.cited.split(".md")[0] in f["text"] + f["message"]]
            place = f"{clone.repo} {made[:12]} {mutation.doc} {mutation.cited!r}"
            outcomes.append(Outcome(kind, any(map(is_error, found)), bool(found), place))
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="+", type=int, metavar="BATCH", help="mutate the repositories of these")
    parser.add_argument("--count", type=int, default=6, help="mutations of each kind in each repository")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses and the wrong blocks")
    add_options(parser)
    options = parser.parse_args()
    pins = {
        pin["repo"]: pin["commit"] for pin in read_labels(BATCHES / "replay.jsonl") if pin["batch"] in options.batches
    }
    clones = open_clones(options, pins)
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = pool.map(lambda repo: mutate(clones[repo], pins[repo], options.count), pins)
        outcomes = [outcome for run in runs for outcome in run]
    for one in outcomes if options.verbose else ():
        if one.is_stopped != (one.kind in breaking.KINDS):
            fault = "blocked" if one.is_stopped else "only a warning" if one.is_reported else "missed"
            print(f"{fault}: {one.kind}: {one.place}")
    rows = [(kind, [kind]) for kind in breaking.KINDS] + [("All that break a doc", list(breaking.KINDS))]
    table = [["Change", "Stopped", "With warnings"]]
    for title, kinds in rows + [(f"Harmless: {kind.lower()}", [kind]) for kind in harmless.KINDS]:
        counted = [one for one in outcomes if one.kind in kinds]
        table.append([title, fraction([it.is_stopped for it in counted]), fraction([it.is_reported for it in counted])])
    print_table(table)
    return report_failures(clones.values())


if __name__ == "__main__":
    sys.exit(main())
