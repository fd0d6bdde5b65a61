"""Asks the `contract` command about one schema."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Command:
    program: str
    schema: Path

    def refusal(self) -> str | None:
        done = self.run("schema", "--unenforced", statuses=(0, 2))
        return done.stderr.replace(f"{self.schema}: ", "").strip() if done.returncode else None

    def examples(self) -> list[Any]:
        runs = [self.run("example", *flags, statuses=(0, 2)) for flags in ([], ["--sparse"])]
        return [json.loads(done.stdout) for done in runs if done.returncode == 0]

    def faults(self, values: list[Any]) -> list[str | None]:
        """A batch imports the schema only once."""
        lines = "\n".join(json.dumps({"source": "", "gold": value}) for value in values)
        done = self.run("check", "--strict", "--batch", text=lines, statuses=(0, 1))
        verdicts = [json.loads(line) for line in done.stdout.split("\n") if line]
        # A batch must have a source, and with one a copy of the prompt's example is `ungrounded`.
        # That layer is only reached by a value that fits the schema.
        return [
            None if "accepted" in it or it["rejected"] == "ungrounded" else it["message"]
            for it in verdicts
        ]

    def run(
        self, *words: str, text: str = "", statuses: tuple[int, ...]
    ) -> subprocess.CompletedProcess[str]:
        command = [self.program, *words, "--schema", str(self.schema)]
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        # A crash must not pass for a refusal or a rejection.
        if done.returncode not in statuses:
            raise RuntimeError(f"{' '.join(command)} ended with {done.returncode}: {done.stderr}")
        return done
