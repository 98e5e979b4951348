#!/usr/bin/env python3
"""Records a first run on a batch of repositories, and scores it once it is labelled. See docs/testing.md."""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clones import Clone, Record, add_options, is_error, open_clones, report_failures
from tables import add_labels, fraction, print_table, read_labels

BATCHES = Path(__file__).resolve().parent / "batches"
REPLAYED_COMMITS = 200
# The most that is read of one repository.
SAMPLED = {"error": 12, "warning": 6}
SAMPLED_REWRITES = 12


def sample(repo: str, findings: list[Record], size: int) -> list[Record]:
    """One fault that is repeated on many pages counts once."""
    distinct = list({(finding["rule"], finding["text"]): finding for finding in reversed(findings)}.values())
    distinct.sort(key=lambda finding: (finding["path"], finding["line"], finding["column"]))
    return random.Random(repo).sample(distinct, min(size, len(distinct)))


def to_label(clone: Clone, commit: str, finding: Record) -> Record:
    place = {"repo": clone.repo, "commit": commit, "doc": finding["path"], "line": finding["line"]}
    said = {key: finding[key] for key in ("severity", "message", "suggestion")}
    return {**place, "text": finding["text"], "kind": finding["rule"], **said, "label": None, "why": None}


def reasons(clone: Clone, commit: str, finding: Record) -> list[str]:
    """The tie and the signals, which tell the findings of one rule apart."""
    command = [clone.binary, "explain", f"{finding['path']}:{finding['line']}", "--head", commit, "--format=json"]
    done = subprocess.run(command, cwd=clone.folder, capture_output=True, encoding="utf-8", check=True)
    return next((it["reasons"] for it in json.loads(done.stdout)["references"] if it["text"] == finding["text"]), [])


def first_run(clone: Clone) -> dict[str, list[Record]]:
    """The records of one repository, by the file that they go in."""
    head = clone.git("rev-parse", "HEAD").strip()
    findings = clone.audit(head, [])
    by_severity = {severity: [f for f in findings if f["severity"] == severity] for severity in SAMPLED}
    read = [
        finding for severity, size in SAMPLED.items() for finding in sample(clone.repo, by_severity[severity], size)
    ]
    commits = clone.last_commits(head, REPLAYED_COMMITS)
    errors = [(commit, f) for commit in commits for f in clone.verify_commit(commit) if is_error(f)]
    offered = [f | {"commit": commit} for commit, f in [(head, f) for f in findings] + errors if f["fixable"]]
    blocks = {(commit, f["rule"], f["text"]): to_label(clone, commit, f) for commit, f in errors}
    totals = {f"{severity}s": len(found) for severity, found in by_severity.items()}
    return {
        "replay": [{"repo": clone.repo, "commit": head, "commits": len(commits), **totals}],
        "findings": [to_label(clone, head, f) | {"reasons": reasons(clone, head, f)} for f in read],
        "blocks": list(blocks.values()),
        "rewrites": [to_label(clone, f["commit"], f) for f in sample(clone.repo, offered, SAMPLED_REWRITES)],
    }


def record(options: argparse.Namespace) -> int:
    pins = read_labels(BATCHES / "replay.jsonl") + read_labels(BATCHES / "findings.jsonl")
    if seen := sorted({pin["repo"] for pin in pins} & set(options.repos)):
        sys.exit(f"{', '.join(seen)} had a first run already")
    batch = 1 + max(pin["batch"] for pin in pins)
    clones = open_clones(options, options.repos)
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(first_run, clones.values()))
    for run in runs:
        for name, records in run.items():
            add_labels(BATCHES / f"{name}.jsonl", ({"batch": batch, **record} for record in records))
    print(f"batch {batch} is recorded; set each `label` in {BATCHES} to `stale` or `fine`")
    return report_failures(clones.values())


def score(options: argparse.Namespace) -> int:
    findings, blocks, rewrites, pins = (
        [record for record in read_labels(BATCHES / f"{name}.jsonl") if record["batch"] in options.batches]
        for name in ("findings", "blocks", "rewrites", "replay")
    )
    if not pins or any(record["label"] is None for record in findings + blocks + rewrites):
        sys.exit("these batches are not recorded and labelled")

    def real(records: list[Record], **wanted: str) -> str:
        return fraction([it["label"] == "stale" for it in records if wanted.items() <= it.items()])

    rows = [
        [f"`{rule}`", *(real(findings, kind=rule, severity=it) for it in SAMPLED)]
        for rule in sorted({it["kind"] for it in findings})
    ]
    print_table(
        [
            ["Rule", "Errors that are real", "Warnings that are real"],
            *rows,
            ["All", *(real(findings, severity=it) for it in SAMPLED)],
        ]
    )
    # One true error is reason enough to stop a commit.
    right = {it["commit"] for it in blocks if it["label"] == "stale"}
    wrong = {it["commit"] for it in blocks} - right
    print(
        f"\nCommits wrongly blocked: {len(wrong)} of {sum(pin['commits'] for pin in pins)}, beside {len(right)} rightly"
    )
    print(f"Rewrites that are right: {real(rewrites) or 'none was offered'}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    recording = commands.add_parser("record", help="run on repositories never tried, and add them as the next batch")
    recording.add_argument("repos", nargs="+", metavar="OWNER/NAME")
    add_options(recording)
    recording.set_defaults(run=record)
    scoring = commands.add_parser("score", help="print the figures of these batches, as they were recorded")
    scoring.add_argument("batches", nargs="+", type=int, metavar="BATCH")
    scoring.set_defaults(run=score)
    options = parser.parse_args()
    return options.run(options)


if __name__ == "__main__":
    sys.exit(main())
