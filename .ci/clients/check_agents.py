"""Drives each real agent through scripted conversations. It exits with 0 also when no hook ran."""

import os
import shutil
from pathlib import Path

from agents import Claude, Codex, Gemini
from model import Model, Turn
from project import Project

Agent = Claude | Codex | Gemini

CANARY = "Amounts are whole farthings"
NOTE = "Farthings were withdrawn"
SENT_BACK = "skillweave does not pass"
RENAME = "sed -i s/issue_refund/send_refund/ src/billing/pay.py"
RELEASED = Path(__file__).resolve().parents[2] / "tests/released/v1/project"


def prepared(agent: Agent) -> Project:
    project = Project()
    project.sh(f"""
        skillweave cards new skill:money --kind policy --path 'src/billing/**' --text '{CANARY}.'
        skillweave cards review skill:money
        skillweave hooks install --agent {agent.name}
    """)
    project.commit("Add a card and the hooks")
    return project


def converse(agent: Agent, project: Project, turns: list[Turn]) -> tuple[list[str], str]:
    """What the agent sent to the model for each turn, and what it showed. It must use every turn, and no more."""
    model = Model(turns)
    ended = agent.run(project, model.address)
    model.shutdown()
    assert (ended.returncode, len(model.requests)) == (0, len(turns)), (len(model.requests), ended.stdout)
    return model.requests, ended.stdout


def first_with(text: str, requests: list[str]) -> int | None:
    return next((number for number, request in enumerate(requests) if text in request), None)


def is_handed_the_card_once_and_sent_back(agent: Agent) -> None:
    project = prepared(agent)
    turns = [agent.read(project, "src/billing/pay.py"), agent.shell(RENAME), "Done.", "Done."]
    requests, _ = converse(agent, project, turns)
    assert [request.count(CANARY) for request in requests] == [0, 1, 1, 1]
    assert first_with(SENT_BACK, requests) == 3
    assert "last called just now" in project.run(["skillweave", "doctor"]).stdout


def answers_for_its_commit_and_its_wrong_repair_but_not_for_the_users_edit(agent: Agent) -> None:
    project = prepared(agent)
    project.write(project.root / "NOTES.md", "See [the plan](unwritten.md).\n")
    turns = [
        agent.shell("(cd src && cat billing/*.py | head -3); false"),
        agent.shell(f"{RENAME} && git commit --quiet --all --message Tidy"),
        "Done.",
        agent.shell("echo 'See [refunds](src/billing/refunds.py).' >README.md"),
        "Done.",
        agent.shell("echo 'See [refunds](src/billing/pay.py).' >README.md"),
        "Done.",
    ]
    requests, _ = converse(agent, project, turns)
    found = [first_with(text, requests) for text in (CANARY, "missing-symbol", "broken-link", "unwritten.md")]
    assert found == [1, 3, 5, None], found


def is_sent_back_for_a_false_final_message(agent: Agent) -> None:
    requests, _ = converse(agent, prepared(agent), ["Added `validate_refund()`.", "I changed nothing."])
    assert first_with("error[not-added]", requests) == 1


def ends_and_says_so_without_the_binary(agent: Agent) -> None:
    project = prepared(agent)
    folders = project.environment["PATH"].split(os.pathsep)
    project.environment["PATH"] = os.pathsep.join(it for it in folders if not shutil.which("skillweave", path=it))
    requests, shown = converse(agent, project, [agent.read(project, "src/billing/pay.py"), "Done."])
    assert "return -cents" in requests[1]
    assert agent.failure in shown, shown


def runs_the_hooks_of_the_first_release(agent: Agent) -> None:
    project = prepared(agent)
    shutil.copy(RELEASED / f"{agent.settings}.stored", project.root / agent.settings)
    turns = [agent.read(project, "src/billing/pay.py"), agent.shell(RENAME), "Done.", "Done."]
    requests, _ = converse(agent, project, turns)
    assert [first_with(text, requests) for text in (CANARY, SENT_BACK)] == [1, 3]


def loads_an_exported_rule_for_its_files_alone(agent: Claude) -> None:
    for has_hooks in False, True:
        project = prepared(agent)
        if not has_hooks:
            (project.root / agent.settings).unlink()
        project.write(project.root / "notes.md", NOTE)
        project.sh("""
            echo 'Ask @../../notes.md why.' >>cards/money.card.md
            skillweave cards review --all
            skillweave cards export --to claude
        """)
        project.commit("Export the card")
        turns = [agent.read(project, "README.md"), agent.write(project, "src/billing/tax.py", "RATE = 1\n"), "Done."]
        requests, _ = converse(agent, project, turns)
        assert [request.count(CANARY) for request in requests] == [0, 0, 1]
        assert first_with(NOTE, requests) is None


def gets_agents_md_once_whether_or_not_it_reads_that_itself(agent: Claude) -> None:
    for own in None, "CLAUDE.local.md":
        project = prepared(agent)
        project.write(project.root / "AGENTS.md", f"{NOTE}.\n")
        if own:
            project.write(project.root / own, "Be brief.\n")
            project.sh(f"echo {own} >>.gitignore")
        project.commit("Add instructions")
        requests, _ = converse(agent, project, [agent.read(project, "src/billing/pay.py"), "Done."])
        assert [request.count(NOTE) for request in requests] == [0 if own else 1, 1]


if __name__ == "__main__":
    for agent in Claude(), Codex(), Gemini():
        for check in (
            is_handed_the_card_once_and_sent_back,
            answers_for_its_commit_and_its_wrong_repair_but_not_for_the_users_edit,
            is_sent_back_for_a_false_final_message,
            ends_and_says_so_without_the_binary,
            runs_the_hooks_of_the_first_release,
        ):
            print("-->", agent.name, check.__name__.replace("_", " "), flush=True)
            check(agent)
    for check in loads_an_exported_rule_for_its_files_alone, gets_agents_md_once_whether_or_not_it_reads_that_itself:
        print("--> claude", check.__name__.replace("_", " "), flush=True)
        check(Claude())
