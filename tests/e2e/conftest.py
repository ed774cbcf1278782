"""End-to-end tests run the programs of the build tree that EDGEWISE_BUILD names."""

import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
BIN = Path(os.environ["EDGEWISE_BUILD"]).resolve() / "bin"
sys.path.insert(0, str(TESTS / "oracle"))
os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"
os.environ["EDGEWISE_CHECK"] = "1"
for inherited in "EDGEWISE_PROFILE_DIR", "EDGEWISE_TEST", "EDGEWISE_TEST_LABEL", "MAKEFLAGS":
    os.environ.pop(inherited, None)
needs_llvm = pytest.mark.skipif(not (BIN / "edgewise-cc").exists(), reason="built without LLVM")
needs_root = pytest.mark.skipif(os.getuid() != 0, reason="needs root")
NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups"


def llvm(tool):
    command = ["edgewise-cc", f"-print-prog-name={tool}"]
    return subprocess.check_output(command, text=True).strip()


def opt():
    return f"{llvm('opt')} -load-pass-plugin {BIN.parent}/lib/edgewise/plugin.so -verify-each"


def parse_lcov(text):
    """{path: {"lines": {number: count}, "branches": {number: [taken]}, "functions": {name: count}}}"""
    files = {}
    for record in text.splitlines():
        kind, _, rest = record.partition(":")
        if kind == "SF":
            file = files.setdefault(rest, {"lines": {}, "branches": {}, "functions": {}})
        elif kind == "DA":
            number, count = map(int, rest.split(",")[:2])
            file["lines"][number] = file["lines"].get(number, 0) + count
        elif kind == "BRDA":
            number, *_, taken = rest.split(",")
            file["branches"].setdefault(int(number), []).append(None if taken == "-" else int(taken))
        elif kind == "FNDA":
            count, name = rest.split(",", 1)
            file["functions"][name] = file["functions"].get(name, 0) + int(count)
    return files


class Workspace:
    """A scratch directory to write files and run shell commands in."""

    def __init__(self, path):
        self.path = path

    def __str__(self):
        return str(self.path)

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def copy(self, *names):
        """Bring in files from tests/programs."""
        for name in names:
            self.write(name, (TESTS / "programs" / name).read_bytes())

    def run(self, command, status=0, timeout=300, **options):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-ec", command],
            cwd=self.path,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            **options,
        )
        assert status is None or done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
        return done

    def out(self, command):
        return self.run(command).stdout

    def fails(self, command):
        """The one-line message of a command that must fail cleanly."""
        message = self.run(command, status=1).stderr
        assert "error: " in message
        return message

    def lcov(self, options=""):
        files = parse_lcov(self.out(f"edgewise report --format lcov {options}"))
        return {os.path.relpath(path, self.path): file for path, file in files.items()}

    def count(self, name, marker, options=""):
        """The reported count of the one line of a file that holds `marker`."""
        lines = (self.path / name).read_text().splitlines()
        (number,) = [n for n, text in enumerate(lines, 1) if marker in text]
        return self.lcov(options)[name]["lines"][number]

    def expected_counts(self, file, options="", passes=""):
        """(function, text, count) for each block of an IR file , by its weights."""
        printed = self.out(f"{opt()} {options} -passes={passes}edgewise-print-frequencies -S {file} -o annotated.ll")
        code = (self.path / "annotated.ll").read_text()
        blocks = []
        for name, rows in re.findall(r"function (.*)\n((?: .*\n)*)", printed):
            heading, body = re.search(rf"(?ms)^(define [^\n]*@{re.escape(name)}\([^\n]*)\n(.*?)^}}", code).groups()
            node = re.search(r"!prof (!\d+)", heading)
            entries = int(re.search(rf'(?m)^{node[1]} = .*count", i64 (\d+)', code)[1]) if node else 0
            frequencies = re.findall(r"frequency ([^,\n]+)", rows)
            blocks += [
                (name, text, entries * float(f)) for text, f in zip(body.split("\n\n"), frequencies, strict=True)
            ]
        return blocks

    def entries(self, function, profile="."):
        shown = json.loads(self.out(f"edgewise show --json -f '{function}' {profile}"))
        return sum(found["entries"] for found in shown["functions"])

    def slabs_in_use(self):
        """Of all pools below this directory, by the field `used` of their headers."""
        total = 0
        for pool in self.path.rglob("*.ewpool"):
            with pool.open("rb") as file:
                total += struct.unpack_from("<Q", file.read(40), 32)[0] & 0xFFFFF
        return total


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def open_work():
    """Not below pytest's own directory, which another user could not enter."""
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        yield Workspace(Path(directory))


@pytest.fixture
def confined(open_work):
    """Has tests/programs/confined.c as ./p, and a library for it to load."""
    open_work.copy("confined.c", "filter.c")
    open_work.write("library.c", "void in_library(void)\n{\n}\n")
    open_work.run(
        """edgewise-cc -O2 --coverage confined.c filter.c -o p
        edgewise-cc -O2 --coverage -fPIC -shared library.c -o library.so"""
    )
    return open_work
