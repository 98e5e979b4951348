"""A small repository with a home of its own, in which a real client can be run."""

import os
import subprocess
import tempfile
from pathlib import Path

FILES = {
    "src/billing/pay.py": "def issue_refund(cents):\n    return -cents\n",
    "README.md": "# Shop\n\nRefunds go through `issue_refund()`.\n",
    ".gitignore": ".skillweave/runs/\n",
}


class Project:
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.root, self.home = self.scratch / "repository", self.scratch / "home"
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TERM": "dumb"}
        self.write(self.home / ".gitconfig", "[user]\nname = tests\nemail = tests@example.invalid\n")
        for path, text in FILES.items():
            self.write(self.root / path, text)
        self.sh("git init --quiet --initial-branch=main")
        self.commit("Start")

    @staticmethod
    def write(path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, command: list[str], **variables: str) -> subprocess.CompletedProcess[str]:
        """Its two streams are both in `stdout`."""
        return subprocess.run(
            command,
            cwd=self.root,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )

    def sh(self, script: str) -> str:
        ended = self.run(["sh", "-ec", script])
        assert ended.returncode == 0, ended.stdout
        return ended.stdout.strip()

    def commit(self, title: str) -> str:
        return self.sh(f"git add --all; git commit --quiet --message '{title}'; git rev-parse HEAD")
