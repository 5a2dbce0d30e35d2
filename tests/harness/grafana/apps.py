"""Datasources, and the app platform, which serves connections, repositories and secure values as Kubernetes would."""

from .server import Call, Refusal, Routes, stamp

routes = Routes()
OBJECTS = "/apis/[^/]+/[^/]+/namespaces/[^/]+/{}"


def on(method: str, path: str):
    return routes.on(method, path, "admin")


def stored(call: Call) -> dict:
    """What is secret is taken, and never shown again."""
    body = call.body
    body["metadata"] |= {"uid": str(call.cloud.new_id()), "resourceVersion": "1", "creationTimestamp": stamp()}
    body["spec"].pop("value", None)
    return body | {"secure": {key: {"name": key} for key in body.get("secure") or {}}}


@on("POST", OBJECTS)
def create_object(call: Call, plural: str):
    return 201, call.table(plural).add(call.body["metadata"]["name"], stored(call))


@on("GET", OBJECTS + "/{}")
def get_object(call: Call, plural: str, name: str):
    if name not in call.table(plural):
        return 404, {"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "NotFound", "code": 404}
    return call.table(plural)[name]


@on("PUT", OBJECTS + "/{}")
def replace_object(call: Call, plural: str, name: str):
    call.table(plural)[name].update(stored(call) | {"metadata": call.table(plural)[name]["metadata"]})
    return call.table(plural)[name]


def shown(call: Call) -> dict:
    return {key: value for key, value in call.body.items() if key != "secureJsonData"}


@on("POST", "/api/datasources")
def create_datasource(call: Call):
    if not call.body.get("uid"):
        raise Refusal(400, "the stand-in chooses no UID")
    source = shown(call) | {"id": call.cloud.new_id(), "orgId": 1}
    return {"id": source["id"], "datasource": call.table("datasources").add(source["uid"], source, unique="name")}


@on("GET", "/api/datasources/uid/{}")
def get_datasource(call: Call, uid: str):
    return call.table("datasources")[uid]


@on("PUT", "/api/datasources/uid/{}")
def update_datasource(call: Call, uid: str):
    get_datasource(call, uid).update(shown(call))
    return {"datasource": get_datasource(call, uid)}
