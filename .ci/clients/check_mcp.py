"""The official MCP client calls every tool, and so does each real agent, set up as docs/mcp.md says."""

import asyncio
from pathlib import Path

from mcp import Client, StdioServerParameters

from agents import Claude, Codex, Gemini
from check_agents import CANARY, RENAME, Agent, converse, first_with
from project import Project

MANUAL = Path(__file__).resolve().parents[2] / "docs/mcp.md"
CALLS = [
    ("cards", {"paths": ["src/billing/pay.py"]}, CANARY),
    ("verify_change", {"description": "Tidy"}, "was renamed to `send_refund`"),
    ("verify_text", {"text": "See `src/billing/tax.py`."}, "error[missing-path]"),
    ("cited_by", {"path": "src/billing/pay.py", "name": "send_refund"}, "NOTES.md:1:7: send_refund()"),
]


def prepared() -> Project:
    project = Project()
    project.sh(f"""
        skillweave cards new skill:money --kind policy --path 'src/billing/**' --text '{CANARY}.'
        skillweave cards review skill:money
    """)
    project.commit("Add a card")
    project.sh(f"{RENAME}; echo 'Call `send_refund()`.' >NOTES.md")
    return project


async def official_client_calls_every_tool(mode: str) -> None:
    project = prepared()
    server = StdioServerParameters(command="skillweave", args=["mcp"], cwd=project.root, env=project.environment)
    async with Client(server, mode=mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == [name for name, _, _ in CALLS]
        for name, arguments, expected in CALLS:
            result = await client.call_tool(name, arguments)
            assert not result.is_error and expected in result.content[0].text, result
        assert (await client.call_tool("cited_by", {"path": "/"})).is_error


def agent_calls_every_tool(agent: Agent) -> None:
    project = prepared()
    command = next(line for line in MANUAL.read_text().splitlines() if line.startswith(f"{agent.name} mcp add"))
    project.sh(f"GEMINI_CLI_TRUST_WORKSPACE=true {command}")
    requests, _ = converse(agent, project, [*(agent.ask(name, arguments) for name, arguments, _ in CALLS), "Done."])
    found = [first_with(expected, requests) for _, _, expected in CALLS]
    assert found == [1, 2, 3, 4], (found, requests[-1][-3000:])


if __name__ == "__main__":
    # With the handshake of the protocol's earlier versions, and without.
    for mode in "legacy", "auto":
        print("--> the official client,", mode, flush=True)
        asyncio.run(official_client_calls_every_tool(mode))
    for agent in Claude(), Codex(), Gemini():
        print("-->", agent.name, "calls every tool", flush=True)
        agent_calls_every_tool(agent)
