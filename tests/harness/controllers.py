"""Runs the simulator on watch events, and adds what only a real API server can show: the provider's writes to spec."""

import contextlib
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from .kube import Kube
from .provider import healthy_status, make_generated, now, number_of, reconciled

EXTERNAL_NAME = "crossplane.io/external-name"
RESOLVER = "managed.crossplane.io/api-simple-reference-resolver"
MANAGED_FINALIZER = "finalizer.managedresource.crossplane.io"
PUSH_FINALIZER = "pushsecret.externalsecrets.io/finalizer"
# Their external name becomes "<organization>:<id>", and their orgId is late-initialized.
IN_AN_ORGANIZATION = {"Folder", "Dashboard", "Team", "Role", "FolderPermission", "DashboardPermission"}
# By kind: a reference, the field that it resolves into, and the kind that it names.
REFERENCES = {
    "FolderPermission": ("folderRef", "folderUid", "Folder"),
    "DashboardPermission": ("dashboardRef", "dashboardUid", "Dashboard"),
    "RoleAssignment": ("roleRef", "roleUid", "Role"),
    "RoleAssignmentItem": ("roleRef", "roleUid", "Role"),
}
# The same inside an atomic list, which the provider writes back whole.
LIST_REFERENCES = {
    "permissions": ("teamRef", "teamId", "Team"),
    "realm": ("stackRef", "identifier", "Stack"),
    "oncall": ("oncallIntegrationRef", "url", "Integration"),
}


@dataclass(frozen=True)
class Deletion:
    """`asked` and `gone` are revisions of the lab's one etcd, so they order events across kinds."""

    live: dict  # as it was when its deletion was asked for
    asked: int
    gone: int | None = None


def permits_delete(live: dict) -> bool:
    spec = live["spec"]
    return bool({"*", "Delete"} & set(spec.get("managementPolicies", []))) or spec.get("deletionPolicy") == "Delete"


def resolved(fields: dict, reference: str, target: str, kind: str) -> dict:
    """The resolver skips a value that is already set."""
    if reference not in fields or target in fields:
        return {}
    return {target: str(number_of(kind, fields[reference]["name"]))}


def resolved_references(live: dict) -> dict:
    fields = live["spec"].get("forProvider", {})
    found = resolved(fields, *REFERENCES[live["kind"]]) if live["kind"] in REFERENCES else {}
    for name, reference in LIST_REFERENCES.items():
        entries = [entry | resolved(entry, *reference) for entry in fields.get(name, [])]
        if entries != fields.get(name, []):
            found[name] = entries
    return found


def whole_object_change(live: dict) -> dict:
    """The finalizers, the external name and late initialization, as a merge patch."""
    metadata, change = live["metadata"], {}
    if metadata.get("finalizers", []) != (finalizers := reconciled(live)["metadata"].get("finalizers", [])):
        change["metadata"] = {"finalizers": finalizers}
    if live["apiVersion"].startswith("oncall.") and EXTERNAL_NAME not in metadata["annotations"]:
        change.setdefault("metadata", {})["annotations"] = reconciled(live)["metadata"]["annotations"]
    if live["kind"] not in IN_AN_ORGANIZATION:
        return change
    late = bool({"*", "LateInitialize"} & set(live["spec"]["managementPolicies"]))
    name = metadata.get("annotations", {}).get(EXTERNAL_NAME) or str(number_of(live["kind"], metadata["name"]))
    if (late or "status" not in live) and not name.startswith("1:"):
        change.setdefault("metadata", {})["annotations"] = {EXTERNAL_NAME: f"1:{name}"}
    if late and "orgId" not in live["spec"]["forProvider"]:
        change["spec"] = {"forProvider": {"orgId": "1"}}
    return change


class Controllers:
    """One thread for each kind in one namespace. Each event leads to one write at most, which is the next event."""

    def __init__(self, kube: Kube, namespace: str, types: Iterable[tuple[str, str]]) -> None:
        self._kube, self._closed, self._lock = kube, False, threading.Lock()
        self._held: set[tuple[str, str]] = set()
        self._deletions: dict[str, Deletion] = {}
        self.failures: list[Exception] = []
        for api_version, kind in types:
            collection = kube.collection(api_version, kind, namespace)
            threading.Thread(target=self._follow, args=[collection], daemon=True).start()

    def close(self) -> None:
        self._closed = True

    def deletions(self, prefix: str) -> list[Deletion]:
        """Of the objects whose name starts with `prefix`."""
        with self._lock:
            return [each for each in self._deletions.values() if each.live["metadata"]["name"].startswith(prefix)]

    @contextlib.contextmanager
    def holding(self, manifest: dict):
        """Meanwhile, this object's finalizer does not clear."""
        key = manifest["kind"], manifest["metadata"]["name"]
        self._held.add(key)
        yield
        self._held.remove(key)
        if live := self._kube.get(manifest):
            self._reconcile(live)

    def _follow(self, collection: str) -> None:
        try:
            for event in self._kube.watch(collection):
                if self._closed:
                    return
                assert event["type"] != "ERROR", event
                self._record(event["object"], event["type"] == "DELETED")
                if event["type"] != "DELETED":
                    self._reconcile(event["object"])
            raise ConnectionError(f"the watch of {collection} ended")
        except Exception as error:
            self.failures.append(error)

    def _record(self, live: dict, gone: bool) -> None:
        metadata, revision = live["metadata"], int(live["metadata"]["resourceVersion"])
        if gone or "deletionTimestamp" in metadata:
            with self._lock:
                first = self._deletions.get(metadata["uid"], Deletion(live, revision))
                self._deletions[metadata["uid"]] = Deletion(first.live, first.asked, revision if gone else None)

    def _reconcile(self, live: dict) -> None:
        metadata = live["metadata"]
        if "deletionTimestamp" in metadata:
            others = [
                name for name in metadata.get("finalizers", []) if name not in (MANAGED_FINALIZER, PUSH_FINALIZER)
            ]
            if others != metadata.get("finalizers", []) and (live["kind"], metadata["name"]) not in self._held:
                self._write(live, {"metadata": {"finalizers": others}})
            return
        make_generated(self._kube, live)
        if fields := resolved_references(live):
            identity = {"apiVersion": live["apiVersion"], "kind": live["kind"], "metadata": {"name": metadata["name"]}}
            self._write(live, identity | {"spec": {"forProvider": fields}}, applied=True)
        elif change := whole_object_change(live):
            self._write(live, change)
        elif (status := healthy_status(live)) and any(live.get("status", {}).get(k) != v for k, v in status.items()):
            refreshed = {"refreshTime": now()} if "syncedResourceVersion" in status else {}
            self._write(live, {"status": status | refreshed}, "/status")

    def _write(self, live: dict, change: dict, subresource: str = "", applied: bool = False) -> None:
        """Only onto the version that was seen. If there is a later one, its event follows."""
        version = {"resourceVersion": live["metadata"]["resourceVersion"]}
        body = change | {"metadata": change.get("metadata", {}) | version}
        manager, form = (f"{RESOLVER}&force=true", "apply-patch+yaml") if applied else ("provider", "merge-patch+json")
        target = f"{self._kube.path(live)}{subresource}?fieldValidation=Strict&fieldManager={manager}"
        code, answer = self._kube.call("PATCH", target, body, f"application/{form}")
        assert code in (200, 404, 409), f"{target}: {answer.get('message')}"
