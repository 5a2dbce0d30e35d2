"""The HTTP API of one stack: teams, roles, access lists, single sign-on, folders and dashboards."""

import re

from .server import Call, Refusal, Routes

routes = Routes()
USERS = [{"userId": number, "email": f"user{number}@example.org", "login": f"user{number}"} for number in (1, 2, 3)]
SSO_PROVIDERS = ("github", "gitlab", "google", "azuread", "okta", "generic_oauth", "saml")
ROLES = "/api/access-control/roles"
DONE = {"message": "done"}


def on(method: str, path: str):
    return routes.on(method, path, "admin")


@routes.on("GET", "(?:|/login|/api/health)", None)
def health(_: Call):
    return {"database": "ok", "version": "12.3.0"}


@on("GET", "/api/org/users")
def users(_: Call):
    return USERS


@on("GET", "/api/org/preferences")
def preferences(call: Call):
    return call.table("preferences")


@on("PUT", "/api/org/preferences")
def set_preferences(call: Call):
    call.table("preferences").clear()
    call.table("preferences").update(call.body)
    return DONE


@on("POST", "/api/teams")
def create_team(call: Call):
    team = call.body | {"id": call.cloud.new_id(), "orgId": 1, "members": [], "groups": [], "preferences": {}}
    team["uid"] = f"team{team['id']}"
    return {"teamId": call.table("teams").add(team["id"], team, unique="name")["id"], "uid": team["uid"]}


@on("GET", "/api/teams/{}")
def get_team(call: Call, team: str):
    return call.table("teams")[team.removeprefix("team")]  # by its ID or its UID


@on("PUT", "/api/teams/{}")
def update_team(call: Call, team: str):
    get_team(call, team).update(call.body)
    return DONE


@on("DELETE", "/api/teams/{}")
def delete_team(call: Call, team: str):
    call.table("teams").remove(team)
    return DONE


@on("GET", "/api/teams/{}/members")
def members(call: Call, team: str):
    return [user for user in USERS if user["userId"] in get_team(call, team)["members"]]


@on("POST", "/api/teams/{}/members")
def add_member(call: Call, team: str):
    get_team(call, team)["members"].append(call.body["userId"])
    return DONE


@on("DELETE", "/api/teams/{}/members/{}")
def remove_member(call: Call, team: str, user: str):
    get_team(call, team)["members"].remove(int(user))
    return DONE


@on("GET", "/api/teams/{}/groups")
def groups(call: Call, team: str):
    return [{"groupId": group, "teamId": int(team)} for group in get_team(call, team)["groups"]]


@on("POST", "/api/teams/{}/groups")
def add_group(call: Call, team: str):
    get_team(call, team)["groups"].append(call.body["groupId"])
    return DONE


@on("GET", "/api/teams/{}/preferences")
def team_preferences(call: Call, team: str):
    return get_team(call, team)["preferences"]


@on("PUT", "/api/teams/{}/preferences")
def set_team_preferences(call: Call, team: str):
    get_team(call, team)["preferences"] = call.body
    return DONE


@on("POST", ROLES)
def create_role(call: Call):
    return 201, call.table("roles").add(call.body["uid"], call.body | {"version": 1}, unique="name")


@on("GET", ROLES + "/{}")
def get_role(call: Call, uid: str):
    return {"uid": uid, "name": uid} if uid.startswith("fixed_") else call.table("roles")[uid]


@on("PUT", ROLES + "/{}")
def update_role(call: Call, uid: str):
    call.table("roles")[uid] = call.body | {"uid": uid, "version": get_role(call, uid)["version"] + 1}
    return get_role(call, uid)


@on("DELETE", ROLES + "/{}")
def delete_role(call: Call, uid: str):
    if call.table("assignments").get(uid, {}).get("teams") and call.query.get("force") != "true":
        raise Refusal(400, "the role is assigned")
    call.table("roles").remove(uid)
    return DONE


@on("GET", "/api/access-control/folders/{}")
def access_list(call: Call, uid: str):
    get_folder(call, uid)
    return [entry | {"isManaged": True} for entry in call.table(f"access to {uid}").values()]


@on("POST", "/api/access-control/folders/{}")
def set_access(call: Call, uid: str):
    return change_access(call.table(f"access to {uid}"), call)


def change_access(entries: dict, call: Call):
    """An entry without a permission takes its holder off the list."""
    for entry in call.body["permissions"] or []:
        holder = next(str(entry[key]) for key in ("teamId", "userId", "builtInRole") if entry.get(key))
        entries[holder] = entry
        if not entry.get("permission"):
            del entries[holder]
    return DONE


@on("GET", ROLES + "/{}/assignments")
def assignments(call: Call, uid: str):
    get_role(call, uid)
    return call.table("assignments").get(uid, {}) | {"role_uid": uid}


@on("PUT", ROLES + "/{}/assignments")
def assign(call: Call, uid: str):
    for team in call.body.get("teams") or []:
        get_team(call, str(team))
    call.table("assignments")[uid] = call.body
    return assignments(call, uid)


@on("GET", "/api/v1/sso-settings/{}")
def sso(call: Call, provider: str):
    """Every provider has settings, whether or not anyone has written them."""
    if provider not in SSO_PROVIDERS:
        raise Refusal(404, "no such provider")
    written = call.table("sso").get(provider)
    return {
        "provider": provider,
        "settings": written or {"enabled": False},
        "source": "database" if written else "system",
    }


@on("PUT", "/api/v1/sso-settings/{}")
def set_sso(call: Call, provider: str):
    settings = {
        re.sub("_(.)", lambda found: found[1].upper(), name): value for name, value in call.body["settings"].items()
    }
    call.table("sso")[provider] = settings | {"clientSecret": "*********"}
    return 204, None


@on("POST", "/api/folders")
def create_folder(call: Call):
    return call.table("folders").add(call.body["uid"], call.body | {"id": call.cloud.new_id(), "orgId": 1})


@on("GET", "/api/folders/{}")
def get_folder(call: Call, uid: str):
    return call.table("folders")[uid]


@on("POST", "/api/dashboards/db")
def save_dashboard(call: Call):
    uid, folder = call.body["dashboard"]["uid"], get_folder(call, call.body["folderUid"])
    if uid in call.table("dashboards") and not call.body.get("overwrite"):
        raise Refusal(412, "that name is taken")
    model = call.body["dashboard"] | {"id": call.cloud.new_id(), "version": 1}
    call.table("dashboards")[uid] = {"dashboard": model, "meta": {"folderUid": folder["uid"], "url": f"/d/{uid}"}}
    return {"id": model["id"], "uid": uid, "status": "success", "version": 1}


@on("GET", "/api/dashboards/uid/{}")
def get_dashboard(call: Call, uid: str):
    return call.table("dashboards")[uid]
