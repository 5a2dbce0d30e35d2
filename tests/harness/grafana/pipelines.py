"""Fleet Management's pipelines, which speak Connect with protocol buffers."""

import base64

from ..bridge.plugin import decode, encode
from .server import Call, Routes, Table

routes = Routes()
NAME, ID = 1, 7
MISSING = 404, {"code": "not_found"}


def on(procedure: str):
    return routes.on("POST", "/pipeline.v1.PipelineService/" + procedure, None)


def pipelines(call: Call) -> Table:
    user, _, token = base64.b64decode(call.headers["Authorization"].removeprefix("Basic ")).decode().partition(":")
    return call.cloud.check(token, "fleet-management:write", call.cloud.stack(user)).stack.tables["pipelines"]


@on("CreatePipeline")
def create_pipeline(call: Call):
    (message,), number = decode(call.raw)[1], str(call.cloud.new_id())
    pipeline = {"name": decode(message)[NAME][0].decode(), "message": message + encode({ID: number})}
    return pipelines(call).add(number, pipeline, unique="name")["message"]


@on("GetPipeline")
def get_pipeline(call: Call):
    found = pipelines(call).get(b"".join(decode(call.raw)[2]).decode())
    return found["message"] if found else MISSING
