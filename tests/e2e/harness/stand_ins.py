"""Local stand-ins for CTFd 3.8 and a drand relay, which answer as their sources do."""

import hashlib
import itertools
import json
import math
import secrets
import struct
import threading
import time
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class StandIn:
    """Serves `answer(request, body)`, which gives None to hang up, or else a status, JSON or the
    bytes of a page, and any cookies.
    """

    def __enter__(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if reply := stand_in.answer(self, body):
                    status, content, *cookies = reply
                    self.send_response(status)
                    for cookie in cookies:
                        self.send_header("Set-Cookie", f"{cookie}; HttpOnly; Path=/")
                    self.end_headers()
                    is_page = isinstance(content, bytes)
                    self.wfile.write(content if is_page else json.dumps(content).encode())

            do_POST = do_CONNECT = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Obstacle(StandIn):
    """A proxy or a firewall that gives every request one reply, and notes what it was asked."""

    def __init__(self, status=403, content=b"<h1>Access denied</h1>"):
        self.reply = status, content
        self.asked = []

    def answer(self, request, _):
        self.asked.append(request.path)
        return self.reply

    @property
    def as_proxy(self):
        """The variables that send everything to it."""
        url = self.url.replace("//", "//ann:hunter2@")
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "grpc_proxy"), url)
        return proxies | dict.fromkeys(("no_proxy", "NO_PROXY", "no_grpc_proxy"), "")


class Ctfd(StandIn):
    def __init__(self, teams):
        self.has_teams = teams
        self.awards = []
        self.banned = set()
        self.freeze = None
        self.replies_to_lose = 0
        self.requests = 0
        self.awake = threading.Event()
        self.awake.set()
        self._ids = itertools.count(1)
        self._users = {}
        self._teams = {}
        self.admin_token = self.add_user("admin")

    def add_user(self, name, team=None):
        """Returns their access token."""
        token = f"ctfd_{secrets.token_hex(32)}"
        if team:
            self._teams.setdefault(team, {"id": next(self._ids), "name": team})
        self._users[token] = {"id": next(self._ids), "name": name, "team": team}
        return token

    def delete_user(self, token):
        user = self._users.pop(token)
        self.awards[:] = [award for award in self.awards if award.get("user_id") != user["id"]]

    def scores(self):
        """The public scoreboard, best first. A tie goes to whoever got their last award first."""
        accounts = (self._teams if self.has_teams else self._users).values()
        key = "team_id" if self.has_teams else "user_id"
        shown = [a for a in self.awards if a["value"] and a["date"] < (self.freeze or math.inf)]
        lines = [
            (-sum(a["value"] for a in own), own[-1]["id"], account["name"])
            for account in accounts
            if (own := [a for a in shown if a[key] == account["id"]])
        ]
        return {name: -minus_total for minus_total, _, name in sorted(lines) if minus_total}

    def answer(self, request, body):
        self.requests += 1
        self.awake.wait()
        session = SimpleCookie(request.headers.get("Cookie")).get("session")
        if session and self.banned & {self._users[session.value][key] for key in ("name", "team")}:
            return 403, b"<!DOCTYPE html><h2>You have been banned from this CTF</h2>"
        if request.headers.get("Content-Type") != "application/json":
            return 302, "the token is ignored, so this leads to the login page"
        token = request.headers.get("Authorization", "").partition(" ")[2]
        if not (user := self._users.get(token)):
            return 401, {"message": "Your access token is invalid"}
        url = urlsplit(request.path)
        if url.path == "/api/v1/users/me":
            reply = self._success({"id": user["id"], "name": user["name"]})
            return *reply, "balancer=1", f"session={token}"
        if url.path == "/api/v1/teams/me" and self.has_teams:
            return self._success(self._teams[user["team"]]) if user["team"] else (403, {})
        if url.path == "/api/v1/teams/me":
            return 404, {}
        if token != self.admin_token:
            return 403, {}
        return self._add_award(json.loads(body)) if body else self._answer_admin(url)

    def _answer_admin(self, url):
        users = {user["id"]: user for user in self._users.values()}
        teams = {team["id"]: team for team in self._teams.values()}
        match url.path.split("/")[3:]:
            case ["awards"]:
                query = dict(parse_qsl(url.query))
                return self._success([a for a in self.awards if query["q"] in a[query["field"]]])
            case ["configs", "freeze"] if self.freeze:
                return self._success({"key": "freeze", "value": str(self.freeze)})
            case ["users", number] if int(number) in users:
                return self._account(users[int(number)])
            case ["teams", number] if int(number) in teams:
                return self._account(teams[int(number)])
            case ["teams", number, "members"]:
                (team,) = (name for name, team in self._teams.items() if team["id"] == int(number))
                return self._success(
                    [user["id"] for user in users.values() if user["team"] == team]
                )
        return 404, {}

    def _account(self, account):
        return self._success(account | {"banned": account["name"] in self.banned})

    def _add_award(self, award):
        if award["user_id"] not in (user["id"] for user in self._users.values()):
            return 500, {}
        self.awards.append({"team_id": None, "id": next(self._ids), "date": time.time()} | award)
        if self.replies_to_lose:
            self.replies_to_lose -= 1
            return None
        return self._success(self.awards[-1])

    @staticmethod
    def _success(data):
        return 200, {"success": True, "data": data}


class Drand(StandIn):
    """A relay of a chain of its own. Its signatures have the right length, and sign nothing."""

    QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"

    def __init__(self, period):
        self.period = period
        self.genesis = 1_700_000_000
        self._key, self._group = b"k" * 96, b"g" * 32
        schedule = struct.pack(">Iq", period, self.genesis)
        self.chain = hashlib.sha256(schedule + self._key + self._group + b"test").hexdigest()
        self.rounds_asked = []

    @property
    def flags(self):
        return "--drand", self.url, "--chain", self.chain

    def time_of(self, number):
        return self.genesis + (number - 1) * self.period

    @staticmethod
    def signature(number):
        return hashlib.sha384(str(number).encode()).digest()

    def randomness(self, number):
        return hashlib.sha256(self.signature(number)).digest()

    def answer(self, request, _):
        match request.path.split("/")[1:]:
            case [self.chain, "info"]:
                info = {"period": self.period, "genesis_time": self.genesis, "hash": self.chain}
                keys = {"public_key": self._key.hex(), "groupHash": self._group.hex()}
                return 200, info | keys | {"metadata": {"beaconID": "test"}}
            case [self.chain, "public", number] if self.time_of(int(number)) <= time.time():
                self.rounds_asked.append(int(number))
                return 200, {"round": int(number), "signature": self.signature(int(number)).hex()}
        return 404, {}
