"""Synthetic Monitoring."""

from .server import Call, Grant, Refusal, Routes

routes = Routes()
PROBES = {"Frankfurt": 1, "London": 2}


def on(method: str, path: str):
    return routes.on(method, "/api/v1" + path, "synthetic")


@routes.on("POST", "/api/v1/register/install", "metrics:write")
def install(call: Call):
    if call.stack is not call.cloud.stack(call.body["stackId"]):
        raise Refusal(403, "the token is another stack's")
    return {"accessToken": call.cloud.mint(Grant(["synthetic"], call.stack)), "tenantInfo": {"id": 7}}


@on("POST", "/token/validate")
def validate_token(_: Call):
    return {"msg": "valid", "isValid": True}


def checked(call: Call) -> dict:
    if not call.body["probes"] or not set(call.body["probes"]) <= set(PROBES.values()):
        raise Refusal(400, "invalid probes")
    return call.body | {"tenantId": 7}


@on("POST", "/check/add")
def add_check(call: Call):
    check = checked(call) | {"id": call.cloud.new_id()}
    return call.table("checks").add(check["id"], check, unique="job")


@on("POST", "/check/update")
def update_check(call: Call):
    check = get_check(call, str(call.body["id"]))
    check.update(checked(call))
    return check


@on("GET", "/check/{}")
def get_check(call: Call, check: str):
    return call.table("checks")[check]


@on("DELETE", "/check/delete/{}")
def delete_check(call: Call, check: str):
    call.table("check alerts").pop(check, None)
    return {"msg": "deleted", "checkId": call.table("checks").remove(check)["id"]}


@on("GET", "/check/{}/alerts")
def alerts(call: Call, check: str):
    get_check(call, check)
    return {"alerts": call.table("check alerts").get(check, [])}


@on("PUT", "/check/{}/alerts")
def set_alerts(call: Call, check: str):
    get_check(call, check)
    call.table("check alerts")[check] = call.body["alerts"] or []
    return 202, alerts(call, check)
