"""What the real provider makes of an object that is not there. upjet creates one only once a read says so."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import pytest
from harness import ROOT, Cli, read_files
from harness.bridge.arguments import arguments, is_managed, parameters, resource_of, type_of
from harness.bridge.plugin import ProviderError, provider_schema
from harness.review import write

# The answers that are not 404: lists, which are empty, and what every stack has.
ANSWERS = {
    "/api/instances/1": {"id": 1, "regionSlug": "us", "createdAt": "2026-01-01T00:00:00Z"},
    "/api/v1/app": [],
    "/config/alerts": {"alertConfigs": []},
    "/config/disabled-alerts": {"disabledAlertConfigs": []},
    "/stack/status": {"enabled": False},
}


class Empty(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        found = [answer for ending, answer in ANSWERS.items() if self.path.endswith(ending)]
        body = json.dumps(found[0] if found else {"message": "not found"}).encode()
        self.send_response(200 if found else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_) -> None:
        pass


@pytest.fixture(scope="module")
def catalog(tmp_path_factory) -> dict[str, dict]:
    scratch = tmp_path_factory.mktemp("catalog")
    files = read_files(ROOT / "examples/platform", "platform/") | read_files(ROOT / "examples/catalog", "enabled/")
    tree = write(scratch / "tree", {path: data.decode() for path, data in files.items()})
    children = Cli(scratch).json("render", tree, "--assume-ready", "-o", "json")
    return {type_of(each): each for each in children if is_managed(each)}


@pytest.fixture
def read(plugin, catalog):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Empty)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    settings = {"url": url, "auth": "token", "stack_id": 1, "cloud_api_url": url, "cloud_access_policy_token": "token"}
    for api in ("cloud_provider", "connections_api", "frontend_o11y_api"):
        settings |= {f"{api}_url": url, f"{api}_access_token": "token"}
    plugin.configure(settings)
    plugin.patience = 4

    def read_missing(type_: str, id_: object) -> dict | None:
        resource = resource_of(catalog[type_])
        config = arguments(plugin.schemas[resource], parameters(catalog[type_]["spec"]), lambda *_: "secret")
        return plugin.read(resource, config | {"id": id_})

    with contextlib.closing(server.socket):
        yield read_missing
        server.shutdown()


@pytest.mark.parametrize(
    "job",
    [
        "connections/MetricsEndpointScrapeJob",
        "cloudprovider/AwsCloudwatchScrapeJob",
        "cloudprovider/AwsResourceMetadataScrapeJob",
    ],
)
@pytest.mark.parametrize("id_", ["1:job", None])
def test_a_missing_scrape_job_is_an_error_with_or_without_an_external_name(read, job, id_):
    with pytest.raises(ProviderError, match=r"(?i)failed to get"):
        read(job, id_)


@pytest.mark.parametrize("entry", ["CustomModelRules", "NotificationAlertsConfig", "SuppressedAssertionsConfig"])
def test_the_read_of_a_missing_asserts_entry_goes_on_retrying(read, entry):
    with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
        read(f"asserts/{entry}", "missing")


def test_asserts_that_is_switched_off_reads_as_there(read):
    assert read("asserts/Stack", "1")["enabled"] is False


def test_a_missing_app_reads_as_there_and_has_no_id(read, plugin):
    assert plugin.schemas["grafana_frontend_o11y_app"]["attributes"]["id"]["type"] == "number"
    assert read("frontendobservability/App", None)["id"] is None


def test_a_missing_forecast_reads_as_gone(read):
    assert read("ml/Job", "missing") is None


@pytest.mark.parametrize(
    ("source", "list_"), [("library_panels", "panels"), ("fleet_management_collectors", "collectors")]
)
def test_what_a_lookup_takes_for_strings_is_objects(source, list_):
    assert (
        provider_schema()["data_source_schemas"][f"grafana_{source}"]["block"]["attributes"][list_]["type"][1][0]
        == "object"
    )


def test_cloud_accounts_do_not_fall_back_on_the_organizations_token(plugin, catalog):
    plugin.configure({"cloud_access_policy_token": "token", "cloud_api_url": "http://127.0.0.1:9"})
    for type_, needed in (
        ("cloudprovider/AwsAccount", "cloud_provider_access_token"),
        ("connections/MetricsEndpointScrapeJob", "connections_api_access_token"),
    ):
        resource = resource_of(catalog[type_])
        with pytest.raises(ProviderError, match=needed):
            plugin.read(
                resource, arguments(plugin.schemas[resource], parameters(catalog[type_]["spec"]), lambda *_: "secret")
            )
