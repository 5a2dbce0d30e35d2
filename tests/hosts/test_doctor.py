"""`doctor` against a real Gitea and a real API server, of which no controller runs."""

import contextlib

import pytest
import yaml
from harness import ROOT, fleet, read_files
from harness.company import issue
from harness.kube import write_kubeconfig
from harness.lab import CRDS, Lab
from harness.support import wait_for

RBAC = "rbac.authorization.k8s.io/v1"


def install_crd(cluster, group, kind, scope):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    spec = {"group": group, "names": names, "scope": scope, "versions": versions}
    cluster.kube.must("POST", CRDS, {"metadata": {"name": f"{names['plural']}.{group}"}, "spec": spec})
    wait_for(lambda: names["plural"] in str(cluster.kube.call("GET", f"/apis/{group}/v1")), "the CRD")


def manifest(api_version, kind, name, **rest):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "team"}, **rest}


def store(provider="aws", ready="True"):
    status = {"conditions": [{"type": "Ready", "status": ready}]}
    spec = {"provider": {provider: {}}}
    return manifest("external-secrets.io/v1", "SecretStore", "grafana-vending-secrets", spec=spec, status=status)


ORGANIZATION = manifest(
    "grafana.m.crossplane.io/v1beta1", "ProviderConfig", "acme-cloud", spec={"credentials": {"source": "None"}}
)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its own, since these tests take things away."""
    with contextlib.ExitStack() as cleanup:
        own = Lab(tmp_path_factory.mktemp("cluster"), cleanup, real_crds=False)
        install_crd(own, "external-secrets.io", "SecretStore", "Namespaced")
        install_crd(own, "pkg.crossplane.io", "Provider", "Cluster")
        own.kubectl("create", "namespace", "team")
        own.kubectl("create", "serviceaccount", "stackvend", "--namespace", "team")
        own.kubectl("create", "clusterrolebinding", "it", "--clusterrole=stackvend", "--serviceaccount=team:stackvend")
        own.account = {"token": own.kubectl("create", "token", "stackvend", "--namespace", "team").strip()}
        yield own


def grant(cluster, rules):
    cluster.kube.apply({"apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": "stackvend"}, "rules": rules})


@pytest.fixture
def rules(stackvend):
    return yaml.safe_load(stackvend.run("schema", "--format", "rbac").stdout)


@pytest.fixture
def settings(cluster, repo, https, rules, tmp_path):
    grant(cluster, rules)
    cluster.kube.apply(store())
    cluster.kube.apply(ORGANIZATION)
    return ["--repo", repo.url, *https, "--kubeconfig", cluster.kubeconfig(tmp_path / "kubeconfig", cluster.account)]


def failures(stackvend, *settings) -> dict[str, str]:
    report = stackvend.json("doctor", *settings, "-o", "json", expect=1)
    return {f"{each['check']} {each['subject']}": each["message"] for each in report["findings"] if not each["ok"]}


def test_all_is_ok_under_the_shipped_role_and_nothing_changes(stackvend, repo, settings):
    lines = stackvend.run("doctor", *settings, "--state", stackvend.state).stdout.splitlines()

    assert {line.split()[0] for line in lines} == {"ok"}
    checks = "state fetch push cluster policy ledger kind store provider-config version"
    assert {line.split()[1] for line in lines} == set(checks.split())
    assert any("stackserviceaccountrotatingtokens" in line for line in lines), "a kind behind a gate"
    assert (repo.head(), stackvend.state.exists(), list(stackvend.scratch.glob("stackvend-*"))) == (None, False, [])


def test_a_read_only_token_or_key(stackvend, gitea, repo, settings, tmp_path):
    gitea.token(tmp_path / "token", "read:repository")
    [(failed, remedy)] = failures(stackvend, *settings).items()
    assert failed == "push rendered" and "check that the token may write" in remedy

    over_ssh = [*gitea.over_ssh(repo, tmp_path, read_only=True), *settings[-2:]]
    [(failed, remedy)] = failures(stackvend, *over_ssh).items()
    assert failed == "push rendered" and "write" in remedy


def test_a_missing_crd(stackvend, cluster, repo, settings):
    repo.push(fleet.stack("alpha", "team", plugins=[{"slug": "clock-panel"}]))
    name = "plugininstallations.cloud.grafana.m.crossplane.io"
    cluster.kubectl("delete", "crd", name)
    [(failed, remedy)] = failures(stackvend, *settings).items()
    assert failed == f"kind {name}" and "its CRD is not installed" in remedy


@pytest.mark.parametrize(("left", "needed"), [(["get"], "list and watch"), (["list"], "watch")])
def test_a_missing_permission(stackvend, cluster, settings, rules, left, needed):
    grant(cluster, [rule | {"verbs": left} if "pushsecrets" in rule["resources"] else rule for rule in rules])
    found = failures(stackvend, *settings)
    assert set(found) == {f"kind {each}.external-secrets.io" for each in ("pushsecrets", "externalsecrets")}
    assert all(remedy.startswith(f"let the account {needed} it") for remedy in found.values())


def test_an_unknown_authority(stackvend, cluster, repo, https, tmp_path):
    server = {"server": f"https://127.0.0.1:{cluster.port}", "certificate-authority": issue(tmp_path / "a.pem", None)}
    kubeconfig = write_kubeconfig(tmp_path / "kubeconfig", server, cluster.account)
    found = failures(stackvend, "--repo", repo.url, *https[2:], "--kubeconfig", kubeconfig)
    assert "add its authority to the kubeconfig's" in found.pop(f"cluster {server['server']}")
    assert set(found) == {"fetch main", "fetch rendered", "push rendered"}
    assert all("add its authority to the CA file, --ca-file" in remedy for remedy in found.values())


def test_what_the_policy_names(stackvend, cluster, settings):
    name = "store SecretStore team/grafana-vending-secrets"
    cluster.kube.apply(store(ready="False"))
    assert "not Ready" in failures(stackvend, *settings)[name]
    cluster.kube.apply(store("gcpsm"))
    assert "set secretStoreRef.provider to gcp" in failures(stackvend, *settings)[name]
    cluster.kube.delete(store())
    cluster.kube.delete(ORGANIZATION)
    assert set(failures(stackvend, *settings)) == {name, "provider-config team/acme-cloud"}


def test_an_empty_repository_is_checked_for_its_first_stack(stackvend, repo, settings):
    repo.push({"enabled/alpha": None, "enabled/README.md": ""})
    assert set(failures(stackvend, *settings)) == {"store SecretStore grafana-vending/grafana-vending-secrets"}


def test_versions_that_it_can_see(stackvend, cluster, settings, rules):
    def deploy(name, image):
        cluster.kubectl("create", "deployment", name, "--image", image, "--namespace", "team")
        cluster.kubectl("label", "deployment", name, f"app.kubernetes.io/name={name}", "--namespace", "team")

    deploy("argocd-repo-server", "registry.invalid:5000/argocd:v3.1.9")
    deploy("external-secrets", "registry.invalid/external-secrets:v2.10.0@sha256:" + "0" * 64)
    package = {"package": "registry.invalid/provider-grafana:v2.13.0"}
    cluster.kube.must(
        "POST",
        "/apis/pkg.crossplane.io/v1/providers",
        {"apiVersion": "pkg.crossplane.io/v1", "kind": "Provider", "metadata": {"name": "a"}, "spec": package},
    )
    assert stackvend.run("doctor", *settings).stdout.count("not visible to this account") == 3

    grant(cluster, [*rules, {"apiGroups": ["apps", "pkg.crossplane.io"], "resources": ["*"], "verbs": ["list"]}])
    found = failures(stackvend, *settings)
    assert set(found) == {"version Argo CD", "version provider-grafana"}
    assert found["version Argo CD"].startswith("upgrade it from 3.1 to 3.2")


def test_a_ledger_of_other_settings_and_a_ladders_host(stackvend, gitea, repo, settings, https, tmp_path):
    stackvend.reconcile(repo, *https)
    assert "--rebind" in failures(stackvend, *settings, "--default-namespace", "other")["ledger rendered"]

    ladder = (ROOT / "examples/catalog/ladder/ladder.yaml").read_text()
    ladder = ladder.replace("https://git.example.org/observability/dashboards", repo.url)
    repo.push(
        read_files(ROOT / "examples/platform", "platform")
        | {"enabled/alpha/stack.yaml": ladder, "platform/policy.yaml": None}
    )
    host, name = gitea.url.removeprefix("https://"), f"content {repo.url}"
    assert f"add --content-host {host}" in failures(stackvend, *settings)[name]
    listed = [*settings, "--content-host", host]
    assert "needs a token" in failures(stackvend, *listed)[name]
    assert name not in failures(stackvend, *listed, "--content-token-file", f"{host}={tmp_path / 'token'}")


def test_the_hosts_api_and_the_signatures(stackvend, gitea, settings, tmp_path):
    (tmp_path / "signers").write_text("")
    flags = ["--forge", "gitea", "--forge-repo", "platform/other", "--allowed-signers-file", tmp_path / "signers"]
    found = failures(stackvend, *settings, *flags)
    assert "--forge-repo" in found[f"forge {gitea.url}/api/v1"]
    assert "is not signed" in found["signatures main"]
    assert "0 pull requests" in stackvend.run("doctor", *settings, *flags[:2]).stdout
