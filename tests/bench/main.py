"""Run by scripts/bench."""

import argparse
import contextlib
import os
import statistics
import tempfile
from pathlib import Path

from harness.cli import Cli
from harness.git import GitServer, git
from harness.support import program

from . import generated, hydrator
from .served import Served, git_alone, seconds


def row(work: str, ours: str, peer: str = "", ratio: str = "") -> None:
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)


def ms(time: float) -> str:
    return f"{time * 1000:.0f} ms"


def growth(work: str, small: float, large: float) -> None:
    row(work, f"{large:.1f} s", f"{small:.2f} s with a tenth of the stacks", f"{large / small:.1f} times")


class Bench:
    def __init__(self, scratch: Path, stacks: int, commits: int, cleanup: contextlib.ExitStack) -> None:
        self.scratch, self.stacks, self.commits = scratch, stacks, commits
        self.cli, self.server = cleanup.enter_context(contextlib.closing(Cli(scratch))), GitServer(scratch / "git")
        self.server.start()
        cleanup.callback(self.server.stop)
        self.children = generated.healthy_children(self.cli, self.server)
        self.repos = {size: generated.repository(self.server, f"fleet{size}", size) for size in (stacks // 10, stacks)}

    def timed(self, *args: object) -> float:
        return statistics.median(seconds(lambda: generated.quietly(self.cli.binary, *args)) for _ in range(3))

    @contextlib.contextmanager
    def serving(self, repo, stacks: int):
        with contextlib.closing(generated.HealthyCluster(self.children, stacks)) as cluster:
            served = Served(self.cli, repo, cluster)
            yield served
            served.daemon.stop()

    def render(self) -> None:
        work = self.repos[self.stacks].work
        ours = self.timed("render", "--assume-ready", work)
        sample = [work / "enabled" / generated.slug(number) for number in range(0, self.stacks, self.stacks // 100)]
        peer = seconds(lambda: [generated.quietly(program("kustomize"), "build", each) for each in sample])
        peer *= self.stacks / len(sample)
        row("`render --assume-ready`", f"{ours:.1f} s", f"kustomize: {peer:.0f} s", f"{peer / ours:.0f} times faster")

    def review(self) -> None:
        growth("`check`", *(self.timed("check", repo.work) for repo in self.repos.values()))
        for size, repo in self.repos.items():
            if not repo.head():
                self.cli.run("reconcile", "--repo", repo.url, "--state", self.scratch / f"review-{size}")
            git(repo.work, "fetch", "--quiet", repo.bare, "+rendered:rendered")
            generated.edit(repo, 0, "Planned")
        growth(
            "`plan` of one change",
            *(self.timed("plan", repo.work, "--against", "rendered") for repo in self.repos.values()),
        )

    def daemon(self) -> None:
        with self.serving(self.repos[self.stacks // 10], self.stacks // 10) as served:
            small_start, small = served.cold_start, served.median_change()
        with self.serving(self.repos[self.stacks], self.stacks) as served:
            growth("Cold start to pushed", small_start, served.cold_start)
            peak_at_start = served.mebibytes("VmHWM")
            row("Idle, over a minute", f"no commit, {served.idle_share():.2%} of a core")
            first = served.median_change()
            peer = git_alone(served.repo, self.scratch / "peer")
            row(
                "One changed stack, webhook to pushed",
                ms(first),
                f"git: {ms(peer)}",
                f"{first / peer:.2f} times its time",
            )
            row("The same", ms(first), f"{ms(small)} with a tenth of the stacks", f"{first / small:.1f} times")
            before = served.mebibytes("VmRSS"), served.descriptors()
            for _ in range(self.commits):
                served.change(rest=False)
            served.change()
            last = served.median_change()
            row(f"The same after {self.commits} commits", ms(last), f"{ms(first)} before", f"{last / first:.2f} times")
            row("Memory after those", f"{served.mebibytes('VmRSS')} MiB", f"{before[0]} MiB before")
            row("Descriptors after those", str(served.descriptors()), f"{before[1]} before")
            overview, listed = served.page_percentiles(["/", "/api/v1/requests?phase=Ready&q=stack09"])
            row(
                "Overview and a filtered API page during a full pass, 99th percentile",
                f"{ms(overview)} and {ms(listed)}",
            )
            row(
                "Peak memory, over all of that", f"{served.mebibytes('VmHWM')} MiB", f"{peak_at_start} MiB at the start"
            )
            size = len(served.daemon.http("/api/v1/status")[1]) >> 20
            row(f"The same after a status document of {size} MiB", f"{served.mebibytes('VmHWM')} MiB")

    def hydrator(self) -> None:
        with self.serving(generated.repository(self.server, "twenty", 20), 20) as served:
            ours = served.median_change()
        peer = hydrator.median_change(served.repo, 20, self.scratch / "lab")
        row("One changed stack among 20", ms(ours), f"hydrator: {ms(peer)}", f"{peer / ours:.0f} times faster")


def main() -> None:
    parts = ["render", "daemon", "review", "hydrator"]
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--stacks", type=int, default=10_000)
    parser.add_argument("--commits", type=int, default=1000)
    parser.add_argument("parts", nargs="*", choices=parts)
    options = parser.parse_args()
    print(
        f"{options.stacks} stacks, {os.cpu_count()} cores\n\n| Work | stackvend | Beside | Ratio |\n|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory(prefix="stackvend-bench-") as scratch, contextlib.ExitStack() as cleanup:
        bench = Bench(Path(scratch), options.stacks, options.commits, cleanup)
        for part in parts:
            if part in (options.parts or parts):
                getattr(bench, part)()


main()
