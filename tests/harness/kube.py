"""A small client for the lab's API server, and kubeconfigs."""

import http.client
import json
import re
import ssl
import time
from collections.abc import Iterator
from pathlib import Path


def write_kubeconfig(path: Path, cluster: dict, user: dict) -> Path:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "argocd"}}],
    }
    path.write_text(json.dumps(config, default=str))
    return path


def as_yaml_and_json(value: object) -> str:
    """An apply is read as YAML, which has no surrogate pairs."""
    pair = r"(?<!\\)\\ud[89ab]\w\w\\ud\w{3}"
    return re.sub(pair, lambda found: json.loads(f'"{found[0]}"'), json.dumps(value))


class Kube:
    def __init__(self, port: int, authority: Path, token: str) -> None:
        self._port, self._token = port, token
        self._tls = ssl.create_default_context(cafile=authority)
        self._tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self._plurals: dict[tuple[str, str], str] = {}

    def call(
        self, method: str, path: str, body: object = None, content_type: str = "application/json"
    ) -> tuple[int, dict]:
        connection = http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=60)
        text = body if body is None or isinstance(body, str) else as_yaml_and_json(body)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        try:
            connection.request(method, path, text and text.encode(), headers)
            response = connection.getresponse()
            answer = response.read()
            return response.status, json.loads(answer) if answer.startswith(b"{") else {"message": answer.decode()}
        finally:
            connection.close()

    def must(self, method: str, path: str, *args) -> dict:
        code, answer = self.call(method, path, *args)
        assert code < 300, f"{method} {path}: {code} {answer.get('message')}"
        return answer

    def watch(self, collection: str) -> Iterator[dict]:
        """The present objects as ADDED events, and then every change."""
        # Without a version, the watch times out whenever the cache of an idle kind is behind etcd.
        target = f"{collection}?watch=true&resourceVersion=0"
        connection = http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls)
        try:
            for _ in range(60):
                connection.request("GET", target, headers={"Authorization": f"Bearer {self._token}"})
                response = connection.getresponse()
                if response.status != 429:  # while the server fills its cache of a new kind
                    break
                response.read()
                time.sleep(int(response.getheader("Retry-After", "1")))
            assert response.status == 200, response.read()
            yield from map(json.loads, response)
        finally:
            connection.close()

    def collection(self, api_version: str, kind: str, namespace: str | None = None) -> str:
        base = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        if (api_version, kind) not in self._plurals:
            served = self.must("GET", base)["resources"]
            self._plurals |= {(api_version, r["kind"]): r["name"] for r in served if "/" not in r["name"]}
        return f"{base}{f'/namespaces/{namespace}' if namespace else ''}/{self._plurals[api_version, kind]}"

    def path(self, manifest: dict) -> str:
        metadata = manifest["metadata"]
        collection = self.collection(manifest["apiVersion"], manifest["kind"], metadata.get("namespace"))
        return f"{collection}/{metadata['name']}"

    def apply(self, manifest: dict, text: str | None = None) -> dict:
        """Server-side apply under strict validation. With `text`, the server reads those bytes instead."""
        target = f"{self.path(manifest)}?fieldManager=tests&force=true&fieldValidation=Strict"
        return self.must("PATCH", target, text or manifest, "application/apply-patch+yaml")

    def get(self, manifest: dict) -> dict | None:
        code, answer = self.call("GET", self.path(manifest))
        assert code in (200, 404), answer
        return answer if code == 200 else None

    def patch(self, manifest: dict, change: dict, subresource: str = "") -> dict:
        target = f"{self.path(manifest)}{subresource}?fieldManager=provider&fieldValidation=Strict"
        return self.must("PATCH", target, change, "application/merge-patch+json")

    def delete(self, manifest: dict) -> None:
        self.must("DELETE", self.path(manifest))
