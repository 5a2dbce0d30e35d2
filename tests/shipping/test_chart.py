"""The Helm chart and the prerequisites, on the real API server."""

import subprocess

import pytest
import yaml
from harness import ROOT, fleet
from harness.provider import ask, play
from harness.support import program

TOKEN = {"api-token-file": {"name": "stackvend", "key": "api-token"}}
REPO = {"repo": "https://git.example.org/requests"}


def helm(tmp_path, namespace="tools", **values) -> subprocess.CompletedProcess[str]:
    (tmp_path / "values.yaml").write_text(yaml.safe_dump(values))
    command = [program("helm"), "template", "vend", ROOT / "deploy/helm/stackvend", "-n", namespace]
    return subprocess.run([*command, "-f", tmp_path / "values.yaml"], capture_output=True, text=True, check=False)


def objects(rendered) -> dict[str, dict]:
    assert rendered.returncode == 0, rendered.stderr
    return {each["kind"]: each for each in yaml.safe_load_all(rendered.stdout)}


def rendered_kinds() -> set[str]:
    groups = (".grafana.m.crossplane.io", ".grafana.o.crossplane.io")
    return {f"{plural}.{group}" for group, _, _, plural in ask("types") if group.endswith(groups)}


def test_the_daemon_works_with_the_charts_role_alone_and_is_denied_secrets(stackvend, repo, lab, namespace, tmp_path):
    rendered = helm(tmp_path, namespace, settings=REPO, secrets=TOKEN)
    (tmp_path / "chart.yaml").write_text(rendered.stdout)
    lab.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted")
    lab.kubectl("apply", "--server-side", "--validate=strict", "--warnings-as-errors", "-f", tmp_path / "chart.yaml")
    token = lab.kubectl("create", "token", "vend", "-n", namespace).strip()
    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig", {"token": token})

    repo.push(fleet.policy() | fleet.stack("orders", namespace))
    for _ in range(3):
        stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
        play(lab.kube, fleet.apply_branch(lab.kube, repo))
    stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
    assert stackvend.status()["requests"][0]["phase"] == "Ready"

    for forbidden in ("get secrets", "get secret any", "delete stacks.cloud.grafana.m.crossplane.io orders"):
        command = [program("kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", tmp_path, "-n", namespace]
        done = subprocess.run([*command, *forbidden.split()], capture_output=True, text=True, check=False)
        assert "Forbidden" in done.stderr


def test_the_role_and_the_activation_cover_every_rendered_kind(tmp_path):
    role = objects(helm(tmp_path, settings=REPO, secrets=TOKEN))["ClusterRole"]
    activation = yaml.safe_load((ROOT / "deploy/prerequisites/activation.yaml").read_text())
    assert set(activation["spec"]["activate"]) == rendered_kinds()
    assert set(role["rules"][-1]["apiGroups"]) == {kind.partition(".")[2] for kind in rendered_kinds()}


def test_the_daemon_starts_on_the_charts_settings(stackvend, repo, tmp_path):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    chart = objects(helm(tmp_path, settings={"repo": repo.url, "poll": "5s"}, secrets=TOKEN))
    (tmp_path / "api-token-file").write_text("example")
    settings = chart["ConfigMap"]["data"]["config.yaml"].replace("/run/secrets/stackvend", str(tmp_path))
    (tmp_path / "config.yaml").write_text(settings)
    daemon = stackvend.start("serve", "--config", tmp_path / "config.yaml", "--state", stackvend.state)
    (container,) = chart["StatefulSet"]["spec"]["template"]["spec"]["containers"]
    daemon.wait_for(lambda: daemon.http(container["readinessProbe"]["httpGet"]["path"])[0] == 200, "readiness")
    assert (daemon.http(container["livenessProbe"]["httpGet"]["path"])[0], daemon.http("/")[0]) == (200, 401)


def test_each_option_takes_effect_and_the_api_server_accepts_it(lab, namespace, tmp_path):
    digest = "sha256:" + "0" * 64
    options = {
        "image": {"digest": digest, "pullPolicy": "Always"},
        "replicas": 2,
        "podLabels": {"team": "platform"},
        "serviceAccount": {"name": "own", "annotations": {"role": "reader"}},
        "extraVolumes": [{"name": "roots", "configMap": {"name": "roots"}}],
        "extraVolumeMounts": [{"name": "roots", "mountPath": "/etc/roots"}],
        "ingress": {"enabled": True, "host": "vending.example.org", "tlsSecretName": "vending"},
        "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    }
    chart = objects(helm(tmp_path, namespace, settings=REPO, secrets=TOKEN, **options))
    pod = chart["StatefulSet"]["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert (container["image"], container["imagePullPolicy"]) == (f"stackvend@{digest}", "Always")
    assert (chart["StatefulSet"]["spec"]["replicas"], pod["metadata"]["labels"]["team"]) == (2, "platform")
    assert options["extraVolumes"][0] in pod["spec"]["volumes"]
    assert options["extraVolumeMounts"][0] in container["volumeMounts"]
    assert chart["ServiceAccount"]["metadata"]["annotations"] == {"role": "reader"}
    assert pod["spec"]["serviceAccountName"] == chart["ClusterRoleBinding"]["subjects"][0]["name"] == "own"
    assert chart["Ingress"]["spec"]["tls"] == [{"hosts": ["vending.example.org"], "secretName": "vending"}]
    (endpoint,) = chart.pop("ServiceMonitor")["spec"]["endpoints"]
    assert endpoint["authorization"] == {"credentials": TOKEN["api-token-file"]}
    (tmp_path / "chart.yaml").write_text(yaml.safe_dump_all(chart.values()))
    lab.kubectl("apply", "--dry-run=server", "--validate=strict", "-f", tmp_path / "chart.yaml")


@pytest.mark.parametrize(
    ("values", "named"),
    [({"replica": 2}, "replica"), ({"image": {"sha": "0"}}, "sha"), ({"replicas": "two"}, "replicas")],
)
def test_a_value_that_the_chart_would_ignore_is_refused(tmp_path, values, named):
    done = helm(tmp_path, settings=REPO, secrets=TOKEN, **values)
    assert done.returncode != 0
    assert named in done.stderr


def test_a_long_number_stays_whole(tmp_path):
    chart = objects(helm(tmp_path, settings=REPO | {"github-installation-id": 123456789}, secrets=TOKEN))
    assert yaml.safe_load(chart["ConfigMap"]["data"]["config.yaml"])["github-installation-id"] == "123456789"


@pytest.mark.parametrize(
    ("values", "remedy"), [({"secrets": TOKEN}, "settings.repo"), ({"settings": REPO}, "api-token-file")]
)
def test_missing_values_are_named(tmp_path, values, remedy):
    assert remedy in helm(tmp_path, **values).stderr


def test_the_organizations_objects_pass_their_crds(lab, namespace, tmp_path):
    text = (ROOT / "deploy/prerequisites/organization.yaml").read_text()
    (tmp_path / "objects.yaml").write_text(text.replace("namespace: grafana-vending", f"namespace: {namespace}"))
    applied = lab.kubectl("apply", "--dry-run=server", "--validate=strict", "-f", tmp_path / "objects.yaml")
    assert applied.count("created") == 2
