"""A real Gitea on loopback, with HTTPS and its own SSH server."""

import base64
import contextlib
import json
import os
import secrets
import signal
import ssl
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from .git import Repo, git
from .https import self_signed
from .support import accepts, free_port, program, wait_for


def ssh_key(path: Path) -> Path:
    subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


def public_half(key: Path) -> str:
    return key.with_suffix(".pub").read_text().strip()


class Hosted(Repo):
    """Its author pushes over HTTPS, so that Gitea's hooks run. The branches are read from Gitea's disk."""

    def __init__(self, gitea: "Gitea", name: str, work: Path) -> None:
        self.name, self.bare, self.work = name, gitea.folder / f"repositories/platform/{name}.git", work
        self.gitea, self.url = gitea, f"{gitea.url}/platform/{name}.git"
        self.ssh_url = f"ssh://git@127.0.0.1:{gitea.ssh_port}/platform/{name}.git"
        work.mkdir()
        git(work, "init", "--quiet", "--initial-branch=main")
        git(work, "config", "http.sslCAInfo", gitea.certificate)
        git(work, "config", "http.extraHeader", f"Authorization: {gitea.authorization()}")

    @property
    def destination(self) -> str:
        return self.url

    def push(self, *args, **options) -> str:
        """Gitea notes a first push in the background, and until then denies that there can be pull requests."""
        commit = super().push(*args, **options)
        wait_for(lambda: not self.gitea.post(f"repos/platform/{self.name}", "GET")["empty"], "Gitea to note the push")
        return commit


class Gitea:
    def __init__(self, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.folder, self.password = folder, secrets.token_hex(12)
        port, self.ssh_port = free_port(), free_port()
        self.url, self.certificate = f"https://localhost:{port}", self_signed(folder)
        host_key = ssh_key(folder / "host")
        self.known_hosts = folder / "known_hosts"
        self.known_hosts.write_text(f"[127.0.0.1]:{self.ssh_port} {public_half(host_key)}\n")
        (folder / "app.ini").write_text(f"""
RUN_USER = git
WORK_PATH = {folder}
[server]
PROTOCOL = https
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {self.url}/
CERT_FILE = {self.certificate}
KEY_FILE = {self.certificate.with_suffix(".key")}
OFFLINE_MODE = true
START_SSH_SERVER = true
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = {self.ssh_port}
SSH_SERVER_HOST_KEYS = {host_key}
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[repository]
ROOT = {folder}/repositories
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
""")
        # It refuses to run as root, so it gets another ID in a user namespace.
        command = [
            program("unshare"),
            "--map-user=1000",
            "--map-group=1000",
            program("gitea"),
            "-c",
            folder / "app.ini",
        ]
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "USER": "git"}
        account = "admin user create --username {0} --email {0}@example.org --password {1} --must-change-password=false"
        with (folder / "gitea.log").open("w") as log:
            for step in ("migrate", *(account.format(user, self.password) for user in ("platform", "robot"))):
                subprocess.run([*command, *step.split()], env=env, stdout=log, stderr=log, check=True)
        self._command, self._env, self._port = command, env, port
        self._process: subprocess.Popen | None = None
        cleanup.callback(self.stop)
        self.start()

    def start(self) -> None:
        with (self.folder / "gitea.log").open("a") as log:
            self._process = subprocess.Popen(
                [*self._command, "web"], env=self._env, stdout=log, stderr=log, start_new_session=True
            )
        wait_for(lambda: accepts(self._port) and accepts(self.ssh_port), "Gitea")

    def stop(self) -> None:
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process = None

    def authorization(self, user: str = "platform") -> str:
        return "Basic " + base64.b64encode(f"{user}:{self.password}".encode()).decode()

    def post(self, path: str, method: str = "POST", user: str = "platform", /, **body: object):
        headers = {"Authorization": self.authorization(user), "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/v1/{path}", json.dumps(body).encode(), headers, method=method)
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.certificate))
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request, timeout=60) as reply:
            text = reply.read().decode()
            return json.loads(text) if text and "json" in reply.headers.get("Content-Type", "") else text

    def post_when_ready(self, path: str, **body: object) -> dict:
        """Gitea takes a moment to learn of a new branch, and to work out whether a pull request can be merged."""

        def answers() -> list:
            try:
                return [self.post(path, **body)]
            except urllib.error.HTTPError as error:
                error.close()
                assert error.code in (404, 405)
                return []

        return wait_for(answers, path, every=0.3)[0]

    def create(self, work: Path) -> Hosted:
        name = "requests-" + secrets.token_hex(4)
        self.post("user/repos", name=name, private=True, default_branch="main")
        return Hosted(self, name, work)

    def token(self, file: Path, *scopes: str, user: str = "platform") -> Path:
        wanted = {"name": secrets.token_hex(4), "scopes": scopes or ["write:repository"]}
        file.write_text(self.post(f"users/{user}/tokens", "POST", user, **wanted)["sha1"] + "\n")
        return file

    def over_ssh(self, repo: Hosted, scratch: Path, known_hosts: Path | None = None, read_only: bool = False) -> list:
        """The flags that reach a repository with a new deploy key."""
        key = ssh_key(scratch / "deploy")
        self.post(f"repos/platform/{repo.name}/keys", title="stackvend", key=public_half(key), read_only=read_only)
        return [
            "--repo",
            repo.ssh_url,
            "--ssh-key-file",
            key,
            "--ssh-known-hosts-file",
            known_hosts or self.known_hosts,
        ]
