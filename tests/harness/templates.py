"""External Secrets templates under Go's own engine."""

import json
import os
import subprocess
from pathlib import Path

from .support import ROOT, program


def run_templates(templates: list[str], data: dict[str, str], cache: Path, parse=json.loads) -> list[dict]:
    done = subprocess.run(
        [program("go"), "run", "-gcflags=all=-N -l", ROOT / "tests/e2e/run_templates.go"],
        input=json.dumps({"templates": templates, "data": data}),
        env=os.environ | {"GOCACHE": str(cache), "GOTOOLCHAIN": "local", "GOPROXY": "off", "CGO_ENABLED": "0"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return [parse(text) for text in json.loads(done.stdout)]
