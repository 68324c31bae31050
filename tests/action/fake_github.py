"""A loopback GitHub Enterprise server: the REST calls that the Action makes, git's smart HTTP, and faults on demand."""

import base64
import gzip
import itertools
import json
import os
import re
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

REPOSITORY = "acme/shop"
TOKEN = "loopback-token-0123456789"
BOT = "github-actions[bot]"
LONGEST_BODY = 65_536
_REFUSAL = {"message": "Resource not accessible by integration"}


@dataclass
class Fault:
    method: str
    status: int = 500
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    times: int = 1
    stored: bool = False  # The request takes effect, and only its answer is lost.
    stored_late: bool = False  # It takes effect just before the next request of its kind.
    hangs: bool = False
    drips: bool = False  # The answer comes a byte at a time, for ever.


class FakeGitHub:
    def __init__(self, origin):
        self.origin = origin
        self.login = BOT
        self.can_comment = True
        self.serves_git = True
        self.git_outages = 0
        self.has_graphql = True
        self.comments = []
        self.pulls = []
        self.faults = []  # For requests about comments.
        self.requests = []
        self._late = []
        self._ids = itertools.count(1000)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = f"{self.url}/api/v3"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add_comment(self, body, login, number=7):
        comment_id = next(self._ids)
        url = f"{self.api_url}/repos/{REPOSITORY}/issues/comments/{comment_id}"
        self.comments.append({"id": comment_id, "url": url, "body": body, "user": {"login": login}, "number": number})
        return self.comments[-1]

    def writes(self):
        return [method for method, path in self.requests if method != "GET" and "/comments" in path]

    def answer(self, method, path, query, headers, body):
        """Returns status, headers and content."""
        self.requests.append((method, path))
        if not path.startswith("/api/"):
            return self._git(path, headers, body)
        if headers.get("Authorization") != f"token {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}

        def carry_out():
            return self._rest(method, path.removeprefix("/api/v3"), query, json.loads(body or "{}"))

        fault = next((f for f in self.faults if f.times and f.method == method and "/comments" in path), None)
        if fault is None:
            while self._late and method == "POST":
                self._late.pop()()
            return carry_out()
        fault.times -= 1
        if fault.stored:
            carry_out()
        if fault.stored_late:
            self._late.append(carry_out)
        if fault.hangs:
            self._closing.wait()
        if fault.drips:
            return fault.status, {"Content-Length": 10**6}, self._drip()
        return fault.status, fault.headers, {"message": fault.message}

    def _drip(self):
        while not self._closing.wait(0.05):
            yield b" "

    def _rest(self, method, path, query, data):
        if path == "/user":
            return (403, {}, _REFUSAL) if self.login.endswith("[bot]") else (200, {}, {"login": self.login})
        if path == "/api/graphql" and self.has_graphql:
            return 200, {}, {"data": {"viewer": {"login": self.login}}}
        if path == f"/repos/{REPOSITORY}/pulls":
            return 200, {}, [pull for pull in self.pulls if pull["head"]["label"] == query["head"]]
        if method != "GET" and not self.can_comment:
            return 403, {}, _REFUSAL
        if len(data.get("body", "").encode()) > LONGEST_BODY:
            return 422, {}, {"message": "Validation Failed"}
        if match := re.fullmatch(rf"/repos/{REPOSITORY}/issues/(\d+)/comments", path):
            if method == "POST":
                return 201, {}, self.add_comment(data["body"], self.login, int(match[1]))
            return self._page([comment for comment in self.comments if comment["number"] == int(match[1])], path, query)
        for comment in self.comments:
            if comment["url"] == self.api_url + path:
                if method == "DELETE":
                    self.comments.remove(comment)
                    return 204, {}, b""
                comment.update(data)
                return 200, {}, comment
        return 404, {}, {"message": "Not Found"}

    def _page(self, items, path, query):
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 100)
        following = f'<{self.api_url}{path}?per_page={size}&page={page + 1}>; rel="next"'
        return 200, {"Link": following} if page * size < len(items) else {}, items[(page - 1) * size : page * size]

    def _git(self, path, headers, body):
        credentials = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if self.git_outages:
            self.git_outages -= 1
            return 502, {}, b""
        if not self.serves_git or not path.startswith(f"/{REPOSITORY}/"):
            return 404, {}, b""
        if headers.get_all("Authorization") != [f"Basic {credentials}"]:
            return 401, {}, b""
        advertise = path.endswith("/info/refs")
        command = ["git", "-c", "uploadpack.allowFilter=true", "upload-pack", "--stateless-rpc"]
        done = subprocess.run(
            [*command, *(["--advertise-refs"] if advertise else []), self.origin],
            input=gzip.decompress(body) if headers.get("Content-Encoding") == "gzip" else body,
            env={**os.environ, "GIT_PROTOCOL": "version=2", "GIT_ALTERNATE_OBJECT_DIRECTORIES": ""},
            capture_output=True,
        )
        kind = "advertisement" if advertise else "result"
        return 200, {"Content-Type": f"application/x-git-upload-pack-{kind}"}, done.stdout


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query))
        status, headers, content = self.server.github.answer(self.command, url.path, query, self.headers, body)
        content = json.dumps(content).encode() if isinstance(content, dict | list) else content
        pieces, length = ([content], {"Content-Length": len(content)}) if isinstance(content, bytes) else (content, {})
        try:
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **length, **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.writelines(pieces)
        except ConnectionError:
            pass  # The client timed out.

    do_GET = do_POST = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass
