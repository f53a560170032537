"""The bodies of the HTTP calls, and the OpenAPI description that is made from them."""

from importlib.metadata import version
from inspect import Parameter
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from dripstone.mcp.calls import CALLS, Call
from dripstone.mcp.shapes import Name

MAX_BODY = 4 * 1024 * 1024

ERRORS = {
    400: "Bad input. Nothing was written",
    401: "No key, or one that is unknown or revoked",
    403: "The key is for another scope",
    404: "Nothing in this scope has that id",
    409: "A check refused it",
    413: f"The body is over {MAX_BODY:,} bytes",
    503: "The store cannot be read or written",
}

_Scope = Annotated[Name | None, Field(description="Needed with a key for all scopes. Any other key implies its own.")]


class Failure(BaseModel):
    error: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def body_of(call: Call) -> type[BaseModel]:
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is Parameter.empty else each.default)
        for each in call.parameters
    }
    rules = ConfigDict(extra="forbid", strict=True)
    return create_model(f"{call.name.title()}Body", __config__=rules, **fields, scope=(_Scope, None))


def description() -> dict[str, Any]:
    types = {
        **{f"{call.name} body": body_of(call) for call in CALLS},
        **{call.name: call.result for call in CALLS},
        "failure": Failure,
        "health": Health,
    }
    schemas, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(kind)) for name, kind in types.items()],
        ref_template="#/components/schemas/{model}",
    )

    def content(name: str) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schemas[name, "validation"]}}}

    def failures(*statuses: int) -> dict[str, Any]:
        return {str(status): {"description": ERRORS[status], **content("failure")} for status in statuses}

    calls = {
        f"/v1/{call.name}": {
            "post": {
                "operationId": call.name,
                "description": call.run.__doc__,
                "requestBody": {"required": True, **content(f"{call.name} body")},
                "responses": {"200": {"description": "The result", **content(call.name)}, **failures(*ERRORS)},
            }
        }
        for call in CALLS
    }
    seq = {"type": "string", "pattern": "^[0-9]{1,18}$"}
    events = {
        "operationId": "events",
        "description": "Follow the log as server-sent events. Each one's id is its seq. Needs a key for all scopes.",
        "parameters": [
            {"name": "after", "in": "query", "description": "Start after this event.", "schema": seq},
            {"name": "Last-Event-ID", "in": "header", "description": "The same, and it comes first.", "schema": seq},
        ],
        "responses": {
            "200": {"description": "Events", "content": {"text/event-stream": {"schema": {"type": "string"}}}},
            **failures(400, 401, 403, 503),
        },
    }
    health = {
        "operationId": "health",
        "description": "Whether the store can be read.",
        "security": [],
        "responses": {"200": {"description": "It can", **content("health")}, **failures(503)},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Dripstone", "version": version("dripstone")},
        "security": [{"key": []}],
        "paths": {**calls, "/v1/events": {"get": events}, "/health": {"get": health}},
        "components": {"schemas": shared["$defs"], "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }
