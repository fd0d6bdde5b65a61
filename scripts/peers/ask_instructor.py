"""Has instructor extract from texts with known answers, so that `contract eval --run` can score it.

Usage: CACHE/venv/bin/python scripts/peers/ask_instructor.py URL MODEL SCHEMA TEXTS TODAY >run.jsonl

`scripts/peers/run` makes the virtual environment in CACHE. URL is a server with OpenAI's chat API,
such as http://127.0.0.1:11434/v1, and SCHEMA describes one flat object.
"""

import json
import logging
import sys
from datetime import date
from pathlib import Path
from typing import Any, Literal, Optional

import instructor
from instructor.core import IncompleteOutputException, InstructorRetryException
from openai import OpenAI
from pydantic import BaseModel, Field, create_model

PYTHON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}
MOST_OUTPUT_TOKENS = 400


def python_type(schema: dict[str, Any]) -> Any:
    """The type of a value that is not `null`."""
    if "enum" in schema:
        return Literal[tuple(word for word in schema["enum"] if word is not None)]
    if "items" in schema:
        return list[python_type(schema["items"])]  # type: ignore[misc]
    if schema.get("format") == "date":
        return date
    names = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return PYTHON_TYPES[names[0]]


def response_model(schema: dict[str, Any]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, field in schema["properties"].items():
        description = field.get("description")
        if name in schema["required"]:
            fields[name] = (python_type(field), Field(description=description))
        else:
            fields[name] = (Optional[python_type(field)], Field(None, description=description))
    return create_model("Answer", **fields)


def main(url: str, model: str, schema: str, texts: str, today: str) -> None:
    logging.disable()  # instructor logs each rejection.
    server = OpenAI(base_url=url, api_key="none")
    client = instructor.from_openai(server, mode=instructor.Mode.JSON_SCHEMA)
    answer_type = response_model(json.loads(Path(schema).read_bytes()))
    # A server with a native schema does not show it to the model, so the prompt has the descriptions.
    task = (
        f"Extract the data from the user's text. Today is {today}. Write null for what the text does "
        f"not say. Answer in JSON:\n{json.dumps(answer_type.model_json_schema(), ensure_ascii=False)}"
    )
    for text in map(json.loads, Path(texts).read_bytes().splitlines()):
        messages: Any = [{"role": "system", "content": task}, {"role": "user", "content": text["source"]}]
        try:
            answer = client.chat.completions.create(
                model=model,
                response_model=answer_type,
                messages=messages,
                temperature=0,
                max_tokens=MOST_OUTPUT_TOKENS,
            )
            verdict: dict[str, Any] = {"accepted": answer.model_dump(mode="json")}
        except (IncompleteOutputException, InstructorRetryException):
            verdict = {"failure": "exhausted"}
        print(json.dumps({"id": text["id"]} | verdict), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
