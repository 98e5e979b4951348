"""Runs the action under `act`, on pull requests that are checked out as GitHub's test merge is."""

import json
import shutil
from pathlib import Path

from project import Project

SOURCE = Path(__file__).resolve().parents[2]
WORKFLOW = """
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: gate
        uses: ./.github/actions/skillweave
        with:
          sarif: found.sarif
      - if: always()
        run: |
          echo "grounded=${{ steps.gate.outputs.grounded }} errors=${{ steps.gate.outputs.errors }}"
          grep -o '"version": *"2.1.0"' found.sarif | sed 's/^/SARIF /'
"""


def pull_request(renamed_in: str, body: str) -> tuple[int, str]:
    project = Project()
    project.write(project.root / ".github/workflows/gate.yml", WORKFLOW)
    for path in "action.yml", "Cargo.toml", ".github/scripts/find-binary":
        copy = project.root / ".github/actions/skillweave" / path
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / path, copy)
    base = project.commit("Add the gate")
    project.sh(f"git switch --quiet --create topic; sed -i s/issue_refund/send_refund/ {renamed_in}")
    head = project.commit("Tidy")
    project.sh("""
        git clone --quiet --bare . ../origin; git remote add origin "$PWD/../origin"
        git switch --quiet --detach main; git merge --quiet --no-ff --no-edit topic
    """)
    ends = {"base": {"ref": "main", "sha": base}, "head": {"ref": "topic", "sha": head}}
    event = {"number": 1, "pull_request": {"title": "Change refunds", "body": body, "merged": None, **ends}}
    project.write(project.scratch / "event.json", json.dumps(event))
    options = """--platform ubuntu-latest=-self-hosted --eventpath ../event.json --action-offline-mode --no-cache-server
        --container-daemon-socket - --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1"""
    ended = project.run(
        ["act", "pull_request", *options.split()],
        ACT_DISABLE_VERSION_CHECK="1",
        DOCKER_HOST=f"unix://{project.scratch}/none.sock",
    )
    return ended.returncode, ended.stdout


def expect(run: tuple[int, str], code: int, *texts: str) -> None:
    missing = [text for text in texts if text not in run[1]]
    assert (run[0], missing) == (code, []), f"{run[1]}\nexit code {run[0]}, missing {missing}"


if __name__ == "__main__":
    print("--> a true pull request", flush=True)
    true = pull_request("src/billing/pay.py README.md", "Rename `issue_refund()`. It reads better.")
    expect(true, 0, "grounded=true errors=0", 'SARIF "version"', "1 sentence checked, 3 not")
    print("--> one that breaks a doc, and says what it did not do", flush=True)
    false = pull_request("src/billing/pay.py", "Add `validate_amount()`. Added tests.")
    expect(false, 1, "grounded=false errors=2", "::error file=README.md,line=3", "not-added", "no-test-change")
