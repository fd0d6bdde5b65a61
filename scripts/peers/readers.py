"""Each reader takes a case and returns its answer, or `None` for a rejection.

instructor and BAML are told a schema's types. Its other rules are checked afterwards, so that
BAML does not drop a list's item that breaks one.
"""

import json
import operator
import subprocess
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import instructor
import json_repair
from baml_py import BamlRuntime
from baml_py.errors import BamlError
from instructor.core import IncompleteOutputException, InstructorRetryException
from openai.types.chat import ChatCompletion
from pydantic import RootModel, create_model

CORPUS = Path(__file__).resolve().parents[2] / "tests/corpus"
PYTHON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
BAML_TYPES = dict(string="string", integer="int", number="float", boolean="bool", null="null")


@dataclass
class Case:
    id: str
    kind: str
    contract: str
    reply: str
    finish: str
    expect: dict[str, Any]

    @property
    def schema_path(self) -> Path:
        return CORPUS / "schemas" / f"{self.contract}.json"

    @property
    def schema(self) -> Any:
        return json.loads(self.schema_path.read_bytes())


def read_with_contract(program: str, case: Case) -> Any:
    flags = ["--json", "--finish", case.finish, "--schema", str(case.schema_path)]
    done = subprocess.run(
        [program, "check", *flags], input=case.reply.encode(), capture_output=True
    )
    # A crash must not pass for a rejection.
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{case.id} ended with {done.returncode}: {done.stderr.decode()}")
    return json.loads(done.stdout).get("accepted")


def read_with_json_repair(case: Case, **options: Any) -> Any:
    try:
        return json_repair.loads(case.reply, **options)
    except ValueError:
        return None


def read_with_instructor(case: Case) -> Any:
    """Uses `MD_JSON`, the mode that looks for JSON in a text. The default mode takes bare JSON."""

    def create(**_request: Any) -> ChatCompletion:
        message = {"role": "assistant", "content": case.reply}
        choice = {"index": 0, "finish_reason": case.finish, "message": message}
        envelope = {"id": case.id, "object": "chat.completion", "created": 0, "model": "none"}
        return ChatCompletion.model_validate(envelope | {"choices": [choice]})

    extract: Any = instructor.patch(create=create, mode=instructor.Mode.MD_JSON)
    # Given a bare list, instructor would expect an object around it, which these replies lack.
    model: Any = RootModel[python_type(case.schema)]  # type: ignore[misc]
    try:
        return extract(response_model=model, messages=[], max_retries=0).model_dump()
    except (IncompleteOutputException, InstructorRetryException):
        return None


def python_type(schema: Any) -> Any:
    match schema:
        case {"oneOf": variants}:
            return reduce(operator.or_, map(python_type, variants))
        case {"const": word}:
            return Literal[word]
        case {"enum": words}:
            return Literal[tuple(words)]
        case {"items": item}:
            return list[python_type(item)]  # type: ignore[misc]
        case {"properties": members, "required": required}:
            fields: dict[str, Any] = {
                key: (python_type(member), ... if key in required else None)
                for key, member in members.items()
            }
            return create_model("Answer", __config__={"extra": "forbid"}, **fields)
        case {"type": [*kinds]}:
            return reduce(operator.or_, (PYTHON_TYPES[kind] for kind in kinds))
    return PYTHON_TYPES[schema["type"]]


def read_with_baml(case: Case) -> Any:
    """Makes the call behind a generated client's `b.parse.Read(reply)`."""
    classes: list[str] = []
    answer = baml_type(case.schema, classes)
    function = f'function Read() -> {answer} {{\n client "openai/none"\n prompt #"none"#\n}}'
    runtime = baml_runtime("\n".join([*classes, function]))
    context = runtime.create_context_manager()
    # With no generated classes to fill, BAML returns dictionaries.
    empty = ModuleType("empty")
    try:
        return runtime.parse_llm_response(
            "Read", case.reply, empty, empty, empty, False, context, None, None, {}
        )
    except BamlError:
        return None


@cache
def baml_runtime(program: str) -> BamlRuntime:
    return BamlRuntime.from_files("baml_src", {"main.baml": program}, {})


def baml_type(schema: Any, classes: list[str]) -> str:
    """Adds the classes that the type needs to `classes`."""
    match schema:
        case {"oneOf": variants}:
            return " | ".join(baml_type(variant, classes) for variant in variants)
        case {"const": word}:
            return json.dumps(word)
        case {"enum": words}:
            return " | ".join(map(json.dumps, words))
        case {"items": item}:
            return f"{baml_type(item, classes)}[]"
        case {"properties": members}:
            fields = [f"{key} {baml_type(member, classes)}" for key, member in members.items()]
            name = f"Class{len(classes)}"
            classes.append("\n".join([f"class {name} {{", *fields, "}"]))
            return name
        case {"type": [*kinds]}:
            return " | ".join(BAML_TYPES[kind] for kind in kinds)
    return BAML_TYPES[schema["type"]]
