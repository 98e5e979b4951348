#!/usr/bin/env python3
"""Measures the check of messages: on real ones as written, and with one false statement added. See docs/testing.md."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from clones import Clone, Record, add_options, is_error, open_clones, report_failures
from falsehoods import KINDS, Commit
from tables import add_labels, fraction, print_table, read_labels

RECORDS = Path(__file__).resolve().parent / "messages"
# For each kind and repository: how many statements are added, and in how many commits a place for one is sought.
ADDED, TRIED = 12, 150
BOT = re.compile(r"dependabot|renovate|github-actions|pre-commit-ci|release-?please|semantic-release", re.IGNORECASE)
AGENT = re.compile(
    r"^(co-authored-by:|assisted-by:|.{0,3}generated with|author:)"
    r".*(claude|codex|copilot|cursor|gemini|aider|openhands|devin|amp\b)",
    re.IGNORECASE | re.MULTILINE,
)


def real_messages(clone: Clone, head: str, count: int) -> dict[str, str]:
    """The latest, each after a line with its author. Those of dependency and release bots would only pad the count."""
    log = clone.git(
        "log", "-z", "--no-merges", "--min-parents=1", f"-{10 * count}", "--format=%H%nAuthor: %an%n%B", head
    )
    commits = [entry.split("\n", 1) for entry in log.split("\0")[:-1]]
    return dict([(name, text) for name, text in commits if not BOT.search(text.partition("\n")[0])][:count])


def of_message(clone: Clone, commit: str) -> list[Record]:
    return [finding for finding in clone.verify_commit(commit) if finding["path"].startswith("commit:")]


def is_flagged(commit: Commit, message: str, kind: str, statement: str) -> bool:
    """The statement is the title for a scope, and otherwise the first paragraph. Only a finding on its lines counts."""
    title, _, body = message.partition("\n")
    first, text = (1, f"{statement}\n{body}") if kind == "scope" else (3, f"{title}\n\n{statement}\n\n{body}")
    # A message may be too long for a command line.
    file = commit.clone.folder / ".git" / "message"
    file.write_text(text, encoding="utf-8")
    identity = "-c", "user.name=M", "-c", "user.email=m@example.com"
    made = commit.clone.git(
        *identity, "commit-tree", f"{commit.head}^{{tree}}", "-p", f"{commit.name}^", "-F", str(file)
    )
    lines = range(first, first + statement.count("\n") + 1)
    return any(finding["line"] in lines for finding in of_message(commit.clone, made.strip()))


def add_falsehoods(clone: Clone, messages: dict[str, str], wordings: dict[str, list[str]]) -> list[Record]:
    added = []
    for kind, falsify in KINDS.items():
        random = Random(clone.repo + kind)
        templates = random.sample(wordings[kind], ADDED)
        for name in random.sample(list(messages), min(TRIED, len(messages))):
            try:
                commit = Commit(clone, name, random)
                blanks = falsify(commit) if commit.changed else None
            except (subprocess.CalledProcessError, UnicodeDecodeError):
                # A file is absent from the clone or is no text, so what is false of this commit is not known.
                continue
            if blanks is not None:
                statement = templates.pop().format(**blanks)
                flagged = is_flagged(commit, messages[name].partition("\n")[2], kind, statement)
                added.append({"repo": clone.repo, "commit": name, "kind": kind, "text": statement, "flagged": flagged})
            if not templates:
                break
    return added


def measure(clone: Clone, count: int, wordings: dict[str, list[str]]) -> dict[str, list[Record]]:
    """The records of one repository, by the file that they go in."""
    head = clone.git("rev-parse", "HEAD").strip()
    messages = real_messages(clone, head, count)
    with_agents = sum(bool(AGENT.search(text)) for text in messages.values())
    said = "line", "text", "rule", "severity", "message"
    findings = [
        {"repo": clone.repo, "commit": name, **{key: finding[key] for key in said}, "label": None, "why": None}
        for name in messages
        for finding in of_message(clone, name)
    ]
    return {
        "repositories": [{"repo": clone.repo, "commit": head, "messages": len(messages), "with_agents": with_agents}],
        "findings": findings,
        "added": add_falsehoods(clone, messages, wordings),
    }


def record(options: argparse.Namespace) -> int:
    pins = read_labels(RECORDS / "repositories.jsonl")
    if seen := sorted({pin["repo"] for pin in pins} & set(options.repos)):
        sys.exit(f"{', '.join(seen)} had a first run already")
    batch = 1 + max((pin["batch"] for pin in pins), default=0)
    wordings = json.loads((RECORDS / f"wordings-{batch}.json").read_text(encoding="utf-8"))
    clones = open_clones(options, options.repos)
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda clone: measure(clone, options.each, wordings), clones.values()))
    for run in runs:
        for name, records in run.items():
            add_labels(RECORDS / f"{name}.jsonl", ({"batch": batch, **record} for record in records))
    print(f"batch {batch} is recorded; set each `label` in {RECORDS / 'findings.jsonl'} to `stale` or `fine`")
    return report_failures(clones.values())


def print_added(added: list[Record]) -> None:
    rows = [[kind, fraction([it["flagged"] for it in added if it["kind"] == kind])] for kind in KINDS]
    print_table([["False statement", "Flagged"], *rows, ["All", fraction([it["flagged"] for it in added])]])


def score(options: argparse.Namespace) -> int:
    pins, findings, added = (
        [record for record in read_labels(RECORDS / f"{name}.jsonl") if record["batch"] in options.batches]
        for name in ("repositories", "findings", "added")
    )
    if not pins or any(finding["label"] is None for finding in findings):
        sys.exit("these batches are not recorded and labelled")
    print_added(added)
    blocked = {it["commit"] for it in findings if is_error(it)}
    # One true error is reason enough to stop a commit, but any false warning is noise.
    rightly_blocked = {it["commit"] for it in findings if is_error(it) and it["label"] == "stale"}
    warned = {it["commit"] for it in findings} - blocked
    wrongly_warned = {it["commit"] for it in findings if not is_error(it) and it["label"] == "fine"}
    print(f"\nMessages: {sum(it['messages'] for it in pins)}, {sum(it['with_agents'] for it in pins)} credit an agent")
    print(f"Wrongly blocked: {len(blocked - rightly_blocked)}, beside {len(rightly_blocked)} rightly")
    print(f"Wrongly warned: {len(wrongly_warned)}, beside {len(warned - wrongly_warned)} rightly\n")
    rules = sorted({it["rule"] for it in findings})
    real = [[rule, fraction([it["label"] == "stale" for it in findings if it["rule"] == rule])] for rule in rules]
    print_table([["Rule", "Findings that are real"], *real])
    return 0


def again(options: argparse.Namespace) -> int:
    pins = [pin for pin in read_labels(RECORDS / "repositories.jsonl") if pin["batch"] in options.batches]
    clones = open_clones(options, [pin["repo"] for pin in pins])

    def run(pin: Record) -> list[Record]:
        wordings = json.loads((RECORDS / f"wordings-{pin['batch']}.json").read_text(encoding="utf-8"))
        clone = clones[pin["repo"]]
        return add_falsehoods(clone, real_messages(clone, pin["commit"], pin["messages"]), wordings)

    with ThreadPoolExecutor(options.jobs) as pool:
        added = [record for records in pool.map(run, pins) for record in records]
    for missed in sorted((it for it in added if not it["flagged"]), key=lambda it: (it["kind"], it["text"])):
        print(missed["kind"], missed["repo"], missed["commit"][:7], repr(missed["text"]))
    print_added(added)
    return report_failures(clones.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    recording = commands.add_parser("record", help="run on repositories never tried, and add them as the next batch")
    recording.add_argument("repos", nargs="+", metavar="OWNER/NAME")
    recording.add_argument("--each", type=int, default=1000, help="how many messages to take of a repository")
    recording.set_defaults(run=record)
    scoring = commands.add_parser("score", help="print the figures of these batches, as they were recorded")
    scoring.set_defaults(run=score)
    repeating = commands.add_parser("again", help="add these batches' false statements again, and list those missed")
    repeating.set_defaults(run=again)
    for command in scoring, repeating:
        command.add_argument("batches", nargs="+", type=int, metavar="BATCH")
    for command in recording, repeating:
        add_options(command)
    options = parser.parse_args()
    return options.run(options)


if __name__ == "__main__":
    sys.exit(main())
