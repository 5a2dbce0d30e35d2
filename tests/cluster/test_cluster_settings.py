"""Kubeconfigs and --observed files that cannot be used."""

import json

import pytest
import yaml
from harness import fleet, free_port
from harness.kube import write_kubeconfig

SECRET = "do-not-print-this"


@pytest.mark.parametrize(
    ("cluster", "user", "says"),
    [
        ({"server": None}, {}, "clusters[0].cluster.server is missing"),
        ({"server": "127.0.0.1:1"}, {}, "server must be a URL"),
        ({"server": f"https://me:{SECRET}@127.0.0.1:1"}, {}, "server must be a URL"),
        ({"server": "https://127.0.0.1:99999"}, {}, "server must be a URL"),
        ({"certificate-authority": "missing.crt"}, {}, "missing.crt, which cannot be read"),
        ({"tls-server-name": "other"}, {}, "tls-server-name is not supported"),
        ({}, {"token": [SECRET]}, "users[0].user.token must be a string"),
        ({}, {"username": "me", "password": SECRET}, "username is not supported"),
        ({}, {"client-certificate-data": SECRET}, "client-certificate-data is not PEM"),
        ({}, {"client-key": "kubeconfig"}, "needs both"),
        ({}, {"exec": {"apiVersion": "v1"}}, "exec.command is missing"),
    ],
)
def test_a_bad_kubeconfig_is_named_by_field(stackvend, repo, tmp_path, cluster, user, says):
    file = write_kubeconfig(tmp_path / "kubeconfig", {"server": f"https://127.0.0.1:{free_port()}"} | cluster, user)
    done = stackvend.reconcile(repo, "--kubeconfig", file, expect=2)
    assert says in done.stderr
    assert SECRET not in done.stderr


STACK = {
    "apiVersion": "cloud.grafana.m.crossplane.io/v1alpha1",
    "kind": "Stack",
    "metadata": {"name": "orders", "namespace": "team"},
    "status": {"atProvider": {"id": "4711"}},
}


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_an_observed_file_is_a_complete_view(stackvend, repo, tmp_path, dump):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    (tmp_path / "observed").write_text(dump({"apiVersion": "v1", "kind": "List", "items": [STACK]}))
    stackvend.reconcile(repo, "--observed", tmp_path / "observed")
    request = stackvend.status()["requests"][0]
    assert request["status"]["stack"]["id"] == "4711"
    assert fleet.child(request, "provider-config")["health"] == "NotApplied"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (STACK, "must hold one List"),
        ({"kind": "List", "items": [STACK, {"kind": "Stack"}]}, "items[1] needs"),
        ({"kind": "List", "items": [STACK, STACK]}, "listed twice"),
        ({"kind": "List", "metadata": {"continue": "more"}, "items": []}, "no complete view"),
    ],
)
def test_a_doubtful_observed_file_is_refused(stackvend, repo, tmp_path, content, says):
    (tmp_path / "observed").write_text(json.dumps(content))
    assert says in stackvend.reconcile(repo, "--observed", tmp_path / "observed", expect=2).stderr
