"""docs/migration.md on a real API server and Argo CD. The test applies objects as a composition does."""

import contextlib
import json
import os
import subprocess

from harness import fleet, wait_for
from harness.controllers import EXTERNAL_NAME, Controllers
from harness.crds import ANYTHING, definition
from harness.lab import CRDS
from harness.provider import live_copy
from harness.support import program

MANAGER = "apiextensions.crossplane.io/composed/0123456789abcdef"
BARE = {"baselineDashboards": {"enabled": False}, "telemetryAccess": {"enabled": False}}
GROUP, VERSION = fleet.API_VERSION.split("/")
# It fails in place of the write with the number in $STOP_AT.
KUBECTL = """#!/bin/sh
case $3 in annotate | apply | patch | delete)
  echo "$*" >>"$HOME/writes"
  [ "$(wc -l <"$HOME/writes")" != "$STOP_AT" ] || exit 130 ;;
esac
exec {} "$@"
"""


def children(stackvend, repo) -> list[dict]:
    view, rendered, before = stackvend.scratch / "view.json", [], None
    while rendered != before:
        view.write_text(json.dumps({"kind": "List", "items": list(map(live_copy, rendered))}))
        before, rendered = rendered, stackvend.json("render", repo.work, "--observed", view, "-o", "json")
    return rendered


def composite(lab, kind: str, name: str, namespace: str) -> dict:
    lab.kube.call("POST", CRDS, definition(GROUP, VERSION, kind, kind.lower() + "s", {"type": "object"} | ANYTHING))
    wait_for(lambda: kind in str(lab.kube.call("GET", f"/apis/{fleet.API_VERSION}")), "its CRD")
    tracked = {"argocd.argoproj.io/tracking-id": f"old:{GROUP}/{kind}:{namespace}/{name}"}
    metadata = {"name": name, "namespace": namespace, "annotations": tracked}
    return lab.kube.apply({"apiVersion": fleet.API_VERSION, "kind": kind, "metadata": metadata})


def compose(lab, manifest: dict, owner: dict, **annotations: str) -> dict:
    given = manifest["metadata"].get("annotations", {})
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {"controller": True, "blockOwnerDeletion": True}
    metadata = {
        "name": manifest["metadata"]["name"],
        "namespace": owner["metadata"]["namespace"],
        "labels": {"crossplane.io/composite": owner["metadata"]["name"]},
        "annotations": {"crossplane.io/composition-resource-name": manifest["kind"].lower()}
        | {key: value for key, value in given.items() if key == EXTERNAL_NAME}
        | annotations,
        "ownerReferences": [reference | {key: owner["metadata"][key] for key in ("name", "uid")}],
    }
    body = manifest | {"metadata": metadata}
    target = f"{lab.kube.path(body)}?fieldManager={MANAGER}&force=true"
    return lab.kube.must("PATCH", target, body, "application/apply-patch+yaml")


def test_composed_objects_are_compared_and_taken_over_in_place(stackvend, repo, lab, argo, namespace, tmp_path):
    team = fleet.claim("GrafanaTeamAccess", "ops", "shop", namespace, team={"name": "Operations"})
    repo.push(fleet.policy() | fleet.stack("shop", namespace, **BARE) | team)
    manifests = children(stackvend, repo)
    by_kind = {each["kind"]: each for each in manifests}
    owners = {
        request: composite(lab, *request.split("/"), namespace)
        for request in ("GrafanaCloudStackRequest/shop", "GrafanaTeamAccess/ops")
    }
    shop, ops = owners.values()
    for each in manifests:
        # Only the composition's manager owns this name, so letting go would remove it.
        names = {EXTERNAL_NAME: "shop:4711"} if each["kind"] == "StackServiceAccount" else {}
        compose(lab, each, owners[each["metadata"]["annotations"]["stackvend/request"]], **names)
    cluster = ["--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig")]

    def differing() -> dict:
        done = stackvend.run("compare", repo.work, *cluster, "-o", "json", expect=None)
        found = [each for each in json.loads(done.stdout)["children"] if each["verdict"] != "Same"]
        assert done.returncode == bool(found)
        return {f"{each['kind']}/{each['name']}": (each["verdict"], each["fields"]) for each in found}

    def run_script(stop_at: int = 0) -> subprocess.CompletedProcess[str]:
        (tmp_path / "writes").write_text("")
        env = {"PATH": f"{tmp_path}/bin:{os.defpath}", "HOME": tmp_path, "KUBECONFIG": cluster[1]}
        env |= {"STOP_AT": str(stop_at), "WAIT": "1s"}
        return subprocess.run(["sh", tmp_path / "adopt.sh"], env=env, capture_output=True, text=True, check=False)

    def identities() -> list[tuple]:
        lives = [lab.kube.get(each)["metadata"] for each in manifests]
        assert not [each for each in lives if "deletionTimestamp" in each]
        return [(each["uid"], each.get("annotations", {}).get(EXTERNAL_NAME)) for each in lives]

    types = {(each["apiVersion"], each["kind"]) for each in manifests}
    with contextlib.closing(Controllers(lab.kube, namespace, types)):
        wait_for(lambda: not differing(), "all to be the same", explain=differing, every=1)
        edited = json.loads(json.dumps(by_kind["Stack"]))
        edited["spec"]["forProvider"] |= {"name": "Another", "description": "Only the composition sets this"}
        compose(lab, edited, shop)
        manifests.append(compose(lab, by_kind["Team"] | {"metadata": {"name": "extra"}}, ops))
        assert differing() == {
            "Stack/shop": ("Changes", ["spec.forProvider.name", "spec.forProvider.description"]),
            "Team/extra": ("Unclaimed", []),
        }
        wait_for(lambda: all(name for uid, name in identities()[-1:]), "the provider to name the new team")
        before = identities()

        (tmp_path / "adopt.sh").write_text(stackvend.run("adopt", repo.work, *cluster).stdout)
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/kubectl").write_text(KUBECTL.format(program("kubectl")))
        (tmp_path / "bin/kubectl").chmod(0o700)
        place = {"project": "none", "destination": {"name": "none"}, "syncPolicy": {"automated": {}}}
        metadata = {"name": "old", "namespace": "argocd"}
        old = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": place}
        lab.kube.apply(old)
        assert "The Application old manages" in run_script().stderr
        assert (tmp_path / "writes").read_text() == ""
        lab.kube.patch(old, {"spec": {"syncPolicy": None}})
        assert "Start stackvend" in run_script().stderr
        assert lab.kube.get(shop)["metadata"]["annotations"]["crossplane.io/paused"] == "true"

        daemon = stackvend.serve(repo, *cluster)
        daemon.wait_for(repo.head, "the output")
        assert len(repo.manifests()) == len(manifests) - 1
        argo.install(repo, namespace)
        application = f"{namespace}.shop"
        wait_for(lambda: argo.application(application).rests_at(repo.head()), "the sync", 120, lab.logs, every=1)
        assert [run_script(stop_at).returncode for stop_at in (4, 9)] == [130, 130]
        assert (done := run_script()).returncode == 0, done.stderr
        wait_for(lambda: not lab.kube.get(shop) and not lab.kube.get(ops), "the composites to go")
        assert (done := run_script()).returncode == 0, done.stderr

        assert identities() == before
        assert not [each for each in map(lab.kube.get, manifests) if each["metadata"].get("ownerReferences")]
        assert "description" not in lab.kube.get(by_kind["Stack"])["spec"]["forProvider"]
        assert differing() == {}
        daemon.wait_for(lambda: daemon.status()["phases"] == {"Ready": 2}, "Ready")
