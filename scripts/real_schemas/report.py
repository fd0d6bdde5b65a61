"""Holds the command against the oracle on each schema, and prints the result as Markdown."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import instances
import oracle
import origins
from command import Command

TRIES, MOST_VALID, MUTATIONS = 40, 10, 6
COLUMNS = ["Schemas", "Imported", "Valid instances", "Invalid instances", "Disagreements"]


@dataclass
class Report:
    rows: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    refusals: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    disagreements: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def add(self, origin: str, name: str, schema: Any, command: Command) -> None:
        row, label = self.rows[origin], f"{code(name)} ({command.schema.name})"
        row["Schemas"] += 1
        if refusal := command.refusal():
            self.refusals[cause(refusal)].append(f"{label}: {code(refusal)}")
            return
        row["Imported"] += 1
        judge = oracle.judge(schema)
        try:
            values = instances_of(name, schema, command.examples(), judge)
            labels = [judge(value) for value in values]
        except re.error as error:
            self.gaps.append(
                f"{label}: not compared, as the oracle cannot read a pattern: {code(str(error))}"
            )
            return
        if None not in labels:
            self.gaps.append(f"{label}: no valid instance was found")
        verdicts = zip(values, labels, command.faults(values), strict=True)
        for number, (value, theirs, ours) in enumerate(verdicts):
            row["Valid instances" if theirs is None else "Invalid instances"] += 1
            if (theirs is None) != (ours is None):
                row["Disagreements"] += 1
                kept = command.schema.with_suffix(f".{number}.json")
                kept.write_text(json.dumps(value))
                who = "`jsonschema`" if ours is None else "the command"
                self.disagreements.append(
                    f"{label}: only {who} rejects {kept.name}: {code(theirs or ours or '')}"
                )

    def show(self) -> None:
        print("| Origin |", " | ".join(COLUMNS), "|\n|---|" + "---|" * len(COLUMNS))
        for origin, row in [*self.rows.items(), ("all", sum(self.rows.values(), Counter()))]:
            print(f"| {origin} |", " | ".join(f"{row[column]:,}" for column in COLUMNS), "|")
        sections = {f"Refused: {cause}": lines for cause, lines in sorted(self.refusals.items())}
        for title, lines in (
            sections | {"Disagreements": self.disagreements, "Gaps": self.gaps}
        ).items():
            print(f"\n## {title} ({len(lines)})\n", *(f"- {line}" for line in lines), sep="\n")


def instances_of(
    name: str, schema: Any, examples: list[Any], judge: Callable[[Any], str | None]
) -> list[Any]:
    random = Random(f"{origins.SEED} {name}")
    made = distinct([instances.generate(schema, schema, random) for _ in range(TRIES)])
    valid = [value for value in made if judge(value) is None][:MOST_VALID]
    # The command's examples come last, so that a change in them leaves the other instances alone.
    bases = distinct(instances.own_examples(schema) + valid + examples)
    return distinct(
        bases + made + [instances.mutate(base, random) for base in bases for _ in range(MUTATIONS)]
    )


def distinct(values: list[Any]) -> list[Any]:
    return list({json.dumps(value): value for value in values}.values())


def cause(refusal: str) -> str:
    """The message without its place and what it quotes, but for keywords such as `$ref`."""
    reason = refusal.split("\n")[0].split("#", 1)[-1].split(": ", 1)[-1]
    return re.sub(r'`[^`]*`|"[^"]*"', lambda it: it[0] if it[0].startswith("`$") else "…", reason)


def code(text: str) -> str:
    line = " ".join(text.split())
    return f"`` {line if len(line) <= 300 else line[:200] + ' … ' + line[-100:]} ``"


def main(program: str, cache: Path) -> None:
    report, folder = Report(), cache / "schemas"
    folder.mkdir(exist_ok=True)
    for number, (origin, name, schema) in enumerate(origins.sample(cache)):
        if origin not in report.rows:
            print(f"checking {origin}", file=sys.stderr)
        path = folder / f"{number:03}.json"
        path.write_text(json.dumps(schema))
        report.add(origin, name, schema, Command(program, path))
    report.show()
    print(f"the files that the report names are in {folder}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
