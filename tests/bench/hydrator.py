"""Argo CD's source hydrator, with one Application for each stack."""

import contextlib
import statistics
import time
from pathlib import Path
from urllib.parse import urlsplit

from harness.lab import Argo, Lab

from . import generated
from .served import head_of, seconds, until


class Hydrating(Argo):
    def _start(self, component: str, **flags: object) -> None:
        if component == "application-controller":
            super()._start("commit-server", address="127.0.0.1", metrics_address="127.0.0.1")
            flags |= {"hydrator_enabled": "true", "app_resync": 3600}
        if component != "applicationset-controller":
            super()._start(component, **flags)


def median_change(fleet: generated.Fleet, folder: Path) -> float:
    """From the annotation that Argo CD's webhook sets to the moved branch."""
    repo = fleet.repo
    folder.mkdir()
    with contextlib.ExitStack() as cleanup:
        lab = Lab(folder, cleanup)
        Hydrating(lab, cleanup)
        cleanup.enter_context(contextlib.closing(lab.network.admit(urlsplit(repo.url).port)))

        def apply(
            kind: str, name: str, version: str = "argoproj.io/v1alpha1", labels: dict | None = None, **body: object
        ) -> dict:
            metadata = {"name": name, "namespace": "argocd", "labels": labels or {}}
            return lab.kube.apply({"apiVersion": version, "kind": kind, "metadata": metadata, **body})

        access = {"url": repo.url, "type": "git"}
        apply("Secret", "writer", "v1", {"argocd.argoproj.io/secret-type": "repository-write"}, stringData=access)
        apply("AppProject", "bench", spec={"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]})
        applications = []
        for name in map(generated.slug, range(fleet.stacks)):
            dry = {"repoURL": repo.url, "targetRevision": "main", "path": f"enabled/{name}"}
            hydrator = {"drySource": dry, "syncSource": {"targetBranch": "hydrated", "path": name}}
            destination = {"name": "in-cluster", "namespace": "team"}
            applications.append(
                apply(
                    "Application",
                    name,
                    spec={"project": "bench", "destination": destination, "sourceHydrator": hydrator},
                )
            )
        until(lambda: head_of(repo, "hydrated"))

        def change(number: int) -> float:
            time.sleep(8)
            fleet.edit(number, f"Hydrated {number}")
            before = head_of(repo, "hydrated")
            asked = {"argocd.argoproj.io/hydrate": "normal", "argocd.argoproj.io/refresh": "normal"}

            def hydrate() -> None:
                lab.kube.patch(applications[number], {"metadata": {"annotations": asked}})
                until(lambda: head_of(repo, "hydrated") != before)

            return seconds(hydrate)

        return statistics.median(map(change, range(5)))
