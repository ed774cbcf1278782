"""How our line counts compare with gcov's, and edgewise-gcov's output with gcov's."""

import json
import re
from collections import Counter
from pathlib import Path

import builds
import cpython
import debian
import measure
import programs
from builds import Build, Setup

Line = tuple[str, int]
KINDS = {
    "a lone brace or keyword": r"(\}|\{|else|do|try|while \(1\)|for ?\(;;\)|\s)*;?$",
    "a label": r"(case\b.*|default|\w+) ?: ?\{?$|vmcase",
    "break, continue or goto": r"(break|continue|goto \w+|return);$",
}
PART, STATEMENT = "part of a statement over several lines", "a whole statement or heading"


def line_counts(setup: Setup, build: Build) -> dict[Line, int]:
    # Address randomization would change what Lua and Duktape do from run to run.
    measure.run(["setarch", "-R", "./program", *build.program.training], build.directory)
    command = [str(setup.bin / "edgewise"), "report", "--format", "json", "--system-headers", "-x", "c++"]
    files = json.loads(measure.run(command, build.directory).output)["files"]
    return {(f["path"], line["line"]): line["count"] for f in files for line in f["lines"]}


def code_of(text: str) -> str:
    return re.sub(r"/\*.*?(\*/|$)|//.*|^\s*(#|\*\*? ).*", "", text).strip()


def kind_of(source: list[str], number: int) -> str:
    code = code_of(source[number - 1])
    for kind, pattern in KINDS.items():
        if re.match(pattern, code):
            return kind
    before = next((c for c in map(code_of, reversed(source[max(0, number - 30) : number - 1])) if c), ";")
    whole = before[-1] in ";{}:" and code[-1] in ";{}" and code.count("(") == code.count(")")
    return STATEMENT if whole else PART


def compare_lines(setup: Setup) -> None:
    chosen = [get(setup.sources) for get in programs.REAL]
    tallies = []
    for program in chosen:
        flags = ["-O0", "-g", "--coverage", "-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0", "-DNDEBUG"]
        made = builds.build_all(setup, program, {f"{f} lines": (f, flags) for f in ("gcc", "edgewise")})
        theirs, ours = (line_counts(setup, build) for build in made.values())
        sources = {path: Path(path).read_text("latin-1").split("\n") for path in {p for p, _ in {*theirs, *ours}}}
        tally: Counter[tuple[str, str]] = Counter()
        with open(made["edgewise lines"].directory / "differences.txt", "w") as log:
            for line in sorted({*theirs, *ours}):
                a, b = theirs.get(line), ours.get(line)
                outcome = "equal" if a == b else "in one only" if a is None or b is None else "different"
                kind = kind_of(sources[line[0]], line[1])
                tally[kind, outcome] += 1
                if a != b:
                    print(kind, outcome, *line, a, b, sources[line[0]][line[1] - 1].strip(), sep="\t", file=log)
        tallies.append(tally)
    rows = {
        kind: [" / ".join(str(t[kind, o]) for o in ("equal", "different", "in one only")) for t in tallies]
        for kind in (STATEMENT, PART, *KINDS)
    }
    measure.print_table("lines: equal / different / in one only", [p.name for p in chosen], rows)


def googletest_tree(setup: Setup) -> Path:
    debian.install("googletest")
    directory, top = setup.fresh("googletest"), Path("/usr/src/googletest")
    includes = [f"-I{top / part / sub}" for part in ("googletest", "googlemock") for sub in ("", "include")]
    names = ["googletest/src/gtest-all", "googlemock/src/gmock-all", "googlemock/src/gmock_main"]
    names += ["googletest/test/gtest-typed-test_test", "googletest/test/gtest-typed-test2_test"]
    names += ["googlemock/test/gmock-actions_test"]
    measure.run(["g++", "--coverage", *includes, *(f"{top / name}.cc" for name in names)], directory)
    measure.run(["./a.out"], directory)
    return directory


def compare_text(setup: Setup) -> None:
    rows = {}
    for name, tree in ("CPython", cpython.tested(setup, "gcc")), ("googletest", googletest_tree(setup)):
        notes = sorted(tree.rglob("*.gcno"))
        cases = [[*flags, *inputs] for flags in (["-t"], ["-tabcfmu"]) for inputs in (notes, *([n] for n in notes))]
        tools = ("gcov", str(setup.bin / "edgewise-gcov"))
        same = sum(len({measure.run([tool, *map(str, case)], tree).output for tool in tools}) == 1 for case in cases)
        rows[name] = [str(len(cases)), str(same)]
    measure.print_table("edgewise-gcov against gcov", ["invocations", "identical"], rows)


def run(setup: Setup) -> None:
    compare_lines(setup)
    compare_text(setup)
