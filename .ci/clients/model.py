"""A scripted model on loopback, which speaks the streaming protocols of Anthropic, OpenAI and Gemini."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Arguments = dict[str, str | list[str]]


@dataclass
class Call:
    """A turn in which the model uses a tool. Any other turn is a string, which it says."""

    tool: str
    arguments: Arguments
    # OpenAI's protocol names an MCP server apart from its tool.
    namespace: str | None = None


Turn = Call | str
Event = dict[str, object]


def anthropic(turn: Turn, number: int) -> list[Event]:
    message = {"id": f"msg_{number}", "role": "assistant", "content": [], "usage": {"input_tokens": 1}}
    if isinstance(turn, Call):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]


def openai(turn: Turn, number: int) -> list[Event]:
    if isinstance(turn, Call):
        call = {"call_id": f"call_{number}", "name": turn.tool, "arguments": json.dumps(turn.arguments)}
        item = {"type": "function_call", "namespace": turn.namespace, **call}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    response = {"id": f"resp_{number}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def gemini(turn: Turn, _number: int) -> list[Event]:
    part = {"functionCall": {"name": turn.tool, "args": turn.arguments}} if isinstance(turn, Call) else {"text": turn}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


PROTOCOLS = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": gemini}


class Model(ThreadingHTTPServer):
    """Plays its turns in order, and then repeats the last. `requests` holds what the agent sent for each."""

    def __init__(self, turns: list[Turn]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.turns = turns
        self.requests: list[str] = []
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        speak = next((speak for end, speak in PROTOCOLS.items() if self.path.split("?")[0].endswith(end)), None)
        if speak is None:
            self.send_error(404)
            return
        turns, requests = self.server.turns, self.server.requests
        turn = turns[min(len(requests), len(turns) - 1)]
        requests.append(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(turn, len(requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass
