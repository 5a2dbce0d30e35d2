"""The real k6 reads the generated scripts back. `k6 inspect` runs no iteration, so nothing is sent."""

import json
import subprocess

import pytest
from harness import fleet, program
from harness.review import write

AWKWARD = ['a"b', "a'b", "a\\", "\\u0041", "`a`", "${x}", "__proto__", '"});throw/**/1;//', "</script>", "日本😀"]
SEPARATORS = ["a\u2028b", "a\u2029b", "a b"]
PLAIN_URL = "https://service.invalid/health"


def scripts_of(stackvend, *tests: dict) -> list[str]:
    zones = sorted({zone for test in tests for zone in test["loadZones"]})
    named = [{"name": f"t{number}", **test} for number, test in enumerate(tests)]
    caps = fleet.K6_LIMITS | {"vuMaxPerTest": 1000000, "durationMaxPerTest": 31536000, "allowedLoadZones": zones}
    files = fleet.policy(k6LimitProfiles=[caps]) | fleet.stack("shop", "team")
    write(stackvend.scratch / "tree", files | fleet.k6_project("shop", "team", *named, zones=zones))
    children = stackvend.json("render", "tree", "--assume-ready", "-o", "json")
    wanted = [child["spec"]["forProvider"] for child in children if child["kind"] == "LoadTest"]
    scripts = {each["name"]: each["script"] for each in wanted}
    return [scripts[test["name"]] for test in named]


def load_test(url: str = PLAIN_URL, vus: int = 1, seconds: int = 60, zones=()) -> dict:
    return {"workload": {"httpGet": {"url": url}}, "vus": vus, "durationSeconds": seconds, "loadZones": list(zones)}


def inspect(folder, script: str) -> dict:
    (folder / "script.js").write_text(script, encoding="utf-8")
    env = {"HOME": str(folder), "K6_NO_USAGE_REPORT": "true", "K6_AUTO_EXTENSION_RESOLUTION": "false"}
    command = [program("k6"), "inspect", "script.js"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def split_of(options: dict) -> dict[str, int]:
    distribution = options["cloud"]["distribution"]
    assert all(entry["loadZone"] == zone for zone, entry in distribution.items())
    return {zone: entry["percent"] for zone, entry in distribution.items()}


def urls_asked_for(folder, script: str) -> list[str]:
    """Runs one iteration as the script loads, with a recorder in the place of k6/http."""
    assert script.count('"k6/http"') == 1
    (folder / "recorder.js").write_text("export default { urls: [], get(url) { this.urls.push(url); } };")
    (folder / "subject.js").write_text(script.replace('"k6/http"', '"./recorder.js"'), encoding="utf-8")
    driver = """
        import recorder from "./recorder.js";
        import iteration from "./subject.js";
        iteration();
        export const options = { ext: { urls: recorder.urls } };
        export default function () {}
    """
    return inspect(folder, driver)["ext"]["urls"]


@pytest.mark.parametrize(
    ("vus", "seconds", "duration"), [(1, 1, "1s"), (10, 600, "10m0s"), (1000000, 31536000, "8760h0m0s")]
)
def test_users_and_duration_are_as_declared(stackvend, tmp_path, vus, seconds, duration):
    options = inspect(tmp_path, *scripts_of(stackvend, load_test(vus=vus, seconds=seconds)))
    assert list(options["scenarios"]) == ["default"]
    declared = {"executor": "constant-vus", "vus": vus, "duration": duration, "gracefulStop": "0s"}
    assert {key: options["scenarios"]["default"][key] for key in declared} == declared
    assert not options.get("cloud")


@pytest.mark.parametrize("percents", [[100], [34, 33, 33], [15, 15, 14, 14, 14, 14, 14], [1] * 100], ids=len)
def test_zones_share_the_load_in_sorted_order(stackvend, tmp_path, percents):
    zones = [f"zone-{number:03}" for number in range(len(percents))]
    forwards, backwards = scripts_of(stackvend, load_test(zones=zones), load_test(zones=zones[::-1]))
    assert forwards == backwards
    assert split_of(inspect(tmp_path, backwards)) == dict(zip(zones, percents, strict=True))


def test_awkward_zones_read_back_unchanged(stackvend, tmp_path):
    zones = AWKWARD + SEPARATORS
    options = inspect(tmp_path, *scripts_of(stackvend, load_test(vus=3, zones=zones)))
    assert split_of(options) == dict(zip(sorted(zones, key=str.encode), [8] * 9 + [7] * 4, strict=True))
    assert options["scenarios"]["default"]["vus"] == 3


def test_awkward_urls_are_asked_for_unchanged(stackvend, tmp_path):
    urls = [f"{PLAIN_URL}?q={text}" for text in [*AWKWARD, "a\u2028b"]]
    for url, script in zip(urls, scripts_of(stackvend, *(load_test(url, vus=2) for url in urls)), strict=True):
        scenario = inspect(tmp_path, script)["scenarios"]["default"]
        assert (scenario["vus"], scenario["duration"]) == (2, "1m0s")
        assert urls_asked_for(tmp_path, script) == [url]
