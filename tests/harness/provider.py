"""Plays provider-grafana and External Secrets by patching status with what the demo's simulator says."""

import base64
import functools
import json
import subprocess
import threading
from collections.abc import Iterable
from datetime import UTC, datetime

from .kube import Kube
from .support import built

# Stands for the tokens and error texts that a real status can hold. It must never come out of stackvend.
CANARY = "glsa_canary_0123456789"
SM_TOKEN = "simulated-sm-token"
# The GitHub App's key in the secret store, and the form in which a Connection holds it.
GIT_KEY = "simulated-git-key"
GIT_KEY_BASE64 = base64.b64encode(GIT_KEY.encode()).decode()
# The simulator's clock, at which every object has long been created, and the expiry of the tokens that it mints then.
SIMULATED_NOW, FAR_FUTURE = "2098-12-02T00:00:00Z", "2099-01-01T00:00:00Z"

_asking = threading.Lock()


@functools.cache
def _simulator() -> subprocess.Popen[str]:
    """It ends when this process does, with its input."""
    return subprocess.Popen([built("simulator")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(question: object):
    with _asking:
        print(json.dumps(question), file=_simulator().stdin, flush=True)
        return json.loads(_simulator().stdout.readline())


def now() -> str:
    return datetime.now(UTC).strftime("%FT%TZ")


def reconciled(live: dict) -> dict:
    """The healthy object. Its ID follows from its kind and name, so a test can know that before the object exists."""
    metadata = live["metadata"] | {"uid": f"{live['kind']}/{live['metadata']['name']}", "annotations": {}}
    return ask({"live": live | {"metadata": metadata, "status": {}}, "now": SIMULATED_NOW})["live"]


def number_of(kind: str, name: str) -> int:
    """The ID that Grafana gives this object."""
    return ask({"id": f"{kind}/{name}"})


def healthy_status(live: dict) -> dict | None:
    """None for a ProviderConfig, which reports nothing. The caller sets refreshTime, by the real clock."""
    status = reconciled(live)["status"]
    status.pop("refreshTime", None)
    for condition in status.get("conditions", []):
        condition["message"] = CANARY
    return status or None


def expiring_at(time: str, text: str) -> str:
    """Moves each expiry in the text of healthy objects. A service account's token has it in Go's form."""
    in_go = [each.replace("T", " ").replace("Z", " +0000 UTC") for each in (FAR_FUTURE, time)]
    return text.replace(FAR_FUTURE, time).replace(*in_go)


def live_copy(manifest: dict) -> dict:
    """The manifest as a healthy object of an `--observed` file."""
    live = json.loads(json.dumps(manifest))
    live["metadata"] |= {"generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z"}
    live["metadata"]["finalizers"] = ["pushsecret.externalsecrets.io/finalizer"]
    return live | {"status": healthy_status(live) or {}}


def template_of(maker: dict) -> str | None:
    """The template of the spec, if this is an ExternalSecret that makes something other than a Secret."""
    target = maker["spec"].get("target", {})
    return target["template"]["templateFrom"][0]["literal"] if "manifest" in target else None


def generated_by(maker: dict) -> dict:
    """The object that this live ExternalSecret makes."""
    return ask({"live": maker, "now": SIMULATED_NOW})["generated"]


def make_generated(kube: Kube, maker: dict) -> dict | None:
    """As External Secrets does, an update replaces the whole object: the provider's finalizer goes too."""
    if template_of(maker) is None or "deletionTimestamp" in maker["metadata"]:
        return None
    wanted = generated_by(maker)
    path, options = kube.path(wanted), "?fieldManager=external-secrets&fieldValidation=Strict"
    while live := kube.get(wanted):
        annotations = live["metadata"]["annotations"].items()
        if wanted["spec"].items() <= live["spec"].items() and wanted["metadata"]["annotations"].items() <= annotations:
            return live
        wanted["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
        code, answer = kube.call("PUT", path + options, wanted)
        assert code in (200, 404, 409), answer.get("message")
    wanted["metadata"].pop("resourceVersion", None)
    return kube.must("POST", path.rpartition("/")[0] + options, wanted)


def play(kube: Kube, manifests: Iterable[dict]) -> None:
    """Makes healthy each of these that is in the cluster, and what it generates. It writes only what is out of date."""
    present = list(filter(None, map(kube.get, manifests)))
    for live in present + [made for each in present if (made := make_generated(kube, each))]:
        status = healthy_status(live)
        if status is None or all(live.get("status", {}).get(key) == value for key, value in status.items()):
            continue
        if "syncedResourceVersion" in status:
            status["refreshTime"] = now()
        kube.patch(live, {"status": status}, "/status")
