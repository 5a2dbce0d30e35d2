"""Where and how the daemon listens: beyond loopback, with TLS, apart for the webhook, and among slow clients."""

import contextlib
import http.client
import shutil
import socket
import ssl
import threading
from pathlib import Path

import pytest
from harness import ROOT, read_files
from harness.https import self_signed
from harness.support import free_port, wait_for

ENVIRONMENT = {"STACKVEND_WEBHOOK_SECRET": "example-webhook-secret"}
SIGNED = {"X-Gitlab-Token": ENVIRONMENT["STACKVEND_WEBHOOK_SECRET"]}


@pytest.fixture(autouse=True)
def requests(repo):
    repo.push(read_files(ROOT / "examples/platform", "platform") | {"enabled/README.md": "Requests\n"})


@pytest.fixture
def certificate(tmp_path):
    return self_signed(tmp_path)


def tls_flags(certificate):
    return "--tls-cert-file", certificate, "--tls-key-file", certificate.with_suffix(".key")


def ask(port, path, authority=None):
    if authority:
        context = ssl.create_default_context(cafile=authority)
        connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=30, context=context)
    else:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    with contextlib.closing(connection):
        connection.request(*(("POST", path, b"{}", SIGNED) if path == "/webhook" else ("GET", path)))
        return connection.getresponse().status


@contextlib.contextmanager
def slow_clients(port, count, opening):
    """Each sends `opening`, then a byte every half second. Yields those that the daemon has not yet ended."""
    done = threading.Event()

    def drip():
        while not done.wait(0.5):
            for client in list(clients):
                try:
                    client.send(b"a")
                except OSError:
                    clients.remove(client)

    with contextlib.ExitStack() as cleanup:
        clients = [cleanup.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(count)]
        for client in clients:
            with contextlib.suppress(OSError):
                client.send(opening)
        dripping = threading.Thread(target=drip)
        dripping.start()
        cleanup.callback(dripping.join)
        cleanup.callback(done.set)
        yield clients


SLOW_HEADERS = b"GET / HTTP/1.1\r\nX-Slow: "
SLOW_BODY = b"POST /webhook HTTP/1.1\r\nContent-Length: 100000\r\n\r\n"
SLOW_HANDSHAKE = b"\x16\x03\x01\x10\x00"


@pytest.mark.parametrize("count", [64, 300])
@pytest.mark.parametrize("opening", [SLOW_HEADERS, SLOW_BODY, SLOW_HANDSHAKE], ids=["headers", "body", "handshake"])
def test_probes_and_the_webhook_answer_among_slow_clients(stackvend, repo, certificate, count, opening):
    authority = certificate if opening == SLOW_HANDSHAKE else None
    daemon = stackvend.serve(repo, *(tls_flags(certificate) if authority else ()), env=ENVIRONMENT)
    daemon.wait_for(lambda: ask(daemon.port, "/readyz", authority) == 200, "readiness")
    with slow_clients(daemon.port, count, opening) as clients:
        assert [ask(daemon.port, path, authority) for path in ("/healthz", "/readyz", "/webhook")] == [200, 200, 202]
        assert len(clients) >= 64
        assert daemon.stop() == 0


def test_a_thread_and_its_memory_go_with_their_connection(stackvend, repo):
    daemon = stackvend.serve(repo)

    def threads() -> int:
        return len(list(Path(f"/proc/{daemon.process.pid}/task").iterdir()))

    with slow_clients(daemon.port, 64, SLOW_BODY):
        daemon.wait_for(lambda: threads() > 64, "a thread for each")
    daemon.wait_for(lambda: threads() < 16, "the threads to end")


def test_headers_that_never_end_lose_their_connection(stackvend, repo):
    daemon = stackvend.serve(repo)
    with slow_clients(daemon.port, 1, SLOW_HEADERS) as clients:
        wait_for(lambda: not clients, "the connection to be ended")


@pytest.mark.parametrize("headers", [{"X-Long": "a" * 9000}, {f"X-{n}": "a" for n in range(120)}], ids=["long", "many"])
def test_headers_are_bounded(stackvend, repo, headers):
    assert stackvend.serve(repo).http("/healthz", headers=headers)[0] == 400


def test_a_renewed_certificate_is_served_without_a_restart(stackvend, repo, certificate, tmp_path):
    daemon = stackvend.serve(repo, *tls_flags(certificate))
    earlier = shutil.copy(certificate, tmp_path / "earlier.pem")
    (tmp_path / "renewed").mkdir()
    renewed = self_signed(tmp_path / "renewed")
    with pytest.raises(ssl.SSLCertVerificationError):
        ask(daemon.port, "/healthz", renewed)
    shutil.copy(renewed, certificate)
    assert ask(daemon.port, "/healthz", earlier) == 200, "until the key follows"
    shutil.copy(renewed.with_suffix(".key"), certificate.with_suffix(".key"))
    assert ask(daemon.port, "/healthz", renewed) == 200
    with pytest.raises((ConnectionError, http.client.HTTPException)):
        ask(daemon.port, "/healthz")


@pytest.mark.parametrize(("flags", "foreign"), [([], 421), (["--behind-auth-proxy"], 200)])
def test_a_page_that_points_its_own_name_at_loopback_reads_nothing(stackvend, repo, flags, foreign):
    daemon = stackvend.serve(repo, *flags)

    def status_for(host: str, path: str = "/api/v1/status") -> int:
        return daemon.http(path, headers={"Host": f"{host}:{daemon.port}"})[0]

    assert [status_for(host) for host in ("localhost", "LocalHost", "127.0.0.1", "[::1]")] == [200] * 4
    assert [status_for(host) for host in ("pages.example.org", "localhost.example.org")] == [foreign] * 2
    assert status_for("pages.example.org", "/healthz") == 200


def test_the_webhook_listener_serves_nothing_else_but_the_probes(stackvend, repo):
    port = free_port()
    daemon = stackvend.serve(repo, "--webhook-listen", f"127.0.0.1:{port}", env=ENVIRONMENT)
    paths = ("/webhook", "/healthz", "/", "/api/v1/status")
    assert [ask(port, path) for path in paths] == [202, 200, 404, 404]
    assert [ask(daemon.port, path) for path in paths] == [404, 200, 200, 200]


@pytest.mark.parametrize(
    ("flags", "variables", "status"),
    [(["--behind-auth-proxy"], {}, 200), ([], {"STACKVEND_API_TOKEN": "example-token"}, 401)],
)
def test_every_address_is_served_with_a_token_or_behind_a_proxy(stackvend, repo, flags, variables, status):
    daemon = stackvend.start("serve", "--repo", repo.url, "--state", stackvend.state, *flags, env=variables, host="")
    assert daemon.http("/api/v1/status")[0] == status


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--listen :0", "--behind-auth-proxy"),
        ("--listen [::]:0", "--api-token-file"),
        ("--webhook-listen 127.0.0.1:0", "needs --webhook-secret-file"),
        ("--tls-cert-file ca.pem", "go together"),
        ("--listen 127.0.0.1:0 --tls-cert-file ca.key --tls-key-file ca.key", "not a PEM certificate chain"),
        ("--commit-url javascript:{commit}", "--commit-url must be like"),
    ],
)
def test_wrong_settings_say_what_to_do(stackvend, repo, certificate, flags, said):
    done = stackvend.run("serve", "--repo", repo.url, "--state", stackvend.state, *flags.split(), expect=2)
    assert said in done.stderr
