"""What an Argo CD Application says of itself at one moment."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Application:
    """Any part can be missing: a new Application has no status, and each sync starts by clearing the last one's."""

    exists: bool
    sync: str | None
    revision: str | None
    compared_at: str | None
    operation_phase: str | None
    operation_started_at: str | None
    operation_revision: str | None
    operation_results: list[dict]

    @classmethod
    def of(cls, live: dict | None) -> "Application":
        status = (live or {}).get("status", {})
        sync, operation = status.get("sync", {}), status.get("operationState", {})
        result = operation.get("syncResult", {})
        return cls(
            exists=live is not None,
            sync=sync.get("status"),
            revision=sync.get("revision"),
            compared_at=status.get("reconciledAt"),
            operation_phase=operation.get("phase"),
            operation_started_at=operation.get("startedAt"),
            operation_revision=result.get("revision"),
            operation_results=result.get("resources", []),
        )

    def rests_at(self, revision: str) -> bool:
        return (self.sync, self.revision, self.operation_phase) == ("Synced", revision, "Succeeded")
