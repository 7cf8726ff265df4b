"""Local stand-ins for CTFd 3.8 and a drand relay, which answer as their sources do."""

import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class StandIn:
    """Serves `answer(request, body)`, which gives a status and JSON, or None to hang up."""

    def __enter__(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if reply := stand_in.answer(self, body):
                    self.send_response(reply[0])
                    self.end_headers()
                    self.wfile.write(json.dumps(reply[1]).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Ctfd(StandIn):
    def __init__(self, teams):
        self.has_teams = teams
        self.awards = []
        self.replies_to_lose = 0
        self.requests = 0
        self.awake = threading.Event()
        self.awake.set()
        self._users = {}
        self._teams = {}
        self.admin_token = self.add_user("admin")

    def add_user(self, name, team=None):
        """Returns their access token."""
        token = f"ctfd_{secrets.token_hex(32)}"
        if team:
            self._teams.setdefault(team, {"id": len(self._teams) + 100, "name": team})
        self._users[token] = {"id": len(self._users) + 1, "name": name, "team": team}
        return token

    def scores(self):
        """As the scoreboard sums them."""
        accounts = (self._teams if self.has_teams else self._users).values()
        key = "team_id" if self.has_teams else "user_id"
        totals = {
            account["name"]: sum(a["value"] for a in self.awards if a[key] == account["id"])
            for account in accounts
        }
        return {name: total for name, total in totals.items() if total}

    def answer(self, request, body):
        self.requests += 1
        self.awake.wait()
        if request.headers.get("Content-Type") != "application/json":
            return 302, "the token is ignored, so this leads to the login page"
        token = request.headers.get("Authorization", "").partition(" ")[2]
        if not (user := self._users.get(token)):
            return 401, {"message": "Your access token is invalid"}
        url = urlsplit(request.path)
        if url.path == "/api/v1/users/me":
            return self._success({"id": user["id"], "name": user["name"]})
        if url.path == "/api/v1/teams/me" and self.has_teams:
            return self._success(self._teams[user["team"]]) if user["team"] else (403, {})
        if url.path != "/api/v1/awards":
            return 404, {}
        if token != self.admin_token:
            return 403, {}
        if request.command == "POST":
            return self._add_award(json.loads(body))
        query = parse_qs(url.query)
        return self._success([a for a in self.awards if query["q"][0] in a[query["field"][0]]])

    def _add_award(self, award):
        assert "user_id" in award
        self.awards.append({"team_id": None, "id": len(self.awards) + 1} | award)
        if self.replies_to_lose:
            self.replies_to_lose -= 1
            return None
        return self._success(self.awards[-1])

    @staticmethod
    def _success(data):
        return 200, {"success": True, "data": data}


class Drand(StandIn):
    QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"

    def __init__(self, period):
        self.period = period
        self.genesis = int(time.time()) - 1000

    def time_of(self, number):
        return self.genesis + (number - 1) * self.period

    @staticmethod
    def signature(number):
        return hashlib.sha384(str(number).encode()).digest()

    def randomness(self, number):
        return hashlib.sha256(self.signature(number)).digest()

    def answer(self, request, _):
        match request.path.split("/")[1:]:
            case [self.QUICKNET, "info"]:
                info = {"period": self.period, "genesis_time": self.genesis, "hash": self.QUICKNET}
                return 200, info
            case [self.QUICKNET, "public", number] if self.time_of(int(number)) <= time.time():
                return 200, {
                    "round": int(number),
                    "randomness": self.randomness(int(number)).hex(),
                    "signature": self.signature(int(number)).hex(),
                }
        return 404, {}
