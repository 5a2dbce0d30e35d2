"""One suite of TLS, proxy and retry cases, against every kind of outbound connection."""

import base64
import email.utils
import ssl
import time

import pytest
from harness import fleet, free_port
from harness.company import HOST, Authority, Host, Proxy, issue, rsa_key, server_tls
from harness.kube import write_kubeconfig
from harness.support import ROOT, read_files

THROUGH = "HTTP 418"


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def app_key(tmp_path_factory):
    return rsa_key(tmp_path_factory.mktemp("app") / "app.pem")


@pytest.fixture
def host(authority):
    with Host(authority.chain("host")) as server:
        yield server


@pytest.fixture
def proxy():
    with Proxy() as server:
        yield server


class Connections:
    """Each kind has the binary try the host once, and returns what it then tells the user."""

    def __init__(self, stackvend, repo, host, app_key) -> None:
        self.stackvend, self.repo, self.app_key = stackvend, repo, app_key
        self.name = f"{HOST}:{host.port}"
        self.env: dict[str, str] = {}

    def reconcile(self, trusted, *flags, expect=3) -> str:
        flags += ("--ca-file", trusted) if trusted else ()
        return self.stackvend.reconcile(self.repo, *flags, env=self.env, expect=expect).stderr

    def git(self, trusted):
        self.repo.url = f"https://{self.name}/requests.git"
        return self.reconcile(trusted)

    def github_api(self, trusted):
        app = ["--github-app-id", "1", "--github-installation-id", "1", "--github-app-key-file", self.app_key]
        return self.reconcile(trusted, *app, "--github-api-url", f"https://{self.name}")

    def content_host(self, trusted):
        files = read_files(ROOT / "examples/platform", "platform")
        ladder = (ROOT / "examples/catalog/ladder/ladder.yaml").read_text().replace("git.example.org", self.name)
        self.repo.push(files | {"enabled/ladder/ladder.yaml": ladder})
        return self.reconcile(trusted, "--content-host", self.name, expect=0)

    def cluster(self, trusted, user=None, **fields):
        self.repo.push(fleet.policy() | {"enabled/README.md": ""})
        file = self.stackvend.scratch / "kubeconfig"
        write_kubeconfig(file, {"server": f"https://{self.name}"} | fields, user or {})
        return self.reconcile(trusted, "--kubeconfig", file)

    def cluster_with_its_own_authority(self, trusted):
        return self.cluster(None, **({"certificate-authority": trusted} if trusted else {}))


KINDS = ["git", "github_api", "content_host", "cluster"]


@pytest.fixture
def connections(stackvend, repo, host, app_key):
    return Connections(stackvend, repo, host, app_key)


@pytest.fixture(params=[*KINDS, "cluster_with_its_own_authority"])
def trusting(request, connections):
    return getattr(connections, request.param)


@pytest.fixture(params=KINDS)
def connect(request, connections, authority):
    def with_environment(**env):
        connections.env = env
        return getattr(connections, request.param)(authority.root)

    return with_environment


def test_any_certificate_in_a_ca_file_is_an_anchor(trusting, authority):
    for anchor in (authority.root, authority.intermediate, authority.folder / "host.pem"):
        assert THROUGH in trusting(anchor)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_ca_file_may_be_saved_on_windows(trusting, authority, tmp_path, encoding):
    (tmp_path / "ca.pem").write_text(authority.root.read_text().strip(), encoding, newline="\r\n")
    assert THROUGH in trusting(tmp_path / "ca.pem")


def test_a_certificate_that_fails_gets_the_remedy_for_its_fault(trusting, authority, host, tmp_path):
    said = trusting(issue(tmp_path / "other.pem", None))
    assert "add its authority to" in said and "known hosts" not in said

    host.tls = server_tls(authority.chain("misnamed", "other.localhost"))
    assert "use a host name that the certificate has" in trusting(authority.root)

    host.tls = server_tls(authority.chain("old", options="-not_before 20200101000000Z -not_after 20200102000000Z"))
    assert "have it renewed" in trusting(authority.root)

    host.tls = None
    assert "speaks TLS" in trusting(authority.root)
    assert not host.arrivals


@pytest.mark.parametrize("kind", KINDS)
def test_the_hosts_bundle_is_trusted(connections, authority, kind):
    connections.env = {"SSL_CERT_FILE": str(authority.root)}
    assert THROUGH in getattr(connections, kind)(None)


def test_a_cluster_with_its_own_authority_trusts_no_other(connections, authority, tmp_path):
    own = {"certificate-authority": issue(tmp_path / "other.pem", None)}
    assert "add its authority to the kubeconfig's" in connections.cluster(authority.root, **own)


@pytest.mark.parametrize("form", ["file", "data"])
def test_a_client_certificate_is_sent_with_its_issuer(connections, authority, host, form):
    host.tls.verify_mode = ssl.CERT_REQUIRED
    host.tls.load_verify_locations(authority.root)
    chain = authority.chain("client")
    user = {"client-certificate": chain, "client-key": chain.with_suffix(".key")}
    if form == "data":
        user = {f"{key}-data": base64.b64encode(file.read_bytes()).decode() for key, file in user.items()}
    assert THROUGH in connections.cluster(authority.root, user)

    wrong = {"client-certificate": chain, "client-key": authority.root.with_suffix(".key")}
    assert "not a usable pair" in connections.cluster(authority.root, wrong)


def test_each_way_to_name_a_proxy(connect, proxy, host):
    for name, scheme in (("https_proxy", ""), ("HTTPS_PROXY", "http://"), ("ALL_PROXY", "http://")):
        proxy.tunnels.clear()
        assert THROUGH in connect(**{name: scheme + proxy.address})
        assert set(proxy.tunnels) == {f"{HOST}:{host.port}"}


def test_each_way_to_exempt_a_host(connect, proxy, host):
    exempting = [f".example.com, {HOST}", ".corp.localhost", "*.corp.localhost", "CORP.localhost", "a.example *"]
    for listed in [*exempting, f"{HOST}:{host.port}"]:
        assert THROUGH in connect(https_proxy=proxy.address, NO_PROXY=listed, no_proxy="b.example")
        assert not proxy.tunnels, listed
    assert THROUGH in connect(https_proxy=proxy.address, no_proxy=f"{HOST}:1,orp.localhost")
    assert proxy.tunnels


@pytest.mark.parametrize("kind", KINDS)
def test_an_address_is_exempted_by_itself_or_its_range(connections, authority, proxy, host, kind):
    connections.name = f"127.0.0.1:{host.port}"
    for listed in (".example.com, 127.0.0.1", "127.0.0.0/8"):
        connections.env = {"https_proxy": proxy.address, "NO_PROXY": listed}
        assert THROUGH in getattr(connections, kind)(authority.root)
    assert not proxy.tunnels


def test_a_proxy_may_want_a_password_and_speak_tls(connect, proxy, authority):
    proxy.login = "robot:p@ss"
    assert "write https_proxy as http://USER:PASSWORD@" in connect(https_proxy=proxy.address)
    assert THROUGH in connect(https_proxy=f"http://robot:p%40ss@{proxy.address}")
    proxy.tls = server_tls(authority.chain("proxy"))
    assert THROUGH in connect(https_proxy=f"https://robot:p%40ss@{proxy.address}")


def test_a_proxy_that_fails_is_named_and_its_password_is_not(connect, proxy, tmp_path):
    proxy.refusal = 403
    faults = {
        f"http://me:hunter2@{proxy.address}": "the proxy in https_proxy answers HTTP 403",
        f"http://me:hunter2@127.0.0.1:{free_port()}": "at the proxy; check https_proxy",
        f"gopher://me:hunter2@{proxy.address}": "https_proxy is not an address",
        "http://me:hunter2@127.0.0.1:port": "https_proxy is not an address",
    }
    for address, remedy in faults.items():
        said = connect(https_proxy=address)
        assert remedy in said and "hunter2" not in said
    proxy.tls = server_tls(issue(tmp_path / "other.pem", None))
    assert "the proxy's certificate fails" in connect(https_proxy=f"https://{proxy.address}")


def test_a_kubeconfig_names_its_own_proxy_and_loopback_needs_none(connections, authority, proxy, host):
    connections.name, connections.env = f"127.0.0.1:{host.port}", {"https_proxy": proxy.address}
    assert THROUGH in connections.cluster(authority.root)
    assert not proxy.tunnels
    connections.env = {"no_proxy": "*"}
    assert THROUGH in connections.cluster(authority.root, **{"proxy-url": f"http://{proxy.address}"})
    assert proxy.tunnels


def test_a_busy_server_is_asked_again_when_it_says(connect, host):
    host.answers = [(503, {"Retry-After": "2"})]
    assert THROUGH in connect()
    assert host.arrivals[1] - host.arrivals[0] >= 2


def test_a_long_pause_is_kept_and_named(connect, host):
    host.answers = [(429, {"Retry-After": email.utils.formatdate(time.time() + 3600, usegmt=True)})]
    assert "asks to be left alone until" in connect()
    assert len(host.arrivals) == 1


def test_the_api_server_gets_all_the_time_that_it_asks_for(connections, authority, host):
    host.answers = [(429, {"Retry-After": "8"})]
    connections.cluster(authority.root)
    assert host.arrivals[1] - host.arrivals[0] >= 8


def test_the_daemon_keeps_a_pause_through_its_retries(stackvend, repo, authority, host):
    host.answers = [(429, {"Retry-After": "3600"})]
    repo.url = f"https://{HOST}:{host.port}/requests.git"
    daemon = stackvend.serve(repo, "--ca-file", authority.root, "--poll", "100ms")
    daemon.wait_for(lambda: daemon.log().count("left alone until") >= 3, "three cycles")
    assert len(host.arrivals) == 1
