"""The benchmark programs: their sources, and their training and timed inputs."""

import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import debian

WORKLOADS = Path(__file__).resolve().parent / "workloads"


@dataclass
class Program:
    name: str
    sources: list[Path]
    training: list[str]
    timed: list[str]
    flags: list[str] = field(default_factory=list)
    result: str = r"(?s).*"  # the part of the output that every variant must share
    env: dict[str, str] = field(default_factory=dict)
    brief: list[str] = field(default_factory=list)  # an input small enough to simulate

    @property
    def is_cxx(self) -> bool:
        return self.sources[0].suffix in (".cpp", ".cc")

    def result_of(self, output: str) -> str:
        found = re.search(self.result, output)
        if not found or not found[0]:
            raise RuntimeError(f"{self.name} printed no result")
        return found[0]


def lua(directory: Path, package: str = "lua5.4") -> Program:
    src = debian.source(directory, package) / "src"
    (src / f"{package}-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "none"\n')
    sources = [path for path in sorted(src.glob("*.c")) if path.name != "luac.c"]
    script = str(WORKLOADS / "work.lua")
    return Program(
        "lua", sources, [script, "1", "100"], [script, "2", "350"], ["-DLUA_USE_POSIX"], brief=[script, "3", "8"]
    )


def sqlite(directory: Path, release: str = "") -> Program:
    root = debian.source(directory, "sqlite3", release)
    made = root / "amalgamation"
    if not (made / "sqlite3.c").exists():
        debian.install("tcl")
        made.mkdir(exist_ok=True)
        for command in (["../configure"], ["make", "sqlite3.c"]):
            subprocess.run(command, cwd=made, check=True, capture_output=True)
    common = ["--memdb", "--verify", "--size"]
    return Program(
        "sqlite",
        [made / "sqlite3.c", root / "test" / "speedtest1.c"],
        [*common, "12"],
        [*common, "40"],
        [f"-I{made}", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"],
        result=r"Verification Hash: .*",
        brief=[*common, "2"],
    )


def _joined(path: Path, parts: list[Path]) -> str:
    if not path.exists():
        path.write_bytes(b"".join(part.read_bytes() for part in sorted(parts)))
    return str(path)


def zstd(directory: Path) -> Program:
    lib = debian.source(directory, "libzstd") / "lib"
    folders = ("common", "compress", "decompress")
    sources = [path for folder in folders for path in sorted((lib / folder).glob("*.c"))]
    text = debian.source(directory, "sqlite3")
    return Program(
        "zstd",
        [*sources, WORKLOADS / "run_zstd.c"],
        [_joined(directory / "zstd-training", [*lib.rglob("*.[ch]")])],
        [_joined(directory / "zstd-timed", [*text.glob("src/*.c")])],
        [f"-I{lib}", "-DZSTD_DISABLE_ASM"],
        brief=[str(text / "src" / "btree.c")],
    )


def duktape(directory: Path) -> Program:
    debian.install("duktape-dev")
    share, script = Path("/usr/share/duktape"), str(WORKLOADS / "work.js")
    sources = [share / "duktape.c", WORKLOADS / "run_duktape.c"]
    return Program(
        "duktape", sources, [script, "1", "60"], [script, "2", "160"], [f"-I{share}"], brief=[script, "3", "4"]
    )


def json(directory: Path) -> Program:
    debian.install("nlohmann-json3-dev")
    # Clang maps no system headers, so the library is included from a copy.
    shutil.copytree("/usr/include/nlohmann", directory / "json" / "nlohmann", dirs_exist_ok=True)
    flags = [f"-I{directory / 'json'}"]
    return Program("json", [WORKLOADS / "run_json.cpp"], ["1", "200"], ["2", "800"], flags, brief=["3", "20"])


def numeric(directory: Path) -> Program:
    return Program("numeric", [WORKLOADS / "run_numeric.c"], ["1", "50"], ["2", "400"])


def kernels() -> list[Program]:
    source = [WORKLOADS / "run_kernels.c"]
    return [
        Program(name, source, [name, "1", "10"], [name, "2", "100"], brief=[name, "3", "2"])
        for name in ("sort", "heap", "search")
    ]


REAL: list[Callable[[Path], Program]] = [lua, sqlite, zstd, duktape, json]
