"""One stack and its dependants, of the kinds that the stand-in for Grafana serves."""

from .. import fleet as files

SLUG, NAMESPACE = "shop", "teams"
STACK = f"GrafanaCloudStackRequest/{SLUG}"
PATH = f"/platform/grafana-cloud/stacks/acme/development/{SLUG}"
SECRET = {"clientId": "grafana", "enabled": True, "clientSecretSecretRef": {"name": "sso", "key": "secret"}}
URLS = {name: f"https://login.invalid/{name}" for name in ("authUrl", "tokenUrl", "apiUrl")}
PROFILES = [
    {"name": "company", "providerName": "generic_oauth", "oauth2Settings": SECRET | URLS},
    {"name": "github", "providerName": "github", "oauth2Settings": SECRET},
]
ALERT = {"name": "ProbeFailedExecutionsTooHigh", "threshold": 1, "period": "15m"}
ROLE = {"name": "Readers", "uid": "readers", "permissions": [{"action": "dashboards:read", "scope": "dashboards:*"}]}
PLAIN = {"baselineDashboards": {"enabled": False}}


def policy(lifetime="720h", **rotation):
    return files.policy(
        maximumTokenLifetime=lifetime,
        tokenRotation={"mode": "Managed", "overlap": "1h", **rotation},
        ssoProfiles=PROFILES,
        serviceAccountProfiles=[{"name": "ci", "role": "Viewer", "tokenLifetime": "720h", "permissions": []}],
        pdcProfiles=[{"name": "near", "region": files.REGION}],
        k6LimitProfiles=[files.K6_LIMITS | {"allowedLoadZones": ["private-a"]}],
        syntheticMonitoringBudgets=[files.CHECK_BUDGET],
    )


def stack(**fields):
    return files.stack(SLUG, NAMESPACE, **fields)


def team(name="ops", **fields):
    team = {"name": "Operations", "externalGroups": ["ops"]} | fields
    return files.claim(
        "GrafanaTeamAccess", name, SLUG, NAMESPACE, team=team, customRoles=[ROLE], fixedRoleUids=["fixed_a"]
    )


def k6(scheduled="home", zones=("private-a",), **timing):
    workload = {
        "workload": {"httpGet": {"url": "https://shop.invalid"}},
        "vus": 2,
        "durationSeconds": 60,
        "loadZones": [],
    }
    schedule = {"name": "nightly", "loadTest": scheduled, "starts": "2099-01-01T02:00:00+02:00"} | timing
    return files.k6_project(
        SLUG, NAMESPACE, *({"name": name} | workload for name in ("home", "cart")), zones=zones, schedules=[schedule]
    )


def datasource(*teams):
    source = {"uid": "metrics", "name": "Metrics", "type": "prometheus", "authMode": "basicAuth"}
    return files.claim("GrafanaDatasourceAccess", "metrics", SLUG, NAMESPACE, datasource=source, teams=teams)


def accounts(*names):
    (text,) = files.claim(
        "GrafanaServiceAccounts", SLUG, SLUG, NAMESPACE, profile="ci", accounts=[{"name": name} for name in names]
    ).values()
    return {f"enabled/{SLUG}/accounts.yaml": text}


def network():
    sources = [{"name": "Office", "type": "prometheus", "network": "office", "url": "http://office.invalid"}]
    fields = {"profile": "near", "networks": [{"name": "office"}], "token": {"expiresAfter": "168h"}}
    return files.claim("GrafanaPDC", "tunnel", SLUG, NAMESPACE, datasources=sources, **fields)


def dependants():
    checks = files.check_set(SLUG, NAMESPACE, files.http_check("home", alerts=[ALERT]))
    return team(members=["user1@example.org"]) | checks | k6(cron={"schedule": "@daily", "timezone": "UTC"})


def start(fleet, *requests):
    fleet.cluster.secrets["sso"] = {"secret": "client-secret"}
    fleet.settle({path: text for each in requests for path, text in each.items()})
    fleet.assert_ready()
