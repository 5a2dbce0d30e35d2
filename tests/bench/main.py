"""Run by scripts/bench."""

import argparse
import contextlib
import functools
import os
import statistics
import tempfile
from pathlib import Path

from harness.cli import Cli
from harness.forges import GitLabStandIn
from harness.git import GitServer, git
from harness.support import program

from . import generated, hydrator
from .cluster import HealthyCluster
from .generated import Fleet
from .served import Served, check_by_server, git_alone, head_of, seconds


def row(work: str, ours: str, peer: str = "", ratio: str = "") -> None:
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)


def span(time: float) -> str:
    return f"{time * 1000:.0f} ms" if time < 2 else f"{time:.1f} s"


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    ratio = f"{ours / theirs:.2f}" if theirs < 10 * ours else f"{theirs / ours:.0f} times faster"
    row(work, span(ours), f"{peer}: {span(theirs)}", ratio)


class Bench:
    def __init__(self, scratch: Path, stacks: int, commits: int, cleanup: contextlib.ExitStack) -> None:
        self.scratch, self.stacks, self.commits = scratch, stacks, commits
        self.cli, self.server = cleanup.enter_context(contextlib.closing(Cli(scratch))), GitServer(scratch / "git")
        self.server.start()
        cleanup.callback(self.server.stop)
        self.children = generated.healthy_children(self.cli, self.server)
        self.fleet, self.tenth = Fleet(self.server, "fleet", stacks), f"{stacks // 10:,} stacks"

    def timed(self, *args: object) -> float:
        return statistics.median(seconds(lambda: generated.quietly(self.cli.binary, *args)) for _ in range(3))

    @functools.cached_property
    def full_render(self) -> float:
        return self.timed("render", "--assume-ready", self.fleet.repo.work)

    @contextlib.contextmanager
    def serving(self, fleet: Fleet, *flags: object, empty: bool = False):
        with contextlib.closing(HealthyCluster(self.children)) as cluster:
            if empty:
                cluster.follow(fleet.repo)
            else:
                cluster.fill(fleet.stacks)
            served = Served(self.cli, fleet, cluster, *flags)
            yield served
            served.daemon.stop()

    def render(self) -> None:
        numbers = range(0, self.stacks, self.stacks // 100)
        sample = [self.fleet.repo.work / "enabled" / generated.slug(number) for number in numbers]
        peer = seconds(lambda: [generated.quietly(program("kustomize"), "build", each) for each in sample])
        compare("A full render", self.full_render, "`kustomize build`", peer * self.stacks / len(sample))

    def daemon(self) -> None:
        full_render = self.full_render
        with self.serving(Fleet(self.server, "tenth", self.stacks // 10)) as served:
            small = served.median_change()
        with self.serving(self.fleet) as served:
            compare("Cold start to pushed", served.to_pushed, "a full render", full_render)
            head, share = head_of(served.repo), served.idle_share(60)
            assert head_of(served.repo) == head
            row("Idle, over a minute", f"no commit, {share:.2%} of a core")
            first = served.median_change()
            compare("One change, webhook to pushed", first, self.tenth, small)
            compare("The same", first, "the Git server's check of it", check_by_server(served.repo))
            compare("The same", first, "`git add -A`, commit, push", git_alone(served.repo, self.scratch / "peer"))
            self.wear(served, first)
            self.pages(served)
        with self.serving(self.fleet) as served:
            compare("Restart with its state, to `/readyz`", served.to_readyz, "a full render", full_render)
            compare("The same, to all decided anew", served.to_first_cycle, "a full render", full_render)

    def wear(self, served: Served, first: float) -> None:
        before = served.mebibytes("VmRSS"), served.descriptors()
        for _ in range(self.commits):
            served.change(rest=False)
        served.change()
        compare(f"The same after {self.commits:,} commits", served.median_change(), "before", first)
        after = served.mebibytes("VmRSS"), served.descriptors()
        row("Memory and descriptors after those", "{} MiB, {}".format(*after), "before: {} MiB, {}".format(*before))

    @staticmethod
    def pages(served: Served) -> None:
        pages = {"The overview": "/", "An API search": "/api/v1/requests?phase=Ready&q=stack09"}
        at_rest = [served.page_median(path) for path in pages.values()]
        for name, busy, calm in zip(pages, served.page_percentiles(list(pages.values())), at_rest, strict=True):
            compare(f"{name} during a full pass, 99th percentile", busy, "median at rest", calm)
        size = len(served.daemon.http("/api/v1/status")[1]) >> 20
        row(f"Peak memory over all that, and `/api/v1/status` ({size} MiB)", f"{served.mebibytes('VmHWM')} MiB")

    def shared(self) -> None:
        times = []
        for fleet in (self.fleet, Fleet(self.server, "shared", self.stacks, shared=True)):
            with self.serving(fleet) as served:
                times.append(served.median_change())
        compare("One change when all share one directory", times[1], "a directory each", times[0])

    def review(self) -> None:
        # Writes to GitHub are a second apart.
        repo, host = self.fleet.repo, GitLabStandIn(self.fleet.repo, self.scratch)
        with host, self.serving(self.fleet, *host.flags) as served:
            published = served.median_change()
            first, *later = (served.plan(host) for _ in range(6))
            compare("A pull request, webhook to comment", statistics.median(later), "one change", published)
            row("The first after a start", span(first))
            row("Peak memory with those", f"{served.mebibytes('VmHWM')} MiB")
        git(repo.work, "fetch", "--quiet", repo.bare, "+rendered:rendered")
        self.fleet.edit(0, "Planned")
        plan = self.timed("plan", repo.work, "--against", "rendered")
        compare("`plan` of one change", plan, "a full render", self.full_render)
        compare("`check`", self.timed("check", repo.work), "a full render", self.full_render)

    def empty(self) -> None:
        times = []
        for stacks in (self.stacks // 10, self.stacks):
            with self.serving(Fleet(self.server, f"new{stacks}", stacks), empty=True) as served:
                times.append(served.to_all_ready)
        compare("From an empty cluster to all Ready", times[1], self.tenth, times[0])

    def start(self) -> None:
        """For a size at which the other parts would take hours."""
        with self.serving(self.fleet) as served:
            row("Cold start to pushed", span(served.to_pushed))
            row("The same, to all Ready", span(served.to_all_ready))
            compare("One change", served.median_change(5), "the Git server's check of it", check_by_server(served.repo))
            row("Peak memory", f"{served.mebibytes('VmHWM')} MiB")

    def hydrator(self) -> None:
        with self.serving(Fleet(self.server, "twenty", 20)) as served:
            ours = served.median_change()
        peer = hydrator.median_change(served.fleet, self.scratch / "lab")
        compare("One change among 20 stacks", ours, "Argo CD's hydrator", peer)


def main() -> None:
    parts = ["render", "daemon", "review", "shared", "empty", "hydrator"]
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--stacks", type=int, default=10_000)
    parser.add_argument("--commits", type=int, default=1000)
    parser.add_argument("parts", nargs="*", choices=[*parts, "start"])
    options = parser.parse_args()
    print(
        f"{options.stacks} stacks, {os.cpu_count()} cores\n\n| Work | stackvend | Beside | Ratio |\n|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory(prefix="stackvend-bench-") as scratch, contextlib.ExitStack() as cleanup:
        bench = Bench(Path(scratch), options.stacks, options.commits, cleanup)
        for part in options.parts or parts:
            getattr(bench, part)()


main()
