"""External Secrets templates under Go's own engine."""

import json
import os
import subprocess
from pathlib import Path

from .support import program


class TemplateError(Exception):
    pass


class Templates:
    def __init__(self, cache: Path) -> None:
        self._process = subprocess.Popen(
            [program("go"), "run", "-gcflags=all=-N -l", Path(__file__).with_name("run_templates.go")],
            env=os.environ | {"GOCACHE": str(cache), "GOTOOLCHAIN": "local", "GOPROXY": "off", "CGO_ENABLED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def close(self) -> None:
        self._process.communicate()

    def run(self, template: str, data: dict[str, str]) -> str:
        print(json.dumps({"template": template, "data": data}), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        if "error" in answer:
            raise TemplateError(answer["error"])
        return answer["result"]

    def run_all(self, templates: list[str], data: dict[str, str], parse=json.loads) -> list[dict]:
        return [parse(self.run(each, data)) for each in templates]
