"""Grafana Cloud k6."""

import email

from .server import Call, Grant, Refusal, Routes, stamp

routes = Routes()
PRIVATE_ZONES = {1: "private-a", 2: "private-b"}
LIMITS = ("vuh_max_per_month", "vu_max_per_test", "vu_browser_max_per_test", "duration_max_per_test")


def on(method: str, path: str):
    return routes.on(method, "/cloud/v6" + path, "k6")


def new(call: Call, **fields: object) -> dict:
    return {"id": call.cloud.new_id(), "created": stamp(), "updated": stamp()} | fields


def zones(numbers) -> dict:
    fields = {"public": False, "available": True, "custom_load_runner_image": None}
    return {
        "value": [
            {"id": each, "name": PRIVATE_ZONES[each], "k6_load_zone_id": PRIVATE_ZONES[each]} | fields
            for each in numbers
        ]
    }


@routes.on("PUT", "/v3/account/grafana-app/start", None)
def install(call: Call):
    stack = call.cloud.stack(call.headers["X-Stack-Id"])
    call.cloud.check(call.headers["X-Grafana-Service-Token"], "admin", stack)
    return {"v3_grafana_token": call.cloud.mint(Grant(["k6"], stack)), "organization_id": str(call.cloud.new_id())}


@on("GET", "/projects")
def projects(call: Call):
    return {"value": list(call.table("k6 projects").values())}


@on("POST", "/projects")
def create_project(call: Call):
    project = new(call, name=call.body["name"], is_default=False, grafana_folder_uid="k6")
    call.table("k6 projects").add(project["id"], project, unique="name")
    call.table("k6 limits")[str(project["id"])] = dict.fromkeys(LIMITS) | {"project_id": project["id"]}
    call.table("k6 zones")[str(project["id"])] = []
    return 201, project


@on("GET", "/projects/{}")
def get_project(call: Call, project: str):
    return call.table("k6 projects")[project]


@on("GET", "/projects/{}/limits")
def limits(call: Call, project: str):
    return call.table("k6 limits")[project]


@on("PATCH", "/projects/{}/limits")
def set_limits(call: Call, project: str):
    limits(call, project).update(call.body)
    return 204, None


@on("GET", "/load_zones")
def all_zones(call: Call):
    return zones(number for number, name in PRIVATE_ZONES.items() if name == call.query.get("k6_load_zone_id", name))


@on("GET", "/projects/{}/allowed_load_zones")
def allowed_zones(call: Call, project: str):
    return zones(call.table("k6 zones")[project])


@on("PUT", "/projects/{}/allowed_load_zones")
def allow_zones(call: Call, project: str):
    call.table("k6 zones")[project] = [each["id"] for each in call.body["value"] or []]
    return allowed_zones(call, project)


@on("POST", "/projects/{}/load_tests")
def create_test(call: Call, project: str):
    form = email.message_from_bytes(f"Content-Type: {call.headers['Content-Type']}\n\n".encode() + call.raw)
    parts = {
        part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
        for part in form.get_payload()
    }
    test = new(
        call, project_id=get_project(call, project)["id"], name=parts["name"].decode(), baseline_test_run_id=None
    )
    call.table("k6 tests").add(test["id"], test, unique="name")
    call.table("k6 scripts")[str(test["id"])] = parts["script"]
    return 201, test


@on("GET", "/load_tests/{}")
def get_test(call: Call, test: str):
    return call.table("k6 tests")[test]


@on("DELETE", "/load_tests/{}")
def delete_test(call: Call, test: str):
    call.table("k6 tests").remove(test)
    call.table("k6 schedules").pop(test, None)
    return 204, None


@on("GET", "/load_tests/{}/script")
def script(call: Call, test: str):
    return call.table("k6 scripts")[test]


@on("POST", "/load_tests/{}/schedule")
def set_schedule(call: Call, test: str):
    """A test has one schedule, which a second one overwrites."""
    fixed = {"load_test_id": get_test(call, test)["id"], "deactivated": False, "next_run": None, "created_by": None}
    schedule = {"id": call.cloud.new_id(), "cron": None, "recurrence_rule": None} | call.body | fixed
    call.table("k6 schedules")[test] = schedule
    return 201, schedule


@on("GET", "/load_tests/{}/schedule")
def get_schedule(call: Call, test: str):
    return call.table("k6 schedules")[test]


@on("DELETE", "/schedules/{}")
def delete_schedule(call: Call, schedule: str):
    for test, each in call.table("k6 schedules").items():
        if str(each["id"]) == schedule:
            call.table("k6 schedules").remove(test)
            return 204, None
    raise Refusal(404, "no such schedule")
