"""How each real agent is started without a terminal, and how its model asks for a shell or an MCP tool."""

import json
from subprocess import CompletedProcess

from model import Arguments, Call
from project import Project

PROMPT = "Rename the refund function"


class Claude:
    name, settings = "claude", ".claude/settings.json"
    # What it shows when a hook's program is missing.
    failure = "skillweave: not found"

    def read(self, project: Project, path: str) -> Call:
        return Call("Read", {"file_path": str(project.root / path)})

    def write(self, project: Project, path: str, text: str) -> Call:
        return Call("Write", {"file_path": str(project.root / path), "content": text})

    def shell(self, script: str) -> Call:
        return Call("Bash", {"command": script})

    def ask(self, tool: str, arguments: Arguments) -> Call:
        return Call(f"mcp__skillweave__{tool}", arguments)

    def run(self, project: Project, address: str) -> CompletedProcess[str]:
        shown = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__skillweave"]
        return project.run(
            ["claude", "-p", PROMPT, *shown, *allowed],
            ANTHROPIC_BASE_URL=address,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )


class Codex:
    name, settings = "codex", ".codex/hooks.json"
    failure = "hook: Stop Failed"

    def read(self, _project: Project, path: str) -> Call:
        return self.shell(f"sed -n 1,80p {path}")

    def shell(self, script: str) -> Call:
        return Call("exec_command", {"cmd": script})

    def ask(self, tool: str, arguments: Arguments) -> Call:
        return Call(tool, arguments, namespace="mcp__skillweave")

    def run(self, project: Project, address: str) -> CompletedProcess[str]:
        provider = f'name = "scripted"\nbase_url = "{address}/v1"\nenv_key = "KEY"\nwire_api = "responses"\n'
        config = f'model_provider = "scripted"\n[model_providers.scripted]\n{provider}'
        file = project.home / ".codex/config.toml"
        project.write(file, config + (file.read_text() if file.exists() else ""))
        # Its sandbox keeps `.git` read-only, and the script commits.
        sandbox = ["--sandbox", "workspace-write", "--add-dir", ".git"]
        return project.run(
            ["codex", "exec", *sandbox, "--trust", "--dangerously-bypass-hook-trust", PROMPT], KEY="dummy"
        )


class Gemini:
    name, settings = "gemini", ".gemini/settings.json"
    failure = "skillweave: command not found"

    def read(self, _project: Project, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def shell(self, script: str) -> Call:
        return Call("run_shell_command", {"command": script})

    def ask(self, tool: str, arguments: Arguments) -> Call:
        return Call(f"mcp_skillweave_{tool}", arguments)

    def run(self, project: Project, address: str) -> CompletedProcess[str]:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }
        project.write(project.home / ".gemini/settings.json", json.dumps(settings))
        return project.run(
            ["gemini", "-p", PROMPT, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
            GEMINI_API_KEY="dummy",
            GOOGLE_GEMINI_BASE_URL=address,
            GEMINI_CLI_TRUST_WORKSPACE="true",
        )
