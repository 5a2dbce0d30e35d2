"""Measurements of a running daemon."""

import hmac
import itertools
import os
import re
import statistics
import threading
import time
from collections.abc import Callable
from pathlib import Path

from harness.cli import Cli
from harness.forges import StandIn
from harness.git import Repo, git
from harness.kube import write_kubeconfig

from . import generated
from .cluster import HealthyCluster

EDITS = itertools.count(1)


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def head_of(repo: Repo, branch: str = "rendered") -> str:
    """Without a process, so that it can be polled."""
    file = repo.bare / "refs/heads" / branch
    return file.read_text() if file.exists() else ""


def until(condition: Callable[[], object], every: float = 0.001) -> None:
    deadline = time.monotonic() + 3600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(every)


class Served:
    def __init__(self, cli: Cli, fleet: generated.Fleet, cluster: HealthyCluster, *flags: object) -> None:
        self.fleet, self.repo = fleet, fleet.repo
        kubeconfig = write_kubeconfig(cli.scratch / "kubeconfig", {"server": cluster.url}, {"token": "bench"})
        flags += ("--repo", self.repo.url, "--state", cli.scratch / f"state-{fleet.name}", "--kubeconfig", kubeconfig)
        is_new, started = not head_of(self.repo), time.perf_counter()
        self.daemon = cli.start("serve", *flags, "--log-level", "debug", env={"STACKVEND_WEBHOOK_SECRET": "bench"})
        self.process = Path(f"/proc/{self.daemon.process.pid}")

        def reached(condition: Callable[[], object], every: float) -> float:
            until(lambda: self.is_well() and condition(), every)
            return time.perf_counter() - started

        self.to_pushed = reached(lambda: head_of(self.repo), 0.01)
        self.to_readyz = reached(lambda: self.daemon.http("/readyz")[0] == 200, 0.05)
        self.to_first_cycle = reached(lambda: "cycle done" in self.daemon.log(), 0.05)
        if is_new:  # the cluster follows no later edit
            self.to_all_ready = reached(lambda: self.ready() == fleet.stacks, max(0.1, fleet.stacks / 10_000))
        until(lambda: self.idle_share(1) < 0.05, 0)

    def is_well(self) -> bool:
        log = self.daemon.log()[-4000:]
        assert self.daemon.process.poll() is None, log
        assert "cycle failed" not in log, log
        return True

    def ready(self) -> float:
        return float(re.search(rb'stackvend_requests{phase="Ready"} (\S+)', self.daemon.http("/metrics")[1])[1])

    def deliver(self) -> None:
        signature = hmac.new(b"bench", b"{}", "sha256").hexdigest()
        assert self.daemon.http("/webhook", "POST", b"{}", {"X-Hub-Signature-256": f"sha256={signature}"})[0] == 202

    def edit(self, branch: str = "main") -> None:
        number = next(EDITS)
        self.fleet.edit(number * 7 % min(self.fleet.stacks, 100), f"Title {number}", branch)

    def change(self, rest: bool = True) -> float:
        """From the webhook to the moved branch."""
        self.edit()
        before, started = head_of(self.repo), time.perf_counter()
        self.deliver()
        until(lambda: head_of(self.repo) != before)
        taken = time.perf_counter() - started
        if not rest:
            return taken
        source = head_of(self.repo, "main").strip()
        until(lambda: f"cycle done source={source}" in self.daemon.log()[-2000:], 0.01)
        time.sleep(0.26)  # its quiet period
        return taken

    def median_change(self, count: int = 21) -> float:
        return statistics.median(self.change() for _ in range(count))

    def plan(self, host: StandIn) -> float:
        """From the webhook to the comment on a new pull request, which is behind its base."""
        branch = f"pull{len(host.pulls)}"
        self.edit(branch)
        git(self.repo.work, "reset", "--quiet", "--hard", "HEAD~")
        self.change()
        until(lambda: self.idle_share(0.2) < 0.1, 0)
        number = host.open(branch)
        taken = seconds(lambda: (self.deliver(), until(lambda: host.comments(number))))
        assert "displayName" in next(iter(host.comments(number).values()))
        host.pulls[number] = None
        return taken

    def mebibytes(self, field: str) -> int:
        return int(re.search(rf"{field}:\s*(\d+)", (self.process / "status").read_text())[1]) // 1024

    def descriptors(self) -> int:
        return len(list((self.process / "fd").iterdir()))

    def idle_share(self, span: float) -> float:
        def used() -> float:
            return sum(map(int, (self.process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

        before = used()
        time.sleep(span)
        return (used() - before) / span

    def page_median(self, path: str) -> float:
        return statistics.median(seconds(lambda: self.daemon.http(path)) for _ in range(51))

    def page_percentiles(self, paths: list[str]) -> list[float]:
        """The 99th of each, while a change of policy has every request decided again."""
        samples, done = {path: [] for path in paths}, threading.Event()

        def browse() -> None:
            while not done.wait(0.01):
                for path in paths:
                    samples[path].append(seconds(lambda path=path: self.daemon.http(path)))

        source = self.repo.push(generated.fleet.policy(removalLimit=6))
        reader = threading.Thread(target=browse)
        self.deliver()
        reader.start()
        until(lambda: f"cycle done source={source}" in self.daemon.log()[-2000:], 0.1)
        done.set()
        reader.join()
        return [statistics.quantiles(samples[path], n=100, method="inclusive")[98] for path in paths]


def check_by_server(repo: Repo) -> float:
    """What Git's receive-pack runs before it takes the last commit of the output branch."""
    walk = ["rev-list", "--objects", "--quiet", "rendered", "--not", "rendered~", "main"]
    return statistics.median(seconds(lambda: git(repo.bare, *walk)) for _ in range(11))


def git_alone(repo: Repo, work: Path) -> float:
    """The same change, in a checkout of the output branch."""
    git(work.parent, "clone", "--quiet", "--branch", "rendered", "--config", "gc.auto=0", repo.bare, work)
    git(work, "push", "--quiet", repo.url, "HEAD:refs/heads/peer")
    changed = git(work, "diff", "--name-only", "HEAD~", "HEAD").split()
    time.sleep(2)  # files as young as the index are read in full
    git(work, "status", "--short")

    def publish() -> None:
        git(work, "add", "-A")
        git(work, "commit", "--quiet", "--message", "Change")
        git(work, "push", "--quiet", repo.url, "HEAD:refs/heads/peer")

    times = []
    for number in range(11):
        for name in changed:
            with (work / name).open("a") as file:
                file.write(f"# {number}\n")
        times.append(seconds(publish))
    git(repo.bare, "branch", "--quiet", "-D", "peer")
    return statistics.median(times)
