"""The real Terraform provider: under OpenTofu, and over the plugin protocol as upjet calls it, a resource at a time."""

import functools
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

from ..support import free_port, program

grpc, msgpack = pytest.importorskip("grpc"), pytest.importorskip("msgpack")

UNKNOWN = "(known after apply)"


class ProviderError(Exception):
    pass


def plugin_path() -> Path:
    found = sorted(Path(program("tofu")).parents[1].glob("plugins/**/terraform-provider-grafana_v*"))
    return found[-1] if found else pytest.skip("terraform-provider-grafana is not installed beside tofu")


def offline() -> dict[str, str]:
    """Whatever is not for loopback goes to a port on which nobody listens."""
    nowhere = f"http://127.0.0.1:{free_port()}"
    return {"PATH": os.environ["PATH"], "HTTP_PROXY": nowhere, "HTTPS_PROXY": nowhere, "CHECKPOINT_DISABLE": "1"}


def tofu(folder: Path, configuration: dict, *arguments: str) -> subprocess.CompletedProcess[str]:
    required = {"terraform": {"required_providers": {"grafana": {"source": "grafana/grafana"}}}}
    (folder / "main.tf.json").write_text(json.dumps(required | configuration, indent=1))
    overrides = f'dev_overrides {{ "grafana/grafana" = "{plugin_path().parent}" }}'
    (folder / "tofurc").write_text(f"provider_installation {{ {overrides} }}")
    env = offline() | {"TF_CLI_CONFIG_FILE": str(folder / "tofurc"), "HOME": str(folder)}
    return subprocess.run(
        [program("tofu"), *arguments], cwd=folder, env=env, capture_output=True, text=True, check=False
    )


def encode(fields: dict[int, bytes | str]) -> bytes:
    """Protocol Buffers, as far as these messages need it: every field has a length."""
    message = bytearray()
    for number, value in fields.items():
        data = value.encode() if isinstance(value, str) else value
        message.append(number << 3 | 2)
        length = len(data)
        while length > 127:
            message.append(length & 127 | 128)
            length >>= 7
        message += bytes([length]) + data
    return bytes(message)


def decode(message: bytes) -> dict[int, list]:
    fields, at = defaultdict(list), 0

    def varint() -> int:
        nonlocal at
        value = shift = 0
        while True:
            byte, at = message[at], at + 1
            value, shift = value | (byte & 127) << shift, shift + 7
            if byte < 128:
                return value

    while at < len(message):
        key, value = varint(), varint()
        if key & 7 == 2:
            value, at = message[at : at + value], at + value
        fields[key >> 3].append(value)
    return fields


def packed(value: object) -> bytes:
    return encode({1: msgpack.packb(value)})


def unpacked(dynamic_value: bytes):
    return msgpack.unpackb(decode(dynamic_value)[1][0], ext_hook=lambda *_: UNKNOWN)


def proposed(block: dict, prior: dict | None, config: dict | None) -> dict | None:
    """The configuration, with what the provider computed where it is silent."""
    if not prior or config is None:
        return config
    result = dict(config)
    for name, attribute in block.get("attributes", {}).items():
        if attribute.get("computed") and config.get(name) is None:
            result[name] = prior.get(name)
    for name, nested in block.get("block_types", {}).items():
        if nested["nesting_mode"] == "single":
            result[name] = proposed(nested["block"], prior.get(name), config.get(name))
        elif len(prior.get(name) or []) == len(config[name]) == 1:
            result[name] = [proposed(nested["block"], prior[name][0], config[name][0])]
    return result


@dataclass
class Plan:
    resource: str
    prior: dict | None
    config: dict | None
    planned: bytes
    private: bytes
    replaced_by: list[str]
    is_sdk: bool  # or else the resource is written with the plugin framework

    def changes(self) -> dict:
        """Each value before and after that upjet counts as a change. For the framework, no planned null does."""
        return {
            name: (self.prior[name], value)
            for name, value in unpacked(self.planned).items()
            if value not in (self.prior[name], UNKNOWN)
            and (value or (self.prior[name] and (self.is_sdk or value not in (None, []))))
        }


@functools.cache
def provider_schema() -> dict:
    with tempfile.TemporaryDirectory() as folder:
        answer = tofu(Path(folder), {}, "providers", "schema", "-json")
    assert answer.returncode == 0, answer.stderr
    return json.loads(answer.stdout)["provider_schemas"].popitem()[1]


class Plugin:
    patience = 20  # seconds for each call

    def __init__(self) -> None:
        self._folder, schemas = tempfile.TemporaryDirectory(), provider_schema()
        self._settings = dict.fromkeys(schemas["provider"]["block"]["attributes"]) | {"retries": 0}
        self.schemas = {name: each["block"] for name, each in schemas["resource_schemas"].items()}
        self._running: dict[str, tuple[subprocess.Popen[str], grpc.Channel]] = {}

    def configure(self, settings: dict) -> None:
        """Each configuration has a process of its own, as a resource keeps the first client that it is given."""
        key = json.dumps(settings, sort_keys=True)
        if key in self._running:
            self._channel = self._running[key][1]
            return
        handshake = {
            "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
            "PLUGIN_PROTOCOL_VERSIONS": "5",
            "TMPDIR": self._folder.name,
        }
        process = subprocess.Popen(
            [plugin_path()], env=offline() | handshake, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        self._channel = grpc.insecure_channel("unix:" + process.stdout.readline().split("|")[3], options)
        self._running[key] = process, self._channel
        self._call("GetSchema", {}, diagnostics=4)
        self._call("Configure", {1: "1.11.5", 2: packed(self._settings | settings)}, diagnostics=1)

    def close(self) -> None:
        for process, channel in self._running.values():
            channel.close()
            process.kill()
            process.communicate()
        self._folder.cleanup()

    def _call(self, method: str, request: dict, diagnostics: int) -> dict[int, list]:
        answer = decode(
            self._channel.unary_unary(f"/tfplugin5.Provider/{method}")(encode(request), timeout=self.patience)
        )
        errors = [each for each in map(decode, answer[diagnostics]) if each[1] == [1]]
        if errors:
            raise ProviderError(" ".join(text.decode() for each in errors for text in each[2] + each[3]))
        return answer

    def validate(self, resource: str, config: dict) -> None:
        self._call("ValidateResourceTypeConfig", {1: resource, 2: packed(config)}, diagnostics=1)

    def read(self, resource: str, state: dict) -> dict | None:
        return unpacked(self._call("ReadResource", {1: resource, 2: packed(state)}, diagnostics=2)[1][0])

    def plan(self, resource: str, prior: dict | None, config: dict | None) -> Plan:
        wanted = proposed(self.schemas[resource], prior, config)
        request = {1: resource, 2: packed(prior), 3: packed(wanted), 4: packed(config)}
        answer = self._call("PlanResourceChange", request, diagnostics=4)
        paths = ["/".join(name.decode() for step in decode(path)[1] for name in decode(step)[1]) for path in answer[2]]
        return Plan(resource, prior, config, answer[1][0], b"".join(answer[3]), paths, answer[5] == [1])

    def apply(self, plan: Plan) -> dict | None:
        request = {1: plan.resource, 2: packed(plan.prior), 3: plan.planned, 4: packed(plan.config), 5: plan.private}
        return unpacked(self._call("ApplyResourceChange", request, diagnostics=3)[1][0])
