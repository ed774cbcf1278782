"""Small programs that search: a game tree, for an assignment, and through text."""

from functools import partial
from pathlib import Path

import debian
import inputs
import measure
from programs import WORKLOADS, Program


def gnugo(directory: Path) -> Program:
    """Its own build compiles the pattern databases to C."""
    root = debian.source(directory, "gnugo")
    made = root / "generated"
    if not (made / "patterns" / "libpatterns.a").exists():
        made.mkdir(exist_ok=True)
        measure.run(["../configure", "--without-curses", "--disable-color", "CFLAGS=-w"], made)
        for folder in ("utils", "sgf", "engine", "patterns"):
            measure.run(["make", "-C", folder], made)
    sources = [
        path for folder in ("engine", "interface", "sgf", "utils") for path in sorted(root.glob(f"{folder}/*.c"))
    ]
    sources = [path for path in sources if path.name != "sgfgen.c"]
    sources += [root / "patterns" / f"{name}.c" for name in ("connections", "helpers", "transform")]
    sources += sorted(made.glob("patterns/*.c"))
    # Its sort lets a pointer wrap around when there is nothing to sort.
    flags = ["-DHAVE_CONFIG_H", "-fno-strict-overflow", f"-I{made}"]
    flags += [f"-I{root / folder}" for folder in ("engine", "interface", "patterns", "sgf", "utils")]

    def playing(seed: int, size: int, moves: int) -> list[str]:
        script = f"boardsize {size}\n" + "genmove black\ngenmove white\n" * (moves // 2) + "showboard\n"
        path = inputs.kept(directory / "inputs" / f"go-{size}-{moves}.gtp", script.encode)
        return ["--mode", "gtp", "--level", "6", "--seed", str(seed), "--gtp-input", path]

    return Program("gnugo", sources, playing(1, 9, 12), playing(2, 13, 14), flags, brief=playing(3, 9, 4))


def minisat(directory: Path) -> Program:
    root = debian.source(directory, "minisat2")
    names = ("core/Solver", "simp/SimpSolver", "utils/Options", "utils/System")
    sources = [WORKLOADS / "run_minisat.cpp", *(root / "minisat" / f"{name}.cc" for name in names)]
    flags = ["-DNDEBUG", "-Wno-reserved-user-defined-literal", f"-I{root}"]
    return Program("minisat", sources, ["1", "6"], ["2", "16"], flags, brief=["3", "1"])


def re2(directory: Path) -> Program:
    """Debian leaves the tables of character classes to be generated."""
    root = debian.source(directory, "re2")
    debian.install("unicode-data")
    tables = [f"re2/{name}.cc" for name in ("perl_groups", "unicode_casefold", "unicode_groups")]
    measure.run(["make", "REBUILD_TABLES=1", *tables], root)
    sources = [
        WORKLOADS / "run_re2.cpp",
        *sorted(root.glob("re2/*.cc")),
        root / "util/rune.cc",
        root / "util/strutil.cc",
    ]
    return inputs.repeating("re2", sources, ["-DNDEBUG", f"-I{root}"], partial(inputs.corpus, directory), (6, 7))
