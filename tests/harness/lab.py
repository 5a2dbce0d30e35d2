"""A real etcd, kube-apiserver, garbage collector and Argo CD, in a network namespace of their own."""

import contextlib
import itertools
import os
import secrets
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from .application import Application
from .crds import CRD_PATCHES, HAS_REAL_CRDS, REAL_CRDS, generated_crds
from .git import Repo
from .kube import Kube, write_kubeconfig
from .network import Network
from .support import ROOT, SEARCH_PATH, program, wait_for

API_PORT = 6443
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
EXAMPLE_URL = "https://git.example.org/platform/grafana-requests.git"


def as_flags(**flags: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]


class Lab:
    """The API server. Nothing in it runs a provider: see `provider.play`."""

    def __init__(self, folder: Path, cleanup: contextlib.ExitStack, real_crds: bool = HAS_REAL_CRDS) -> None:
        self.folder, self.token = folder, secrets.token_hex(16)
        self.authority = folder / "certs/apiserver.crt"
        self.client_certificate, self.client_key = folder / "client.crt", folder / "client.key"
        self.network = cleanup.enter_context(contextlib.closing(Network()))
        self._inner_kubeconfig = self.kubeconfig(folder / "inner.kubeconfig", port=API_PORT)
        self._numbers = itertools.count(1)

        self._start_api_server(cleanup)
        self.port = cleanup.enter_context(contextlib.closing(self.network.expose(API_PORT))).port
        self.kube = Kube(self.port, self.authority, self.token)
        wait_for(lambda: self.kube.call("GET", "/readyz")[0] == 200, "/readyz", 180, self.logs, every=0.5)
        if real_crds:
            self.kubectl("create", "--recursive", *(f"--filename={folder}" for folder in REAL_CRDS))
            for name, operations in CRD_PATCHES.items():
                self.kube.must("PATCH", f"{CRDS}/{name}", operations, "application/json-patch+json")
        else:
            for crd in generated_crds():
                self.kube.must("POST", CRDS, crd)
        wait_for(self._crds_established, "the CRDs", 180, self.logs, every=1)
        self.kube.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "argocd"}})

    def kubeconfig(self, path: Path, user: dict | None = None, port: int | None = None) -> Path:
        cluster = {"server": f"https://127.0.0.1:{port or self.port}", "certificate-authority": self.authority}
        return write_kubeconfig(path, cluster, user or {"token": self.token})

    def new_namespace(self) -> str:
        """Tests share the lab, and keep apart by namespace."""
        name = f"team-{next(self._numbers)}"
        self.kube.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        return name

    def kubectl(self, *args: object) -> str:
        return self._run("kubectl", *args)

    def start(self, cleanup: contextlib.ExitStack, log: str, name: str, flags: list, env: dict | None = None) -> None:
        with (self.folder / f"{log}.log").open("a") as output:
            process = subprocess.Popen(
                [*self.network.enter, program(name), *flags],
                env=self._environment() | (env or {}),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

        @cleanup.callback
        def stop() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def logs(self) -> str:
        return "\n".join(f"--- {log}\n{log.read_text()[-1500:]}" for log in sorted(self.folder.glob("*.log")))

    def _environment(self) -> dict:
        return {"PATH": SEARCH_PATH, "HOME": self.folder, "TMPDIR": self.folder, "KUBECONFIG": self._inner_kubeconfig}

    def _run(self, name: str, *args: object) -> str:
        command = [*self.network.enter, program(name), *map(str, args)]
        done = subprocess.run(
            command, env=self._environment(), cwd=self.folder, capture_output=True, text=True, timeout=180, check=False
        )
        assert done.returncode == 0, f"{name} {args}: {done.stderr[:2000]}"
        return done.stdout

    def _start_api_server(self, cleanup: contextlib.ExitStack) -> None:
        self._run("openssl", "genrsa", "-out", "accounts.key", 2048)
        # Self-signed, so it is its own authority.
        subject = ["-subj", "/O=system:masters/CN=tests", "-keyout", self.client_key, "-out", self.client_certificate]
        self._run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", *subject)
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        etcd = "http://127.0.0.1:2379"
        self.start(cleanup, "etcd", "etcd", as_flags(listen_client_urls=etcd, advertise_client_urls=etcd))
        flags = as_flags(
            etcd_servers=etcd,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=API_PORT,
            cert_dir="certs",
            endpoint_reconciler_type="none",
            service_cluster_ip_range="127.0.1.0/24",
            authorization_mode="RBAC",
            token_auth_file="tokens.csv",
            client_ca_file=self.client_certificate,
            service_account_issuer="lab",
            service_account_key_file="accounts.key",
            service_account_signing_key_file="accounts.key",
        )
        self.start(cleanup, "apiserver", "kube-apiserver", flags)
        wait_for(lambda: self.network.accepts(API_PORT) and self.authority.exists(), "its port", 120, self.logs)

    def _crds_established(self) -> bool:
        crds = self.kube.must("GET", CRDS)["items"]
        conditions = [crd.get("status", {}).get("conditions") or [] for crd in crds]
        return all(any(c["type"] == "Established" and c["status"] == "True" for c in each) for each in conditions)


class Argo:
    """Argo CD and the garbage collector that its pruning needs. Tests take turns with it."""

    def __init__(self, lab: Lab, cleanup: contextlib.ExitStack) -> None:
        self._lab, self._cleanup, self._installed = lab, cleanup, cleanup.enter_context(contextlib.ExitStack())
        metadata = {"namespace": "argocd", "labels": {"app.kubernetes.io/part-of": "argocd"}}
        settings = {"kind": "ConfigMap", "data": {"application.resourceTrackingMethod": "annotation"}}
        secret = {"kind": "Secret", "stringData": {"server.secretkey": lab.token}}
        for name, body in (("argocd-cm", settings), ("argocd-secret", secret)):
            lab.kube.apply({"apiVersion": "v1", "metadata": {"name": name, **metadata}, **body})

        collector = as_flags(
            kubeconfig="inner.kubeconfig", controllers="garbagecollector", leader_elect="false", secure_port=0
        )
        lab.start(cleanup, "garbage-collector", "kube-controller-manager", collector)
        lab.start(cleanup, "redis", "redis-server", ["--bind", "127.0.0.1", "--save", ""])
        redis, repo_server = "127.0.0.1:6379", "127.0.0.1:8081"
        # The short intervals stand in for Argo CD's webhook.
        self._start(
            "repo-server",
            address="127.0.0.1",
            metrics_address="127.0.0.1",
            disable_tls="true",
            redis=redis,
            revision_cache_expiration="1s",
        )
        wait_for(lambda: lab.network.accepts(8081), "Argo CD's repo server", 120, lab.logs)
        self._start(
            "application-controller",
            repo_server=repo_server,
            repo_server_plaintext="true",
            redis=redis,
            commit_server="127.0.0.1:8086",
            app_resync=3,
            app_resync_jitter=0,
        )
        self._start(
            "applicationset-controller",
            argocd_repo_server=repo_server,
            repo_server_plaintext="true",
            metrics_addr="127.0.0.1:8090",
            probe_addr="127.0.0.1:8091",
            webhook_addr="127.0.0.1:7000",
        )

    def install(self, repo: Repo, namespace: str) -> None:
        """Applies deploy/argocd with the two replacements that its manual asks for."""
        self._installed.enter_context(contextlib.closing(self._lab.network.admit(urlsplit(repo.url).port)))
        for name in ("project.yaml", "applicationset.yaml"):
            text = (ROOT / "deploy/argocd" / name).read_text()
            text = text.replace(EXAMPLE_URL, repo.url).replace("grafana-vending", namespace)
            self._lab.kube.apply(yaml.safe_load(text), text)

    def application(self, name: str) -> Application:
        identity = {"name": name, "namespace": "argocd"}
        manifest = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": identity}
        return Application.of(self._lab.kube.get(manifest))

    @contextlib.contextmanager
    def paused(self, application: str):
        """Meanwhile a sync window keeps this Application from syncing, so it misses every commit but the last."""
        project = f"{self._lab.kube.collection('argoproj.io/v1alpha1', 'AppProject', 'argocd')}/stackvend"
        window = {"kind": "deny", "schedule": "* * * * *", "duration": "1h", "applications": [application]}
        self._lab.kube.must("PATCH", project, {"spec": {"syncWindows": [window]}}, "application/merge-patch+json")
        try:
            yield
        finally:
            self._lab.kube.must("PATCH", project, {"spec": {"syncWindows": None}}, "application/merge-patch+json")

    def _start(self, component: str, **flags: object) -> None:
        env = {
            "ARGOCD_BINARY_NAME": f"argocd-{component}",
            "ARGOCD_FAKE_IN_CLUSTER": "true",
            "ARGOCD_GPG_ENABLED": "false",
            "ARGOCD_APPLICATIONSET_CONTROLLER_REQUEUE_AFTER": "3s",
        }
        self._lab.start(self._cleanup, component, "argocd", as_flags(**flags), env)

    def uninstall(self) -> None:
        """Leaves it idle for the next test."""
        for kind in ("ApplicationSet", "Application"):
            self._delete_all(self._lab.kube.collection("argoproj.io/v1alpha1", kind, "argocd"))
        self._installed.close()

    def _delete_all(self, collection: str) -> None:
        wait_for(lambda: not self._lab.kube.must("DELETE", collection)["items"], f"an empty {collection}", every=0.5)
