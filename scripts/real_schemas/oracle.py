"""Python's `jsonschema`, with the rules in which docs/schemas.md departs from it."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any

from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, FormatChecker
from jsonschema import ValidationError, _keywords, _legacy_keywords, _utils, validators
from referencing import Registry

import patterns

Errors = Iterator[ValidationError]
OLD, NEW = Draft7Validator.VALIDATORS, Draft202012Validator.VALIDATORS

# Four keywords match patterns, and `jsonschema` has no setting for their engine.
for module in (_keywords, _legacy_keywords, _utils):
    setattr(module, "re", patterns)

FORMATS = FormatChecker(
    [
        "date",
        "date-time",
        "time",
        "hostname",
        "uri",
        "uri-reference",
        "json-pointer",
        "ipv4",
        "ipv6",
    ]
)
# `jsonschema` takes any text with an `@` for an email, and is loose about the other two as well.
ATOM, LABEL = r"[\w!#$%&'*+/=?^`{|}~-]+", r"[a-z\d]([a-z\d-]*[a-z\d])?"
AMOUNT, HEX = r"\d+([.,]\d+)?", r"[\da-f]"
GRAMMARS = {
    "email": rf'(?i)({ATOM}(\.{ATOM})*|"([ !#-\[\]-~]|\\[ -~])*")'
    rf"@({LABEL}(\.{LABEL})*|\[[!-Z^-~]+\])",
    "duration": rf"-?P(?=.)({AMOUNT}Y)?({AMOUNT}M)?({AMOUNT}W)?({AMOUNT}D)?"
    rf"(T(?=.)({AMOUNT}H)?({AMOUNT}M)?({AMOUNT}S)?)?",
    "uuid": rf"(?i){HEX}{{8}}(-{HEX}{{4}}){{3}}-{HEX}{{12}}",
} | {
    f"uuid{version}": rf"(?i){HEX}{{8}}-{HEX}{{4}}-{version}{HEX}{{3}}-[89ab]{HEX}{{3}}-{HEX}{{12}}"
    for version in range(1, 9)
}
RANGES: dict[str, tuple[float, float]] = {"float": (-3.4028235e38, 3.4028235e38)}
for bits in (8, 16, 32, 64):
    RANGES[f"int{bits}"] = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    RANGES[f"uint{bits}"] = (0, 2**bits - 1)


def fits(grammar: str, value: Any) -> bool:
    return not isinstance(value, str) or re.fullmatch(grammar, value, re.ASCII) is not None


def is_within(low: float, high: float, value: Any) -> bool:
    return type(value) not in (int, float) or low <= Fraction(str(value)) <= high


def is_one_line(check: Callable[[Any], bool], value: Any) -> bool:
    """The libraries behind these formats match up to `$`, which passes a last line break."""
    return not (isinstance(value, str) and value.endswith("\n")) and check(value)


for name in ["date-time", "time", "hostname", "uri", "uri-reference"]:
    check, raises = FORMATS.checkers[name]
    FORMATS.checks(name, raises)(partial(is_one_line, check))
for name, grammar in GRAMMARS.items():
    FORMATS.checks(name)(partial(fits, grammar))
for name, (low, high) in RANGES.items():
    FORMATS.checks(name)(partial(is_within, low, high))


def nullable_type(validator: Any, types: Any, value: Any, schema: Any) -> Errors:
    if value is not None or schema.get("nullable") is not True:
        yield from NEW["type"](validator, types, value, schema)


def items(validator: Any, inner: Any, value: Any, schema: Any) -> Errors:
    keywords = OLD if isinstance(inner, list) or "prefixItems" not in validator.VALIDATORS else NEW
    yield from keywords["items"](validator, inner, value, schema)


def bound(keyword: str, validator: Any, limit: Any, value: Any, schema: Any) -> Errors:
    """Reads `exclusiveMinimum` and its twin as a flag or as a number, whatever the draft."""
    if not isinstance(limit, bool):
        is_flagged = schema.get(f"exclusive{keyword.title()}") is True
        keywords = Draft4Validator.VALIDATORS if is_flagged else NEW
        yield from keywords[keyword](validator, limit, value, schema)


def multiple_of(validator: Any, step: Any, value: Any, schema: Any) -> Errors:
    """JSON's numbers are decimal, and in floats 0.07 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


@cache
def adjusted(draft: Any) -> Any:
    bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
    keywords: dict[str, Any] = {name: partial(bound, name) for name in bounds}
    keywords |= {name: OLD[name] for name in ["dependencies", "additionalItems"]}
    keywords |= {"type": nullable_type, "items": items, "multipleOf": multiple_of}
    # A version registers the class, or a reference to a place with `$schema` would leave it.
    return validators.extend(draft, keywords, "adjusted", Draft202012Validator.TYPE_CHECKER)


def judge(schema: Any) -> Callable[[Any], str | None]:
    """The function returns a value's first fault, if it has one."""
    declared = schema.get("$schema", "") if isinstance(schema, dict) else ""
    drafts = {
        "draft-04": Draft4Validator,
        "draft-06": validators.Draft6Validator,
        "draft-07": Draft7Validator,
        "2019-09": validators.Draft201909Validator,
    }
    draft = next((drafts[name] for name in drafts if name in declared), Draft202012Validator)
    # With a registry of its own, `jsonschema` fetches nothing.
    validator = adjusted(draft)(schema, registry=Registry(), format_checker=FORMATS)

    def first_fault(value: Any) -> str | None:
        error = next(validator.iter_errors(value), None)
        return None if error is None else f"{error.json_path}: {error.validator}: {error.message}"

    return first_fault
