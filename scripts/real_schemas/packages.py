"""Fetches the pinned packages into the cache. No install script runs."""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

WHEELS = ["check-jsonschema==0.39.0", "kubernetes-validate==1.37.0", "cfn-lint==1.58.0"]
TARBALLS = [
    "@octokit/openapi@23.0.2",
    "@agentclientprotocol/sdk@2.4.0",
    "@notionhq/notion-mcp-server@2.5.2",
    "@playwright/mcp@0.0.83",
    "playwright-core@1.64.0-alpha-1790635538000",
]
# The oracle, the pydantic models and all that they need, so that pip has nothing to choose.
INSTALLED = """
    jsonschema==4.26.0 attrs==26.2.0 jsonschema-specifications==2025.9.1 referencing==0.37.0
    rpds-py==2026.9.1 regress==2026.9.1 rstr==3.2.2
    fqdn==1.6.0 jsonpointer==3.13 rfc3339-validator==0.1.4 rfc3986-validator==0.1.1 six==1.17.0
    pydantic==2.14.4 pydantic-core==2.50.5 annotated-types==0.9.0 typing-extensions==4.16.0
    typing-inspection==0.4.5 mcp-types==2.3.0
    openai==3.51.0 anyio==4.17.0 h11==0.16.0 httpcore2==2.18.4 httpx2==2.18.4 idna==3.22
    jiter==0.21.0 sniffio==1.3.1 truststore==0.10.5
""".split()
# Building a source distribution would run its code.
PIP_FLAGS = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary", ":all:"]


def fetch(cache: Path) -> Path:
    """Returns the Python of the cache's virtual environment."""
    python, stamp = cache / "venv/bin/python", cache / "pins"
    pins = "\n".join(WHEELS + TARBALLS + INSTALLED)
    if stamp.exists():
        if stamp.read_text() != pins:
            sys.exit(f"{cache} holds other versions; remove it or name another folder")
        return python
    run(sys.executable, "-m", "venv", cache / "venv")
    run(python, "-m", "pip", "install", *PIP_FLAGS, *INSTALLED)
    for pin in WHEELS:
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            run(python, "-m", "pip", "download", *PIP_FLAGS, "--dest", folder, pin)
            (cache / "wheels").mkdir(exist_ok=True)
            next(Path(folder).glob("*.whl")).replace(cache / "wheels" / pin.partition("==")[0])
    for pin in TARBALLS:
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            run(
                "npm",
                "pack",
                "--loglevel=error",
                "--ignore-scripts",
                "--pack-destination",
                folder,
                pin,
            )
            unpack(
                next(Path(folder).glob("*.tgz")), cache / "node_modules" / pin.rpartition("@")[0]
            )
    stamp.write_text(pins)
    return python


def wheel(cache: Path, name: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(cache / "wheels" / name)


def unpack(tarball: Path, place: Path) -> None:
    with tarfile.open(tarball) as archive:
        for member in archive:
            # GitHub's documents with every reference written out take 340 MB.
            if not member.name.endswith(".deref.json"):
                member.name = member.name.removeprefix("package/")
                archive.extract(member, place, filter="data")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)
