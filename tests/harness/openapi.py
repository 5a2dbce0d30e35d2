"""Holds a daemon's replies against the OpenAPI file."""

import http.client
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import jsonschema
import yaml

from .cli import Daemon
from .support import ROOT

FILE = ROOT / "web/api/description/openapi.yaml"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def closed(node):
    """The published schemas allow new keys, for the sake of clients. Here an undocumented key is an error."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    return ({"additionalProperties": False} if node.get("type") == "object" else {}) | {
        key: closed(value) for key, value in node.items()
    }


class Contract:
    def __init__(self) -> None:
        self.document = closed(yaml.safe_load(FILE.read_text()))

    def resolve(self, node: dict) -> dict:
        if "$ref" not in node:
            return node
        _, section, group, name = node["$ref"].split("/")
        return self.document[section][group][name]

    def operation(self, route: str) -> tuple[str, dict]:
        [(method, operation)] = self.document["paths"][route].items()
        return method.upper(), operation

    def parameters(self, route: str, place: str = "query") -> dict[str, dict]:
        described = map(self.resolve, self.operation(route)[1].get("parameters", []))
        return {each["name"]: self.resolve(each["schema"]) for each in described if each["in"] == place}

    def validate(self, schema: dict, value: object) -> None:
        jsonschema.Draft202012Validator(schema | {"components": self.document["components"]}).validate(value)

    def call(self, daemon: Daemon, route: str, headers: Mapping[str, str] | None = None, **arguments: object) -> Reply:
        """Fails unless the reply is one that the route describes under its own status."""
        method, operation = self.operation(route)
        path = re.sub(r"\{(\w+)}", lambda name: quote(str(arguments.pop(name[1])), safe=""), route)
        connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=30)
        try:
            connection.request(method, f"{path}?{urlencode(arguments)}", headers=dict(headers or {}))
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

        assert str(reply.status) in operation["responses"], (route, reply)
        described = self.resolve(operation["responses"][str(reply.status)])
        for name in described.get("headers", {}):
            assert reply.headers[name], f"{route} sent no {name}"
        if "content" not in described:
            assert reply.body == b""
        elif schema := described["content"][reply.headers.get_content_type()].get("schema"):
            self.validate(schema, reply.json)
        return reply
