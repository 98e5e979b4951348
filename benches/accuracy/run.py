#!/usr/bin/env python3
"""Measures skillweave against the model-labelled references beside this file. See docs/testing.md."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clones import PROJECT, Clone, Record, add_options, is_error, open_clones, report_failures
from tables import fraction, print_table, read_labels

LABELS = Path(__file__).resolve().parent
SIGNALS_PAGE = PROJECT / "docs" / "references.md"
REPLAYED_COMMITS = 100
# A parser may notice a fault of syntax a few lines from its cause.
SYNTAX_SLACK = 3


@dataclass(frozen=True)
class Outcome:
    """Whether one thing in a row of the table was reported: as an error, and at either severity."""

    row: str
    as_error: bool
    at_all: bool
    # What -v prints; empty where the product did as it should.
    remark: str = ""


def overlap(found: str | None, labelled: str) -> bool:
    return bool(found) and (found in labelled or labelled in found)


def name_of(record: Record) -> str:
    return (record["text"] or "").removesuffix("()")


def about(label: Record, findings: list[Record]) -> list[Record]:
    """The findings about a labelled reference, on any line of its doc."""
    return [f for f in findings if f["path"] == label["doc"] and overlap(name_of(f), name_of(label))]


def outcome(row: str, label: Record, commit: str, as_error: bool, at_all: bool) -> Outcome:
    if label.get("label") == "fine":
        fault = "false error" if as_error else "false warning" if at_all else ""
    else:
        fault = "" if as_error else "only a warning" if at_all else "missed"
    place = f"{label['repo']} {commit[:12]} {label['doc']}:{label['line']}"
    kind = ", ".join(label[key] for key in ("kind", "why") if key in label)
    return Outcome(row, as_error, at_all, fault and f"{fault}: {place} {label['text']!r} ({kind})")


def breaks(clone: Clone, labels: list[Record]) -> Iterator[Outcome]:
    for label in labels:
        if commit := label["broke_in"]:
            # The label's line is that of a later commit.
            found = about(label, clone.verify_commit(commit))
            yield outcome("stale references stopped", label, commit, any(map(is_error, found)), bool(found))


def audit(clone: Clone, labels: list[Record], without: str = "") -> Iterator[Outcome]:
    for commit in sorted({label["commit"] for label in labels}):
        group = [label for label in labels if label["commit"] == commit]
        findings = clone.audit(commit, (label["doc"] for label in group), without)
        for label in group:
            found = [f for f in about(label, findings) if f["line"] == label["line"] or name_of(f) == name_of(label)]
            row = "stale caught" if label["label"] == "stale" else "fine reported"
            yield outcome(row, label, commit, any(map(is_error, found)), bool(found))


def replay(clone: Clone, pins: list[Record]) -> Iterator[Outcome]:
    for pin in pins:
        for commit in clone.last_commits(pin["commit"], pin.get("commits", REPLAYED_COMMITS)):
            findings = clone.verify_commit(commit)
            for row, in_message in (("commits flagged for a file", False), ("commits flagged for the message", True)):
                found = [f for f in findings if f["path"].startswith("commit:") == in_message]
                blocks = [
                    f"blocked: {clone.repo} {commit[:12]} {f['path']}:{f['line']} {f['text']!r} ({f['rule']})"
                    for f in filter(is_error, found)
                ]
                yield Outcome(row, bool(blocks), bool(found), "\n".join(blocks))


def census(clone: Clone, labels: list[Record]) -> Iterator[Outcome]:
    def is_reported(label: Record, commit: str, line: int, text: str, errors_only: bool) -> bool:
        findings = [f for f in clone.audit(commit, [label["doc"]]) if is_error(f) or not errors_only]
        if label["kind"] == "snippet-syntax":
            return any(abs(f["line"] - line) <= SYNTAX_SLACK for f in findings)
        return any(f["line"] == line and overlap(f["text"], text) for f in findings)

    def is_caught(label: Record, errors_only: bool) -> bool:
        if not is_reported(label, label["commit"], label["line"], label["text"], errors_only):
            return False
        # If the corrected text is reported too, the finding was about something else.
        corrected = (label["fixed_in"], label["fixed_line"], label["right"])
        return not (all(corrected) and is_reported(label, *corrected, errors_only))

    for label in labels:
        caught = (is_caught(label, errors_only=True), is_caught(label, errors_only=False))
        if label["decidable"] == "yes":
            yield Outcome("decidable faults caught", *caught)
        row = "all faults caught"
        yield Outcome(row, *caught) if label["decidable"] == "no" else outcome(row, label, label["commit"], *caught)


Measure = Callable[[Clone, list[Record]], Iterable[Outcome]]

# Each part, with its file of labels.
PARTS: dict[str, tuple[str, Measure]] = {
    "breaks": ("references", breaks),
    "audit": ("references", audit),
    "replay": ("replay", replay),
    "findings": ("findings", audit),
    "census": ("census", census),
    "examples": ("examples", audit),
}
SIGNAL_SETS = ("references", "findings")


def every_finding(clone: Clone, labels: list[Record], without: str = "") -> Iterator[Outcome]:
    """What the audits of the labelled docs report, labelled or not. They have been run, so this is free."""
    for commit in {label["commit"] for label in labels}:
        docs = (label["doc"] for label in labels if label["commit"] == commit)
        for finding in clone.audit(commit, docs, without):
            yield Outcome("all findings", is_error(finding), True)


class Bench:
    """The labels that were asked for, and a scratch clone of each of their repositories."""

    def __init__(self, options: argparse.Namespace, sets: set[str]) -> None:
        self.jobs: int = options.jobs
        self.labels: dict[str, dict[str, list[Record]]] = {name: {} for name in sets}
        for name, by_repo in self.labels.items():
            for label in read_labels(options.labels / f"{name}.jsonl"):
                if not options.repo or label["repo"] in options.repo:
                    by_repo.setdefault(label["repo"], []).append(label)
        repos = sorted({repo for by_repo in self.labels.values() for repo in by_repo})
        if unknown := sorted(set(options.repo) - set(repos)):
            sys.exit(f"these parts have no labels for {', '.join(unknown)}")
        self.clones = open_clones(options, repos)

    def run(self, name: str, measure: Measure) -> list[Outcome]:
        """One repository's runs stay in order, so that each finds the cache of the one before."""
        by_repo = self.labels[name]
        with ThreadPoolExecutor(self.jobs) as pool:
            results = pool.map(lambda repo: list(measure(self.clones[repo], by_repo[repo])), sorted(by_repo))
            return [one for result in results for one in result]


def documented_signals() -> list[str]:
    section = SIGNALS_PAGE.read_text(encoding="utf-8").partition("\n## Signals\n")[2].partition("\n## ")[0]
    signals = re.findall(r"^\| *`([^`]+)` *\|", section, re.MULTILINE)
    return signals or sys.exit(f"{SIGNALS_PAGE} has no table under `## Signals`; name some with --signals")


def score_parts(bench: Bench, parts: list[str], verbose: bool) -> None:
    table = [["Part", "Counts", "As errors", "With warnings"]]
    for part in parts:
        print(f"measuring {part}", file=sys.stderr)
        outcomes = bench.run(*PARTS[part])
        for row in sorted({one.row for one in outcomes}):
            counted = [one for one in outcomes if one.row == row]
            table.append([part, row, fraction([o.as_error for o in counted]), fraction([o.at_all for o in counted])])
            for line in (line for one in counted for line in one.remark.splitlines()) if verbose else ():
                print(f"{part}: {line}")
    print_table(table)


def score_signals(bench: Bench, signals: list[str], verbose: bool) -> None:
    """Only the labelled docs are audited, once for each signal; the runs with every signal are those of the parts."""

    def run(measure: Callable[..., Iterable[Outcome]], without: str) -> dict[str, list[Outcome]]:
        return {name: bench.run(name, partial(measure, without=without)) for name in SIGNAL_SETS}

    def gain(before: list[Outcome], after: list[Outcome], row: str) -> str:
        def count(outcomes: list[Outcome], as_error: bool) -> int:
            return sum(one.row == row and one.at_all and one.as_error == as_error for one in outcomes)

        return " / ".join(f"{count(after, as_error) - count(before, as_error):+}" for as_error in (True, False))

    def everything(without: str) -> list[Outcome]:
        return [one for outcomes in run(every_finding, without).values() for one in outcomes]

    columns = [(name, row) for name in SIGNAL_SETS for row in ("fine reported", "stale caught")]
    table = [["Without", *(f"{name}: {row}" for name, row in columns), "all findings"]]
    before = run(audit, "")
    for signal in signals:
        print(f"measuring without {signal}", file=sys.stderr)
        after = run(audit, signal)
        cells = [gain(before[name], after[name], row) for name, row in columns]
        table.append([signal, *cells, gain(everything(""), everything(signal), "all findings")])
        for name in SIGNAL_SETS if verbose else ():
            for old, new in zip(before[name], after[name]):
                if old != new:
                    print(f"without {signal}: {new.remark or 'no longer ' + old.remark}")
    print("\nEach cell is the change in errors / in warnings.\n")
    print_table(table)


def parse_options() -> argparse.Namespace:
    known = [*PARTS, "signals"]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(known)}; by default all but signals")
    add_options(parser)
    add("--labels", type=Path, default=LABELS, metavar="DIR", help="take the files of labels from here")
    add("--repo", action="append", default=[], metavar="OWNER/NAME", help="keep to this repository; repeatable")
    add("--signals", metavar="A,B", help="the signals to switch off; by default those of docs/references.md")
    add("-v", "--verbose", action="store_true", help="list the misses, false alarms and blocks")
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in known]:
        parser.error(f"unknown part {unknown[0]}")
    options.parts = options.parts or (["signals"] if options.signals else list(PARTS))
    return options


def main() -> int:
    options = parse_options()
    parts = [part for part in PARTS if part in options.parts]
    signals = []
    if "signals" in options.parts:
        signals = options.signals.split(",") if options.signals else documented_signals()
    bench = Bench(options, {PARTS[part][0] for part in parts} | set(SIGNAL_SETS if signals else ()))
    if parts:
        score_parts(bench, parts, options.verbose)
    if signals:
        score_signals(bench, signals, options.verbose)
    return report_failures(bench.clones.values())


if __name__ == "__main__":
    sys.exit(main())
