"""Tiny and very large inputs: does anything grow faster than the job, or fall behind its peer?"""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import builds
import generated
import large
import measure
import programs
import training
from builds import Setup
from commands import compare

OBJECTS = 10_000
SOURCES = {
    "an empty main": generated.EMPTY,
    "10,000 blocks": generated.branches(10_000),
    "100,000 blocks": generated.branches(100_000),
    "1,000 cases": generated.switch(1000),
    "10,000 cases": generated.switch(10_000),
    "5,000 functions": generated.functions(5000),
}

# Each mode's flags, and how a program built so is run. FAMILY is clang or edgewise.
MODES = {
    "coverage, -O0": ("-O0 --coverage", ""),
    "coverage": ("-O2 --coverage", "./program"),
    "training": ("-O2 -fprofile-generate=raw", "./program && $MERGE merge raw -o merged"),
    "sampling": ("-O2 $SAMPLING", "perf record -q -e cpu-clock -F 10000 ./program"),
    "optimized": ("-O2 -fprofile-use=../training/merged", ""),
}

# Ours and the peer's, each in the directory of a mode.
COMMANDS = {
    "report": ("coverage", "edgewise report -f lcov", "llvm-cov gcov -b -t a.o"),
    "report, HTML": ("coverage", "edgewise report -f html -o $OUT", ""),
    "export": ("coverage", "edgewise export", ""),
    "edgewise-gcov": ("coverage", "cd ../../clang/coverage && edgewise-gcov -b -t a.o", "llvm-cov gcov -b -t a.o"),
    "snapshot": ("training", "edgewise snapshot raw -o $OUT/sum", ""),
    "merge": ("training", "edgewise merge raw -o $OUT/sum", "llvm-profdata merge raw -o $OUT/sum"),
    "show": ("training", "edgewise show -f '*' merged", "llvm-profdata show --all-functions --counts merged"),
    "overlap": ("training", "edgewise overlap merged merged", "llvm-profdata overlap merged merged"),
    "import": ("sampling", "edgewise import -o $OUT/sum", ""),
    "explain": ("optimized", "edgewise explain '*' a.o", ""),
}


def shell(setup: Setup, command: str, directory: Path, env: Mapping[str, str] | None = None) -> measure.Usage:
    path = f"{setup.bin}:{Path(setup.llvm('llvm-cov')).parent}:{os.environ['PATH']}"
    return measure.run(
        ["sh", "-c", command], directory, {"PATH": path, "OUT": str(setup.fresh("command-output")), **(env or {})}
    )


def place(setup: Setup, name: str, family: str, mode: str) -> Path:
    return setup.work.joinpath("scale", re.sub(r"\W+", "-", name), family, mode)


def compile_seconds(setup: Setup, name: str, source: str) -> list[str]:
    own = {"clang": ("llvm-profdata", "-fpseudo-probe-for-profiling"), "edgewise": ("edgewise", "-fedgewise-sampling")}
    cells = []
    for mode, (flags, use) in MODES.items():

        def trial(family: str) -> float:
            directory = setup.fresh(str(place(setup, name, family, mode)))
            (directory / "a.c").write_text(source)
            env = dict(zip(("CC", "MERGE", "SAMPLING"), (setup.compiler(family, False), *own[family])))
            seconds = shell(setup, f"$CC {flags} -c a.c", directory, env).cpu_s
            if use:
                shell(setup, f"$CC {flags} a.o -o program && {use}", directory, env)
            return seconds

        best = measure.lowest(
            {family: partial(trial, family) for family in own}, setup.rounds if len(source) < 100_000 else 1
        )
        cells.append(f"{best['edgewise']:.3g} / {best['clang']:.3g}")
    return cells


def milliseconds(setup: Setup, trials: Mapping[str, tuple[str, Path]]) -> str:
    timers: dict[str, Callable[[], float]] = {
        name: partial(lambda c, d: shell(setup, c, d).wall_s, command, directory)
        for name, (command, directory) in trials.items()
        if command
    }
    return " / ".join(f"{1000 * seconds:,.0f}" for seconds in measure.lowest(timers, setup.rounds).values())


def command_milliseconds(setup: Setup, name: str, command: str) -> str:
    """An empty program gives no sample, and has nothing to lay out."""
    mode, *lines = COMMANDS[command]
    if SOURCES[name] == generated.EMPTY and command in ("import", "explain"):
        return ""
    return milliseconds(
        setup, {family: (line, place(setup, name, family, mode)) for family, line in zip(("edgewise", "clang"), lines)}
    )


def recovery_seconds(setup: Setup, blocks: int) -> list[str]:
    """The pass that matches, infers and annotates, alone under opt, with reading and writing the IR."""
    directory = setup.fresh("scale", f"stale-{blocks}")
    (directory / "a.c").write_text(generated.branches(blocks))
    shell(setup, "edgewise-cc -fprofile-generate=raw a.c && ./a.out", directory)
    (directory / "a.c").write_text(generated.branches(blocks, edited=True))
    shell(setup, "edgewise-cc -O2 -Xclang -disable-llvm-passes -emit-llvm -c a.c", directory)
    opt = f"opt -load-pass-plugin {setup.bin.parent}/lib/edgewise/plugin.so -edgewise=profile=raw -passes=edgewise-annotate a.bc -o b.bc"
    return [f"{min(shell(setup, opt, directory).cpu_s for _ in range(3)):.2f}"]


def enlarge_llvm(setup: Setup, directory: Path, profiles: list[Path], copies: int) -> None:
    """What bench/enlarge does, through LLVM's text format."""
    text = shell(setup, f"llvm-profdata merge --text {' '.join(map(str, profiles))} -o -", directory).output
    records = text.split(":ir\n")[1]
    with open(directory / "text", "w") as out:
        out.write(text)
        for copy in range(copies):
            out.write(re.sub(r"(?m)^(.)(.*\n# Func Hash)", rf"\g<1>{copy}\1\2", records))
    shell(setup, "llvm-profdata merge text -o llvm && rm text", directory)


def large_profile(setup: Setup) -> None:
    """Both kinds have the same copies of Lua and CPython."""
    measure.run(["make", "bench/enlarge"], setup.bin.parent)
    lua = programs.lua(setup.sources)
    trained = [training.train(setup, program) for program in (lua, large.python(setup))]
    theirs, ours = (
        [made[f"{family} training"].directory / "merged" for made in trained] for family in training.FAMILIES
    )
    directory = setup.fresh("scale", "profile")
    measure.run([setup.bin / "edgewise", "merge", *ours, "-o", "small"], directory)
    copies = 110_000_000 // (directory / "small").stat().st_size
    measure.run([setup.bin.parent / "bench/enlarge", "small", str(copies), "large"], directory)
    enlarge_llvm(setup, directory, theirs, copies)

    mb = {name: f"{(directory / name).stat().st_size / 1e6:.0f} MB" for name in ("small", "large", "llvm")}
    source = next(path for path in lua.sources if path.name == "ltable.c")
    profdata = setup.llvm("llvm-profdata")
    compilers = {"large": "edgewise-cc", "small": "edgewise-cc", "llvm": setup.llvm("clang")}
    compiles = {
        f"{Path(cc).name}, {mb[name]}": (directory, f"{cc} -O2 -w -fprofile-use={name} -c {source}")
        for name, cc in compilers.items()
    }
    compare(setup, "one file of Lua against a profile", compiles)
    for command, arguments in ("merge", "{0} {0} -o $OUT/sum"), ("show", "{0}"), ("overlap", "{0} {0}"):
        tools = {f"edgewise, {mb['large']}": ("edgewise", "large"), f"llvm-profdata, {mb['llvm']}": (profdata, "llvm")}
        if command == "merge":
            tools[f"edgewise, LLVM's {mb['llvm']}"] = ("edgewise", "llvm")
        compare(
            setup,
            command,
            {row: (directory, f"{tool} {command} {arguments.format(name)}") for row, (tool, name) in tools.items()},
        )


def many_objects(setup: Setup) -> None:
    """One program of a tenth of them and one of all, built by Edgewise and by gcc."""
    tops = {cc: setup.fresh("scale", "objects", cc) for cc in ("edgewise-cc", "gcc")}

    def make(hundred: int) -> None:
        for cc, top in tops.items():
            directory = top / ("first" if hundred < OBJECTS // 1000 else "rest") / str(hundred)
            directory.mkdir(parents=True)
            for number in range(100):
                (directory / f"{number}.c").write_text(generated.constructor(100 * hundred + number))
            measure.run(
                [
                    setup.bin / cc if cc != "gcc" else cc,
                    "--coverage",
                    "-c",
                    *(path.name for path in directory.iterdir()),
                ],
                directory,
            )

    builds.on_all_cores(make, range(OBJECTS // 100))
    link = "echo 'int main(void) {{}}' | {} --coverage $(find . -name '*.o') -x c - -o $PWD.program"
    gcov = "find . -name '*.gcda' | xargs -n500 -P$(nproc) {} -b -j -t"
    steps = {
        "link": (link.format("edgewise-cc"), link.format("gcc")),
        "run": ("$PWD.program", "$PWD.program"),
        "report / gcov's JSON": ("edgewise report --format lcov -o $OUT/lcov", gcov.format("gcov")),
        "merge / gcov-tool": (
            "edgewise merge edgewise-profiles edgewise-profiles -o $OUT/sum",
            "gcov-tool merge . . -o $OUT/sum",
        ),
        "export": ("edgewise export", ""),
    }
    rows: dict[str, list[str]] = {name: [] for name in steps}
    for part in "first", ".":
        for name, commands in steps.items():
            rows[name].append(
                milliseconds(setup, {cc: (command, top / part) for (cc, top), command in zip(tops.items(), commands)})
            )
        measure.run(["find", ".", "(", "-name", "*.gc??", "-o", "-name", "*.ew*", ")", "-delete"], tops["edgewise-cc"])
    measure.print_table("milliseconds: edgewise / gcc", [f"{OBJECTS // 10:,} objects", f"{OBJECTS:,} objects"], rows)


def extreme_sources(setup: Setup) -> None:
    rows = {name: compile_seconds(setup, name, source) for name, source in SOURCES.items()}
    measure.print_table("seconds to compile: edgewise / clang", MODES, rows)
    rows = {command: [command_milliseconds(setup, name, command) for name in SOURCES] for command in COMMANDS}
    measure.print_table("milliseconds: edgewise / LLVM's tool", SOURCES, rows)
    rows = {f"{blocks:,} blocks": recovery_seconds(setup, blocks) for blocks in (10_000, 100_000)}
    measure.print_table("recovering an edited function", ["seconds"], rows)


def run(setup: Setup) -> None:
    extreme_sources(setup)
    large_profile(setup)
    many_objects(setup)
