"""Gets the benchmark programs from Debian's packages, by name."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install(*packages: str) -> None:
    subprocess.run([ROOT / "scripts" / "install-packages", *packages], check=True)


def _source_options(directory: Path, release: str) -> list[str]:
    """Derive a private list of source archives from the machine's own list of binary ones."""
    parts, lists = directory / "apt" / "parts", directory / "apt" / "lists"
    options = ["-qq", "-o", f"Dir::Etc::SourceParts={parts}", "-o", f"Dir::State::Lists={lists}"]
    options += ["-o", "Dir::Etc::SourceList=/dev/null", "-o", "Dir::Cache::pkgcache="]
    options += ["-o", "Dir::Cache::srcpkgcache=", "-o", "APT::Sandbox::User=root"]
    if not any(lists.glob("*Sources*")):
        parts.mkdir(parents=True, exist_ok=True)
        (lists / "partial").mkdir(parents=True, exist_ok=True)
        apt = Path("/etc/apt")
        for path in [*apt.glob("sources.list"), *apt.glob("sources.list.d/debian*")]:
            text = re.sub(r"(?m)^(Types: |)deb\b(?!-)( deb-src)?", r"\1deb-src", path.read_text())
            if release:
                text = re.sub(r"\bbookworm\b", release, text)
            (parts / path.name).write_text(text)
        subprocess.run(["apt-get", *options, "update"], check=True)
    return options


def source(directory: Path, package: str, release: str = "") -> Path:
    """Return the unpacked source of a package, fetching it the first time. By default it is from
    the machine's own release of Debian."""
    directory /= release

    def unpacked() -> list[Path]:
        return [path for path in directory.glob(f"{package}-*") if path.is_dir()]

    if not unpacked():
        install("dpkg-dev")
        print(f"fetching the source of {package}", flush=True)
        os.makedirs(directory, exist_ok=True)
        command = ["apt-get", *_source_options(directory, release), "source", package]
        subprocess.run(command, cwd=directory, check=True, stdout=subprocess.DEVNULL)
    return unpacked()[0]
