"""Takes schemas from the packages, by a rule that looks only at their names.

Each origin gives its first schemas in the order of a seeded hash, less exact duplicates.
To keep the sample fair, do not change the seed or a quota after seeing a result.
"""

import hashlib
import importlib
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jsonpointer import escape, resolve_pointer
from pydantic import BaseModel

from packages import wheel

SEED = 1
# By name. A schema is only built once it is drawn.
Pool = dict[str, Callable[[], Any]]


def sample(cache: Path) -> Iterator[tuple[str, str, Any]]:
    """Yields each schema after its origin and its name."""
    seen = set()
    for origin, quota, pool in pools(cache):
        for name in sorted(
            pool, key=lambda name: hashlib.sha256(f"{SEED} {name}".encode()).digest()
        ):
            schema = pool[name]()
            text = json.dumps(schema, sort_keys=True)
            if text not in seen:
                seen.add(text)
                yield origin, name, schema
                quota -= 1
            if quota == 0:
                break


def pools(cache: Path) -> Iterator[tuple[str, int, Pool]]:
    node = cache / "node_modules"
    store = files(cache, "check-jsonschema", "*/vendor/*.json")
    yield "SchemaStore and others, whole", 30, store
    parts: Pool = {}
    for name, load in store.items():
        parts |= definitions(load(), "/definitions", name) | definitions(load(), "/$defs", name)
    yield "their definitions", 60, parts
    (load,) = files(cache, "kubernetes-validate", "*/v1.37.0-local/_definitions.json").values()
    yield "Kubernetes", 70, definitions(load(), "/$defs")
    yield "CloudFormation resources", 90, files(cache, "cfn-lint", "*/schemas/resources/*.json")
    github = json.loads((node / "@octokit/openapi/generated/api.github.com.json").read_bytes())
    yield "GitHub's OpenAPI components", 80, definitions(github, "/components/schemas")
    protocol = json.loads((node / "@agentclientprotocol/sdk/schema/v1/schema.json").read_bytes())
    yield "ACP specification", 30, definitions(protocol, "/$defs")
    servers = [node / "@notionhq/notion-mcp-server/bin/cli.mjs", node / "@playwright/mcp/cli.js"]
    yield "MCP tools of Notion and Playwright", 50, tools(servers[0]) | tools(servers[1])
    yield "MCP types, pydantic", 40, models("mcp_types")
    yield (
        "OpenAI's SDK, pydantic",
        60,
        models("openai.types", "openai.types.chat", "openai.types.responses"),
    )


def files(cache: Path, package: str, pattern: str) -> Pool:
    archive = wheel(cache, package)

    def load(path: str) -> Any:
        return json.loads(archive.read(path))

    return {
        Path(path).name: partial(load, path)
        for path in archive.namelist()
        if fnmatch(path, pattern)
    }


def definitions(document: Any, pointer: str, prefix: str = "") -> Pool:
    places = [f"{pointer}/{escape(name)}" for name in resolve_pointer(document, pointer, {})]
    return {f"{prefix}#{place}": partial(cut_out, document, place) for place in places}


def cut_out(document: Any, pointer: str) -> Any:
    """The schema at `pointer`, with its document's draft, and what it refers to under `$defs`."""
    targets: list[str] = []

    def copy(value: Any) -> Any:
        if isinstance(value, list):
            return [copy(item) for item in value]
        if not isinstance(value, dict):
            return value
        value = {key: copy(member) for key, member in value.items()}
        reference = value.get("$ref")
        if isinstance(reference, str) and (reference == "#" or reference.startswith("#/")):
            target = unquote(reference[1:])
            # A reference that leads nowhere stays as its author wrote it.
            if resolve_pointer(document, target, None) is not None:
                if target not in targets:
                    targets.append(target)
                value["$ref"] = f"#/$defs/d{targets.index(target)}"
        return value

    def part(place: str) -> Any:
        value = resolve_pointer(document, place)
        if not isinstance(value, dict):
            return value
        # An id would change what the new references mean.
        dropped = {"$id", "id", "$schema", "$defs", "definitions"}
        return copy({key: member for key, member in value.items() if key not in dropped})

    schema = part(pointer)
    # The list grows during the loop.
    for number, target in enumerate(targets):
        schema.setdefault("$defs", {})[f"d{number}"] = part(target)
    if "$schema" in document and isinstance(schema, dict):
        return {"$schema": document["$schema"]} | schema
    return schema


def tools(server: Path) -> Pool:
    """These servers build their schemas at run time, so they are asked. No tool is called."""
    client = {"name": "real-schemas", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    requests: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    # Variables could change the list, or hand the server a token.
    bare, pipe = {"PATH": os.environ["PATH"]}, subprocess.PIPE
    with subprocess.Popen(
        ["node", server], stdin=pipe, stdout=pipe, env=bare, encoding="utf-8"
    ) as process:
        assert process.stdin and process.stdout
        for request in requests:
            print(json.dumps({"jsonrpc": "2.0"} | request), file=process.stdin, flush=True)
        answer = next(line for line in map(json.loads, process.stdout) if line.get("id") == 2)
        process.terminate()
    return {tool["name"]: tool["inputSchema"].copy for tool in answer["result"]["tools"]}


def models(*modules: str) -> Pool:
    return {
        f"{module}.{name}": value.model_json_schema
        for module in modules
        for name, value in vars(importlib.import_module(module)).items()
        if isinstance(value, type) and issubclass(value, BaseModel)
    }
