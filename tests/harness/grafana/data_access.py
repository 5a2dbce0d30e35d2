"""A stack's own service accounts, and who may query a datasource or manage an account."""

from . import cloud
from .server import Call, Routes
from .stack import change_access

routes = Routes()
ACCOUNTS = "/api/serviceaccounts"
DEFAULT_GRANTS = [{"builtInRole": role, "permission": "Query"} for role in ("Viewer", "Editor")]


def on(method: str, path: str):
    return routes.on(method, path, "admin")


# The Cloud API only passes these on.
for method, path, handler in [
    ("POST", "", cloud.create_account),
    ("GET", "/{}", cloud.get_account),
    ("POST", "/{}/tokens", cloud.create_account_token),
    ("GET", "/{}/tokens", cloud.account_tokens),
    ("DELETE", "/{}/tokens/{}", cloud.delete_account_token),
]:
    on(method, ACCOUNTS + path)(lambda call, *ids, handler=handler: handler(call, call.stack.record["slug"], *ids))


def grants(call: Call, sort: str, key: str) -> dict:
    call.table({"datasources": "datasources", "serviceaccounts": "accounts"}[sort])[key]
    first = {each["builtInRole"]: each for each in DEFAULT_GRANTS} if sort == "datasources" else {}
    return call.table("grants").setdefault(key, first)


@on("GET", "/api/access-control/(datasources|serviceaccounts)/{}")
def access_list(call: Call, sort: str, key: str):
    return [entry | {"isManaged": True} for entry in grants(call, sort, key).values()]


@on("POST", "/api/access-control/(datasources|serviceaccounts)/{}")
def set_access(call: Call, sort: str, key: str):
    return change_access(grants(call, sort, key), call)


@on("GET", "/api/datasources/uid/{}/lbac/teams")
def label_rules(call: Call, uid: str):
    return call.table("label rules").get(call.table("datasources")[uid]["uid"], {"rules": []})


@on("PUT", "/api/datasources/uid/{}/lbac/teams")
def set_label_rules(call: Call, uid: str):
    call.table("label rules")[call.table("datasources")[uid]["uid"]] = call.body
    return call.body
