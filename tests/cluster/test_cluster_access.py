"""Each way to prove who we are, and paging, against a real API server."""

import base64
import json
import shutil
import subprocess
import sys

import pytest
import yaml
from harness import ROOT, fleet
from harness.kube import write_kubeconfig
from harness.review import checkout
from harness.support import program

PLUGIN = """
import json, os, sys
assert json.loads(os.environ["KUBERNETES_EXEC_INFO"])["spec"]["interactive"] is False
assert not any(name.startswith("STACKVEND_") for name in os.environ)
print("run", file=open(sys.argv[1], "a"))
print(json.dumps({"kind": "ExecCredential", "status": json.loads(os.environ["ANSWER"])}))
"""


def plugin(script: str, *args: object, answer: dict | None = None) -> dict:
    env = [{"name": "ANSWER", "value": json.dumps(answer)}]
    api_version = "client.authentication.k8s.io/v1"
    return {"exec": {"apiVersion": api_version, "command": sys.executable, "args": ["-c", script, *args], "env": env}}


def encoded(path) -> str:
    return base64.b64encode(path.read_bytes()).decode()


@pytest.fixture
def requested(repo, namespace):
    repo.push(fleet.policy() | fleet.stack("orders", namespace))
    return repo


def healths(stackvend) -> set[str]:
    return fleet.healths(stackvend.status()["requests"][0])


@pytest.mark.parametrize("way", ["token", "token file", "files", "data", "plugin token", "plugin certificate"])
def test_each_kind_of_credential(stackvend, requested, lab, tmp_path, way):
    (tmp_path / "token").write_text(lab.token + "\n")
    certificate, key, runs = lab.client_certificate, lab.client_key, tmp_path / "runs"
    issued = {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}
    users = {
        "token": {"token": lab.token},
        "token file": {"tokenFile": "token"},
        "files": {"client-certificate": certificate, "client-key": key},
        "data": {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)},
        "plugin token": plugin(PLUGIN, runs, answer={"token": lab.token}),
        "plugin certificate": plugin(PLUGIN, runs, answer=issued),
    }
    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig", users[way])
    stackvend.reconcile(requested, "--kubeconfig", kubeconfig, cwd=tmp_path / "home", env={"STACKVEND_BRANCH": "main"})
    assert healths(stackvend) == {"NotApplied"}
    assert not way.startswith("plugin") or runs.read_text() == "run\n"


def test_the_in_cluster_account_needs_only_the_charts_role(stackvend, requested, lab, namespace, tmp_path):
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "stackvend", "namespace": namespace}}
    lab.kube.apply(account)
    (tmp_path / "token").write_text(lab.kubectl("create", "token", "stackvend", "--namespace", namespace))
    shutil.copy(lab.authority, tmp_path / "ca.crt")
    env = {
        "KUBERNETES_SERVICE_HOST": "127.0.0.1",
        "KUBERNETES_SERVICE_PORT": str(lab.port),
        "STACKVEND_SERVICE_ACCOUNT_DIR": str(tmp_path),
    }
    assert "403" in stackvend.reconcile(requested, env=env, expect=3).stderr

    chart = [program("helm"), "template", "role", ROOT / "deploy/helm/stackvend", "-n", namespace]
    chart += ["--set", "settings.repo=any,settings.behind-auth-proxy=true"]
    objects = yaml.safe_load_all(subprocess.run(chart, check=True, capture_output=True).stdout)
    role = next(each for each in objects if each["kind"] == "ClusterRole")
    # A fleet needs no group whose kinds it does not use.
    role["rules"][-1]["apiGroups"] = [
        group for group in role["rules"][-1]["apiGroups"] if group.startswith(("cloud.", "oss.grafana.m"))
    ]
    lab.kube.apply(role)
    subject = f"--serviceaccount={namespace}:stackvend"
    lab.kubectl("create", "clusterrolebinding", namespace, f"--clusterrole={namespace}-role", subject)
    stackvend.reconcile(requested, env=env)
    assert healths(stackvend) == {"NotApplied"}
    compared = stackvend.run("compare", checkout(requested), env=env, expect=1)
    assert "may not be listed" in compared.stderr
    assert "New" in compared.stdout


@pytest.mark.parametrize(
    ("fault", "says"), [("token", "401"), ("authority", "verification"), ("plugin", "credential plugin")]
)
def test_a_refused_connection_is_unknown(stackvend, requested, lab, tmp_path, fault, says):
    secret = "not-the-right-token"
    failing = plugin(f"import sys; print('{secret}'); sys.exit('{secret}')")
    user = {"token": {"token": secret}, "authority": {"token": lab.token}, "plugin": failing}[fault]
    authority = lab.client_certificate if fault == "authority" else lab.authority
    cluster = {"server": f"https://127.0.0.1:{lab.port}", "certificate-authority-data": encoded(authority)}
    done = stackvend.reconcile(
        requested, "--kubeconfig", write_kubeconfig(tmp_path / "config", cluster, user), expect=3
    )
    assert says in done.stderr
    assert secret not in done.stderr
    assert healths(stackvend) == {"Unknown"}


def test_a_rotated_token_file_is_picked_up(stackvend, requested, lab, tmp_path):
    (tmp_path / "token").write_text("expired")
    daemon = stackvend.serve(requested, "--kubeconfig", lab.kubeconfig(tmp_path / "config", {"tokenFile": "token"}))
    daemon.wait_for(lambda: "401" in str(daemon.status()), "the refusal")
    (tmp_path / "token").write_text(lab.token)
    daemon.wait_for(lambda: fleet.healths(daemon.request("orders")) == {"NotApplied"}, "the recovery")


def test_an_object_without_our_label_is_found_beyond_the_first_page(stackvend, requested, lab, namespace, tmp_path):
    config = {"apiVersion": "grafana.m.crossplane.io/v1beta1", "kind": "ProviderConfig"}
    collection = lab.kube.collection(*config.values(), namespace)
    for name in [*(f"a{index}" for index in range(501)), "orders"]:
        lab.kube.must(
            "POST", collection, config | {"metadata": {"name": name}, "spec": {"credentials": {"source": "None"}}}
        )
    stackvend.reconcile(requested, "--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig"))
    assert fleet.child(stackvend.status()["requests"][0], "provider-config")["health"] not in ("Unknown", "NotApplied")
    lab.kube.must("DELETE", collection)
