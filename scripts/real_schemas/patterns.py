"""Patterns as docs/schemas.md describes them, on an engine that the command does not use."""

import re
from functools import cache

from regress import Regex, RegressError

JAVA_CLASSES = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": r"!-/:-@\x5b-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Space": r" \t-\r",
    "Cntrl": r"\x00-\x1f\x7f",
}
OUTSIDE_CLASSES = {r"\A": "(?<![^])", r"\Z": "(?![^])", r"\z": "(?![^])", "(?P<": "(?<"}
TOKEN = re.compile(r"\\[pP](?:\{[^}]*\}|\w)|\\u\{\w+\}|\\.|\(\?P<|\{\d+,?\d*\}|.", re.DOTALL)
CLASS_ESCAPE = re.compile(r"\\[dDsSwWpP]")


def search(pattern: str, text: str) -> bool:
    return compiled(pattern).find(text) is not None


@cache
def compiled(pattern: str) -> Regex:
    try:
        return Regex(with_scoped_flags(for_unicode_mode(pattern)), "u")
    except RegressError as error:
        raise re.error(f"{error} in {pattern}") from None


def with_scoped_flags(pattern: str) -> str:
    """`(?i)` holds to the end of its group, and ECMAScript has only `(?i:..)`."""
    written = ""
    groups: list[list[str]] = [[]]
    for token in re.findall(r"\(\?[ims]+\)|\[(?:\\.|[^]\\])*\]|\\.|.", pattern, re.DOTALL):
        if token.startswith("(?"):
            token = token[:-1] + ":"
            groups[-1].append(token)
        elif token == "(":
            groups.append([])
        elif token == "|":
            token = ")" * len(groups[-1]) + "|" + "".join(groups[-1])
        elif token == ")" and len(groups) > 1:
            token += ")" * len(groups.pop())
        written += token
    return written + ")" * len(groups[0])


def for_unicode_mode(pattern: str) -> str:
    """Only this mode knows `\\p{L}`, but it refuses loose spellings such as `\\_` and `[\\w-.]`."""
    tokens = ["", *TOKEN.findall(pattern), ""]
    written, in_class = [], False
    for before, token, after in zip(tokens, tokens[1:], tokens[2:]):
        if token == "[" and not in_class or token == "]" and in_class:
            in_class = not in_class
        elif token[:2] in (r"\p", r"\P"):
            name = token[2:].strip("{}")
            if token[1] == "p" and name in JAVA_CLASSES:
                token = JAVA_CLASSES[name] if in_class else f"[{JAVA_CLASSES[name]}]"
            else:
                token = f"{token[:2]}{{{name}}}"
        elif token in OUTSIDE_CLASSES and not in_class:
            token = OUTSIDE_CLASSES[token]
        elif re.fullmatch(r"\\[^a-zA-Z0-9]|[]{}]", token) or (
            token == "-" and in_class and (CLASS_ESCAPE.match(before) or CLASS_ESCAPE.match(after))
        ):
            token = rf"\u{{{ord(token[-1]):x}}}"
        written.append(token)
    return "".join(written)
