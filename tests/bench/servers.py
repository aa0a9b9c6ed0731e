"""The benchmark's servers, on loopback: nginx with fixed replies, and one that answers late."""

import asyncio
import contextlib
import json
import os
import shutil
import socket
import subprocess
import threading
import time

NGINX_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{ worker_connections 1024; }}
http {{
    access_log off;
    keepalive_requests 10000000;
    default_type application/json;
    client_body_buffer_size 1m;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} backlog=1024;
        location /plain/ {{ return 200 '{reply}'; }}
        # Larger replies are files, which nginx serves to a POST only by way of an error page.
        location / {{ root replies; error_page 405 =200 $uri; }}
    }}
}}
"""


def chat_reply(answer):
    """A Chat Completions reply with the fields that OpenAI's has."""
    message = {"role": "assistant", "content": json.dumps(answer), "refusal": None, "annotations": []}
    usage = {
        "prompt_tokens": 112,
        "completion_tokens": 31,
        "total_tokens": 143,
        "prompt_tokens_details": {"cached_tokens": 0},
        "completion_tokens_details": {"reasoning_tokens": 0},
    }
    reply = {
        "id": "chatcmpl-0123456789abcdefghijklmnopqrs",
        "object": "chat.completion",
        "created": 1798000000,
        "model": "bench-2026-12-01",
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}],
        "usage": usage,
        "service_tier": "default",
    }
    return json.dumps(reply, separators=(",", ":"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Nginx:
    """Serves `reply` at `plain_url`, and any other through `serve`."""

    def __init__(self, folder, reply):
        self.folder, self.port = folder, free_port()
        self.plain_url = f"http://127.0.0.1:{self.port}/plain"
        configuration = NGINX_CONFIGURATION.format(port=self.port, reply=reply.replace("\\", "\\\\"))
        (folder / "nginx.conf").write_text(configuration)

    def __enter__(self):
        program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
        self.process = subprocess.Popen([program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        while self.process.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return self
            time.sleep(0.02)
        raise SystemExit("error: nginx did not start")

    def __exit__(self, *raised):
        self.process.terminate()
        self.process.wait()

    def serve(self, name, reply):
        path = self.folder / "replies" / name / "chat" / "completions"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(reply)
        return f"http://127.0.0.1:{self.port}/{name}"


def start_late_server(reply, seconds):
    """Answers each request after `seconds`, until the benchmark ends. Returns its address."""
    response = f"HTTP/1.1 200 OK\r\nContent-Length: {len(reply)}\r\n\r\n{reply}".encode()

    async def answer(reader, writer):
        with contextlib.suppress(asyncio.IncompleteReadError, OSError), contextlib.closing(writer):
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
                await asyncio.sleep(seconds)
                writer.write(response)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
