"""`stackvend demo`, used as its own greeting says."""

import re
from pathlib import Path

from harness import git


def test_stacks_become_ready_and_a_push_shows(stackvend, tmp_path):
    demo = stackvend.start("demo")
    repository = Path(demo.wait_for(lambda: re.search(r"Repository: +(.+)\n", demo.stdout()), "the greeting")[1])
    assert demo.url in demo.stdout()

    def phases() -> set[str]:
        return {request["phase"] for request in demo.status()["requests"]}

    demo.wait_for(lambda: "Progressing" in phases(), "Progressing")
    demo.wait_for(lambda: phases() == {"Ready"}, "Ready", 120)
    assert b"simulated" in demo.http("/")[1].lower()

    clone = tmp_path / "clone"
    git(tmp_path, "clone", repository, clone)
    (clone / "enabled/pushed").mkdir()
    request = (clone / "enabled/search/stack.yaml").read_text()
    (clone / "enabled/pushed/stack.yaml").write_text(re.sub(r"(?m)^(  (?:name|slug):) .*", r"\1 pushed", request))
    git(clone, "add", "--all")
    git(clone, "commit", "--message", "Request one more stack")
    git(clone, "push")
    demo.wait_for(lambda: demo.request("pushed").get("phase") == "Ready", "the pushed stack", 120)
    assert demo.status()["source"]["commit"] == git(clone, "rev-parse", "HEAD")
    assert b"pushed" in demo.http("/")[1]

    assert demo.stop() == 0
    assert not repository.exists()
