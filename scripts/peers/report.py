"""Gives each dirty reply to each reader, and prints the counts as a table.

Standard error lists each wrong value, so that you can judge it yourself.
"""

import json
import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from typing import Any

from jsonschema import Draft202012Validator

import readers
from readers import Case

COLUMNS = {
    "recovered": "Recovered",
    "rejected": "Rejected as expected",
    "wrong": "Wrong values",
    "coerced": "Of those, only coerced",
    "at limit": "Of those, at the token limit",
}


def outcomes(case: Case, answer: Any) -> list[str]:
    """Any rejection will do, whatever its kind. An `either` case counts only if it is wrong."""
    validator = Draft202012Validator(
        case.schema, format_checker=Draft202012Validator.FORMAT_CHECKER
    )
    if answer is None or not validator.is_valid(answer):
        return ["rejected"] if "reject" in case.expect else []
    if without_nulls(answer) == without_nulls(case.expect.get("accept", case.expect.get("either"))):
        return ["recovered"] if "accept" in case.expect else []
    if is_only_coerced(case, answer):
        return ["wrong", "coerced"]
    # json_repair and BAML's parser see no finish reason, but their caller could check it.
    return ["wrong", "at limit"] if case.finish == "length" else ["wrong"]


def without_nulls(value: Any) -> Any:
    """A member that is `null` equals a member that is absent."""
    if isinstance(value, dict):
        return {key: without_nulls(member) for key, member in value.items() if member is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def is_only_coerced(case: Case, answer: Any) -> bool:
    """The reply's only fault is its structure, and the answer has just the values that it states.

    Keys, nesting, letter case and the quotes of a number may differ.
    """
    if case.expect.get("reject") != "structure":
        return False
    return Counter(scalars(answer)) == Counter(scalars(readers.read_with_json_repair(case)))


def scalars(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from scalars(inner)
    elif value is not None:
        yield str(value).casefold().removesuffix(".0")


def main(program: str) -> None:
    logging.disable()  # instructor logs each rejection.
    lines = (readers.CORPUS / "dirty.jsonl").read_bytes().splitlines()
    cases = [Case(**json.loads(line)) for line in lines]
    expected = Counter(word for case in cases for word in case.expect)
    totals = {"recovered": f" of {expected['accept']}", "rejected": f" of {expected['reject']}"}
    json_repair = f"json_repair {version('json-repair')}"
    rows: dict[str, Callable[[Case], Any]] = {
        "contract": partial(readers.read_with_contract, program),
        json_repair: readers.read_with_json_repair,
        f"{json_repair}, given the schema": (
            lambda case: readers.read_with_json_repair(case, schema=case.schema)
        ),
        f"instructor {version('instructor')}": readers.read_with_instructor,
        f"BAML {version('baml-py')}": readers.read_with_baml,
    }
    table = [["Reader", *COLUMNS.values()], ["---"] * (len(COLUMNS) + 1)]
    for name, read in rows.items():
        counts: Counter[str] = Counter()
        for case in cases:
            answer = read(case)
            found = outcomes(case, answer)
            counts.update(found)
            if "wrong" in found:
                text = json.dumps(answer, ensure_ascii=False)
                print(f"{name}: {case.id}: {', '.join(found)}: {text}", file=sys.stderr)
        table.append([name, *(f"{counts[key]}{totals.get(key, '')}" for key in COLUMNS)])
    for row in table:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main(sys.argv[1])
