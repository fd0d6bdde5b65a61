"""Makes seeded values that tend to fit a schema, and mutations of them. The oracle labels both."""

import copy
import math
import re
from collections.abc import Iterator
from random import Random
from typing import Any
from urllib.parse import unquote

from jsonpointer import resolve_pointer
from rstr import Rstr

from oracle import RANGES

TEXTS = {
    "date": "2028-02-29",
    "date-time": "2027-03-05T09:30:00.5+01:00",
    "time": "09:30:00Z",
    "duration": "P1DT2H",
    "email": "ana.li@example.com",
    "hostname": "www.example.com",
    "uri": "https://example.com/a?b=c#d",
    "uri-reference": "../a?b=c",
    "json-pointer": "/a/0",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
}
STRAYS = [None, True, False, 0, -1, 7.0, 1.5, 2**31, "", "word", "7", [], ["word"], {}, {"key": 1}]
CHARACTERS = "aZ09 _-./:@%\né٣😀"
# Optional members end at the first depth, and even required ones at the second.
SPARSE_DEPTH, MOST_DEPTH = 6, 20
MOST_LENGTH = 300


def flatten(schema: Any, root: Any, random: Random, depth: int = 0) -> dict[str, Any]:
    """Merges a schema with its reference, its `allOf` and one branch of each choice."""
    if not isinstance(schema, dict) or depth > MOST_DEPTH:
        return {}
    parts = list(schema.get("allOf", []))
    parts += [random.choice(schema[key]) for key in ("anyOf", "oneOf") if schema.get(key)]
    if "if" in schema:
        parts += random.choice([[schema["if"], schema.get("then")], [schema.get("else")]])
    if re.match("#(/|$)", schema.get("$ref", "")):
        parts.append(resolve_pointer(root, unquote(schema["$ref"][1:]), None))
    merged = dict(schema)
    for part in parts:
        part = flatten(part, root, random, depth + 1)
        members = dict(merged.get("properties", {}))
        for key, member in part.get("properties", {}).items():
            members[key] = {"allOf": [members[key], member]} if key in members else member
        required = [*listed(merged, "required"), *listed(part, "required")]
        merged = part | merged | {"properties": members, "required": required}
    return merged


def listed(schema: dict[str, Any], key: str) -> list[Any]:
    return schema[key] if isinstance(schema.get(key), list) else []


def own_examples(schema: Any) -> list[Any]:
    if not isinstance(schema, dict):
        return []
    return listed(schema, "examples") + [
        schema[key] for key in ("example", "default") if key in schema
    ]


def generate(schema: Any, root: Any, random: Random, depth: int = 0) -> Any:
    schema = flatten(schema, root, random)
    if depth > MOST_DEPTH or schema.get("nullable") and random.random() < 0.2:
        return None
    if own_examples(schema) and random.random() < 0.5:
        return random.choice(own_examples(schema))
    if "const" in schema or schema.get("enum"):
        return schema["const"] if "const" in schema else random.choice(schema["enum"])
    guess = "object" if schema.get("properties") or schema.get("required") else "string"
    kind = schema.get("type", "array" if "items" in schema else guess)
    match random.choice(kind) if isinstance(kind, list) else kind:
        case "object":
            members = choose_members(schema, random, depth)
            return {
                key: generate(member, root, random, depth + 1) for key, member in members.items()
            }
        case "array":
            first = listed(schema, "prefixItems") or listed(schema, "items")
            count = max(schema.get("minItems", 0), random.randint(0, 2) * (depth < SPARSE_DEPTH))
            items = first or [schema.get("items")] * min(count, schema.get("maxItems", count))
            return [generate(item, root, random, depth + 1) for item in items]
        case "string":
            return text(schema, random)
        case "integer" | "number":
            return number(schema, random)
        case "boolean":
            return random.random() < 0.5
    return None


def choose_members(schema: dict[str, Any], random: Random, depth: int) -> dict[str, Any]:
    members = dict(schema.get("properties", {}))
    for pattern, member in schema.get("patternProperties", {}).items():
        members.setdefault(text({"pattern": pattern}, random), member)
    if isinstance(schema.get("additionalProperties"), dict):
        members.setdefault("key", schema["additionalProperties"])
    count = random.randint(0, 6 if depth == 0 else 3) * (depth < SPARSE_DEPTH)
    keys = listed(schema, "required") + random.sample(list(members), min(count, len(members)))
    return {key: members.get(key) for key in keys}


def text(schema: dict[str, Any], random: Random) -> str:
    if schema.get("format") in TEXTS:
        return TEXTS[schema["format"]]
    low, high = schema.get("minLength", 0), schema.get("maxLength", math.inf)
    if "pattern" in schema:
        try:
            tries = (Rstr(random).xeger(schema["pattern"]) for _ in range(10))
            return next(
                it
                for it in tries
                if low <= len(it) <= high and not re.search("[\ud800-\udfff]", it)
            )
        except (re.error, IndexError, KeyError, ValueError, StopIteration):
            pass  # `rstr` reads only some patterns, and plain letters fit many of the others.
    # A value on a limit is one mutation away from crossing it.
    lengths = [low, min(max(low, 4), high)] + [high] * (high <= MOST_LENGTH)
    return "".join(random.choices("abcdef", k=int(random.choice(lengths))))


def number(schema: dict[str, Any], random: Random) -> float:
    steps = {"minimum": 0, "maximum": 0, "exclusiveMinimum": 1, "exclusiveMaximum": -1}
    limits = [schema[key] + steps[key] for key in steps if type(schema.get(key)) in (int, float)]
    plain = random.randint(0, 9) * schema.get("multipleOf", 1)
    return random.choice(limits or [plain, plain, *RANGES.get(schema.get("format", ""), [])])


def mutate(value: Any, random: Random) -> Any:
    """A copy with one change, at any depth."""
    holder = [copy.deepcopy(value)]
    parent, key = random.choice(list(places(holder)))
    parent[key] = random.choice(
        STRAYS if random.random() < 0.3 else neighbours(parent[key], random)
    )
    return holder[0]


def places(parent: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(parent, dict | list):
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            yield parent, key
            yield from places(parent[key])


def neighbours(value: Any, random: Random) -> list[Any]:
    match value:
        case bool() | None:
            return STRAYS
        case int() | float():
            return [value + 1, value - 1, value + 0.5, -value, str(value)]
        case str():
            at, new = random.randint(0, len(value)), random.choice(CHARACTERS)
            return [value + new, value[:-1], value[:at] + new + value[at + 1 :], value.swapcase()]
        case list():
            return [value[1:], value + value[:1], value + [random.choice(STRAYS)], *value[:1]]
    gone = random.choice([*value] or [""])
    fewer = {key: member for key, member in value.items() if key != gone}
    return [fewer, fewer | {gone + "_": value.get(gone)}, value | {"extra": random.choice(STRAYS)}]
