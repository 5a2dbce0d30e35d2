"""Running the binary: once, or as a daemon."""

import contextlib
import functools
import http.client
import json
import os
import pty
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import pytest

from .git import Repo
from .provider import live_copy
from .support import BINARY, accepts, free_port, wait_for


@functools.cache
def is_sanitized(binary: Path) -> bool:
    return b"san_init" in binary.read_bytes()


class Daemon:
    """A running `serve` or `demo`."""

    def __init__(self, command: list[str], env: Mapping[str, str], port: int, logs: Path) -> None:
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self._out, self._err = logs.with_suffix(".out"), logs.with_suffix(".err")
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err)

    def stdout(self) -> str:
        return self._out.read_text()

    def log(self) -> str:
        return self._err.read_text()

    def wait_for(self, probe, what: str, timeout: float = 60):
        """As `wait_for`, but it fails at once if the daemon exits, and shows the log."""

        def while_alive():
            assert self.process.poll() is None, f"exit status {self.process.returncode}\n{self.log()}"
            return probe()

        return wait_for(while_alive, what, timeout, lambda: self.log()[-4000:])

    def http(
        self, path: str, method: str = "GET", body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, path, body, dict(headers or {}))
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def status(self) -> dict:
        code, body = self.http("/api/v1/status")
        assert code == 200, body
        return json.loads(body)

    def request(self, name: str) -> dict:
        """The status of the request with this name; {} if there is none."""
        return next((request for request in self.status()["requests"] if request["name"] == name), {})

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
            pytest.fail(f"SIGTERM did not end the daemon\n{self.log()}")


class Cli:
    """The binary, in an environment that names no cluster, credential or setting of the machine's."""

    def __init__(self, scratch: Path) -> None:
        self.binary = BINARY
        if not self.binary.is_file():
            pytest.skip(f"no binary at {self.binary}; run scripts/build or set STACKVEND_BINARY")
        self.scratch, self.state = scratch, scratch / "state"
        (scratch / "home").mkdir(exist_ok=True)
        self.env = {"PATH": os.defpath, "HOME": str(scratch / "home"), "TMPDIR": str(scratch)}
        self.env |= {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self.under: Sequence[str] = ()  # a command that runs the binary
        self._daemons: list[Daemon] = []

    def run(
        self, *args: object, expect: int | None = 0, env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Runs one command and checks its exit status, unless `expect` is None."""
        done = subprocess.run(
            [*self.under, self.binary, *map(str, args)],
            env=self.env | dict(env or {}),
            cwd=cwd or self.scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1200 if is_sanitized(self.binary) else 180,
            check=False,
        )
        assert expect in (None, done.returncode), f"exit status {done.returncode}, not {expect}\n{done.stderr}"
        return done

    def on_terminal(self, *args: object, env: Mapping[str, str] | None = None) -> str:
        """What a terminal is sent, from both streams."""
        ours, theirs = pty.openpty()
        command = [self.binary, *map(str, args)]
        with subprocess.Popen(command, env=self.env | dict(env or {}), stdout=theirs, stderr=theirs):
            os.close(theirs)
            shown = b""
            with contextlib.suppress(OSError):
                while chunk := os.read(ours, 65536):
                    shown += chunk
        os.close(ours)
        return shown.decode().replace("\r\n", "\n")

    def json(self, *args: object, **options):
        return json.loads(self.run(*args, **options).stdout)

    def reconcile(self, repo: Repo, *args: object, **options) -> subprocess.CompletedProcess[str]:
        return self.run("reconcile", "--repo", repo.url, "--state", self.state, *args, **options)

    def observing(self, repo: Repo) -> list:
        """The flags for a cluster in which all that is published now is applied and healthy."""
        view = self.scratch / "observed.json"
        view.write_text(json.dumps({"kind": "List", "items": list(map(live_copy, repo.manifests().values()))}))
        return ["--observed", view]

    def settle(self, repo: Repo, *args: object, **options) -> None:
        """Publishes until nothing more follows from the cluster matching the output branch."""
        head = ""
        while head != repo.head():
            head = repo.head()
            self.reconcile(repo, *self.observing(repo), *args, **options)

    def status(self) -> dict:
        return self.json("status", "--state", self.state, "-o", "json", expect=None)

    def source_commits(self) -> list[str]:
        """The source commits in the history, oldest first."""
        rows = self.json("history", "commits", "--state", self.state, "-o", "json")["items"]
        return [row["commit"] for row in rows][::-1]

    def start(self, *args: object, env: Mapping[str, str] | None = None, host: str = "127.0.0.1") -> Daemon:
        """Starts a command with --listen on a free port, and waits until it listens."""
        port = free_port()
        command = [*self.under, str(self.binary), *map(str, args), "--listen", f"{host}:{port}"]
        daemon = Daemon(command, self.env | dict(env or {}), port, self.scratch / f"daemon-{len(self._daemons)}")
        self._daemons.append(daemon)
        daemon.wait_for(lambda: accepts(port), "the daemon to listen")
        return daemon

    def serve(self, repo: Repo, *args: object, env: Mapping[str, str] | None = None) -> Daemon:
        return self.start("serve", "--repo", repo.url, "--state", self.state, *args, env=env)

    def close(self) -> None:
        for daemon in self._daemons:
            daemon.stop()
