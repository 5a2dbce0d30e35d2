"""The Grafana Cloud API: stacks, their service accounts, and access policies."""

import re
import uuid
from datetime import UTC, datetime, timedelta

from .server import Call, Grant, Refusal, Routes, Stack, stamp

routes = Routes()
INSTANCE, ACCOUNTS = "/api/instances/{}", "/api/instances/{}/api/serviceaccounts"


def on(method: str, path: str):
    return routes.on(method, path, "organization")


@on("POST", "/api/v1/stacks")
def create_stack(call: Call):
    body, number = call.body, call.cloud.new_id()
    if not re.fullmatch("[a-z][a-z0-9]{1,28}", body["slug"]):
        raise Refusal(400, "invalid slug")
    if any(each.record["slug"] == body["slug"] for each in call.cloud.stacks.values()):
        raise Refusal(409, "that slug is taken")
    record = body | {
        "id": number,
        "orgId": 1,
        "orgSlug": "acme",
        "regionSlug": body["region"],
        "status": "active",
        "url": f"{call.cloud.url}/stacks/{body['slug']}",
        "hmInstancePromId": call.cloud.new_id(),
        "hmInstancePromUrl": "https://prometheus.grafana.invalid",
        "hlInstanceId": call.cloud.new_id(),
        "hlInstanceUrl": "https://logs.grafana.invalid",
        "htInstanceId": call.cloud.new_id(),
        "htInstanceUrl": "https://traces.grafana.invalid",
    }
    return call.cloud.stacks.add(number, Stack(record)).record


@on("POST", "/api/v1/stacks/{}")
def update_stack(call: Call, stack: str):
    record = call.cloud.stack(stack).record
    record |= {key: value for key, value in call.body.items() if key != "url"}
    return record


@on("DELETE", "/api/v1/stacks/{}")
def delete_stack(call: Call, stack: str):
    record = call.cloud.stack(stack).record
    if record.get("deleteProtection", True):
        raise Refusal(409, "the stack has delete protection")
    return call.cloud.stacks.remove(str(record["id"])).record


@on("GET", "/api/v1/stacks/{}/readiness")
def readiness(call: Call, stack: str):
    return {"ready": call.cloud.stack(stack).record["status"] == "active"}


@on("GET", INSTANCE)
def get_stack(call: Call, stack: str):
    return call.cloud.stack(stack).record


@on("GET", INSTANCE + "/connections")
def connections(call: Call, stack: str):
    return {
        "otlpHttpUrl": "https://otlp.grafana.invalid",
        "privateConnectivityInfo": {"tenants": []},
        "appPlatform": {"url": call.cloud.stack(stack).record["url"]},
    }


@on("POST", ACCOUNTS)
def create_account(call: Call, stack: str):
    account = call.body | {"id": call.cloud.new_id(), "orgId": 1}
    return 201, call.cloud.stack(stack).tables["accounts"].add(account["id"], account, unique="name")


@on("GET", ACCOUNTS + "/{}")
def get_account(call: Call, stack: str, account: str):
    return call.cloud.stack(stack).tables["accounts"][account]


@on("DELETE", ACCOUNTS + "/{}")
def delete_account(call: Call, stack: str, account: str):
    call.cloud.stack(stack).tables[f"tokens of {account}"].clear()
    return call.cloud.stack(stack).tables["accounts"].remove(account)


@on("POST", ACCOUNTS + "/{}/tokens")
def create_account_token(call: Call, slug: str, account: str):
    get_account(call, slug, account)
    stack, expires = call.cloud.stack(slug), datetime.now(UTC) + timedelta(seconds=call.body["secondsToLive"])
    tokens = stack.tables[f"tokens of {account}"]
    token = {
        "id": call.cloud.new_id(),
        "name": call.body["name"],
        "expiration": expires.strftime("%FT%TZ"),
        "hasExpired": False,
    }
    tokens.add(token["id"], token, unique="name")
    return token | {"key": call.cloud.mint(Grant(["admin"], stack, tokens, str(token["id"]), expires))}


@on("GET", ACCOUNTS + "/{}/tokens")
def account_tokens(call: Call, stack: str, account: str):
    get_account(call, stack, account)
    return list(call.cloud.stack(stack).tables[f"tokens of {account}"].values())


@on("DELETE", ACCOUNTS + "/{}/tokens/{}")
def delete_account_token(call: Call, stack: str, account: str, token: str):
    return call.cloud.stack(stack).tables[f"tokens of {account}"].remove(token)


@on("POST", "/api/v1/accesspolicies")
def create_policy(call: Call):
    call.cloud.stack(call.body["realms"][0]["identifier"])
    policy = call.body | {"id": str(uuid.uuid4()), "createdAt": stamp(), "region": call.query["region"]}
    return call.cloud.policies.add(policy["id"], policy, unique="name")


@on("GET", "/api/v1/accesspolicies/{}")
def get_policy(call: Call, policy: str):
    if call.cloud.policies[policy]["region"] != call.query["region"]:
        raise Refusal(404, "not in this region")
    return call.cloud.policies[policy]


@on("POST", "/api/v1/accesspolicies/{}")
def update_policy(call: Call, policy: str):
    get_policy(call, policy).update(call.body)
    return get_policy(call, policy)


@on("DELETE", "/api/v1/accesspolicies/{}")
def delete_policy(call: Call, policy: str):
    call.cloud.policies.remove(policy)
    for token in [key for key, each in call.cloud.policy_tokens.items() if each["accessPolicyId"] == policy]:
        call.cloud.policy_tokens.remove(token)
    return 204, None


@on("POST", "/api/v1/tokens")
def create_policy_token(call: Call):
    policy, tokens = get_policy(call, call.body["accessPolicyId"]), call.cloud.policy_tokens
    token = call.body | {"id": str(uuid.uuid4()), "createdAt": stamp()}
    tokens.add(token["id"], token, unique="name")
    stack, expires = call.cloud.stack(policy["realms"][0]["identifier"]), datetime.fromisoformat(token["expiresAt"])
    return token | {"token": call.cloud.mint(Grant(policy["scopes"], stack, tokens, token["id"], expires))}


@on("GET", "/api/v1/tokens/{}")
def get_policy_token(call: Call, token: str):
    return call.cloud.policy_tokens[token]


@on("POST", "/api/v1/tokens/{}")
def update_policy_token(call: Call, token: str):
    call.cloud.policy_tokens[token]["displayName"] = call.body["displayName"]
    return call.cloud.policy_tokens[token]


@on("DELETE", "/api/v1/tokens/{}")
def delete_policy_token(call: Call, token: str):
    call.cloud.policy_tokens.remove(token)
    return 204, None
