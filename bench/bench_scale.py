"""Tiny and very large inputs: does anything grow faster than the job, or fall behind clang?"""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import builds
import large
import measure
import programs
import training
from builds import Setup
from commands import compare

PRELUDE = "volatile int sink;\n__attribute__((noinline)) void note(int n) { sink += n; }\n"
MAIN = "int main(void) { for (int n = 0; n < 20000; n++) f(n); }\n"
OBJECTS = 10_000


def branches(blocks: int, edited: bool = False) -> str:
    """One function of about that many blocks. Edited, a fifth of its statements are new."""
    dice, edits = random.Random(1), random.Random(2)
    lines = []
    for i in range(blocks // 5):
        line = f"if (n % {dice.randrange(2, 50)} == 1) {{ if (sink & {1 << dice.randrange(8)}) note({i}); else sink = {i}; }}\n"
        lines.append(f"while (sink == {i}) sink = n;\n" if edited and edits.random() < 0.2 else line)
    return f"{PRELUDE}void f(int n) {{\n{''.join(lines)}}}\n{MAIN}"


def switch(cases: int) -> str:
    body = "".join(f"case {i}: note({i}); sink ^= {i}; break;\n" for i in range(cases))
    return f"{PRELUDE}void f(int n) {{ switch (n * n % {cases}) {{\n{body}}} }}\n{MAIN}"


def compile_seconds(setup: Setup, name: str, source: str) -> list[str]:
    directory = setup.fresh("scale", name.replace(" ", "-"))
    (directory / "a.c").write_text(source)
    cells = []
    for mode in "--coverage", "-fprofile-generate", "-fprofile-use":
        trials: dict[str, Callable[[], float]] = {}
        for family, tool in zip(training.FAMILIES, (setup.llvm("llvm-profdata"), str(setup.bin / "edgewise"))):
            cc = [setup.compiler(family, False), "-O2"]
            if mode == "-fprofile-use":
                measure.run([*cc, f"-fprofile-generate=raw-{family}", f"{family}.o"], directory)
                measure.run(["./a.out"], directory)
                measure.run([tool, "merge", f"raw-{family}", "-o", family], directory)
            flag = {"-fprofile-use": f"{mode}={family}", "-fprofile-generate": f"{mode}=raw-{family}"}.get(mode, mode)
            trials[family] = partial(cpu_seconds, [*cc, flag, "-c", "a.c", "-o", f"{family}.o"], directory)
        best = measure.lowest(trials, setup.rounds if len(source) < 1000 else 1)
        cells.append(f"{best['edgewise']:.3g} / {best['clang']:.3g}")
    print(name, cells, flush=True)
    return cells


def cpu_seconds(command: list[str], directory: Path) -> float:
    return measure.run(command, directory).cpu_s


def recovery_seconds(setup: Setup, blocks: int) -> list[str]:
    """The pass that matches, infers and annotates, alone under opt, with reading and writing the IR."""
    directory = setup.fresh("scale", f"stale-{blocks}")
    cc = [setup.compiler("edgewise", False), "a.c"]
    (directory / "a.c").write_text(branches(blocks))
    measure.run([*cc, "-fprofile-generate=raw"], directory)
    measure.run(["./a.out"], directory)
    (directory / "a.c").write_text(branches(blocks, edited=True))
    measure.run([*cc, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"], directory)
    opt = [setup.llvm("opt"), "-load-pass-plugin", str(setup.bin.parent / "lib/edgewise/plugin.so"), "-edgewise=profile=raw"]
    trial = partial(cpu_seconds, [*opt, "-passes=edgewise-annotate", "a.bc", "-o", "b.bc"], directory)
    return [f"{measure.lowest({'': trial}, 3)['']:.2f}"]


def large_profile(setup: Setup) -> None:
    measure.run(["make", "bench/enlarge"], setup.bin.parent)
    lua = programs.lua(setup.sources)
    own, python = (training.train(setup, p)["edgewise training"].directory / "merged" for p in (lua, large.python(setup)))
    directory = setup.fresh("scale", "profile")
    measure.run([setup.bin / "edgewise", "merge", own, python, "-o", "small"], directory)
    copies = 110_000_000 // (directory / "small").stat().st_size
    measure.run([setup.bin.parent / "bench/enlarge", "small", str(copies), "large"], directory)
    source = next(path for path in lua.sources if path.name == "ltable.c")
    sizes = {name: (directory / name).stat().st_size / 1e6 for name in ("small", "large")}
    compiles = {f"a profile of {mb:.0f} MB": (directory, f"edgewise-cc -O2 -fprofile-use={name} -c {source}") for name, mb in sizes.items()}
    compare(setup, "one file of Lua against", compiles)
    compare(setup, "that large profile", {"merge": (directory, "edgewise merge large -o $OUT/sum"), "show": (directory, "edgewise show large")}, slow=2)


def many_objects(setup: Setup) -> None:
    """One program of a tenth of them, and one of all."""
    top = setup.fresh("scale", "objects")
    cc = setup.compiler("edgewise", False)

    def make(number: int) -> None:
        directory = top / ("first" if number < OBJECTS // 10 else "rest")
        directory.mkdir(exist_ok=True)
        (directory / f"{number}.c").write_text(f"static int n;\n__attribute__((constructor)) static void f(void)\n{{\n    if (n < {number})\n        n++;\n}}\n")
        measure.run([cc, "--coverage", "-c", f"{number}.c"], directory)

    builds.on_all_cores(make, range(OBJECTS))
    (top / "main.c").write_text("int main(void) { return 0; }\n")
    steps = {
        "link": "edgewise-cc --coverage {top}/main.c $(find . -name '*.o') -o $PWD.program",
        "run": "$PWD.program",
        "report": "edgewise report --format lcov -o $OUT/lcov",
        "merge": "edgewise merge edgewise-profiles -o $OUT/sum",
        "export": "edgewise export",
    }
    rows: dict[str, list[str]] = {name: [] for name in steps}
    env = {"PATH": f"{setup.bin}:/usr/bin:/bin", "OUT": str(setup.fresh("command-output"))}
    for directory in top / "first", top:
        for name, command in steps.items():
            rows[name].append(f"{measure.run(['sh', '-c', command.format(top=top)], directory, env).wall_s:.3g}")
        measure.run(["find", ".", "(", "-name", "*.gc??", "-o", "-name", "*.ew*", ")", "-delete"], directory)
    measure.print_table("seconds", [f"{OBJECTS // 10} objects", f"{OBJECTS} objects"], rows)


def run(setup: Setup) -> None:
    sources = {
        "an empty main": "int main(void) { return 0; }\n",
        "10,000 blocks": branches(10_000),
        "100,000 blocks": branches(100_000),
        "1,000 cases": switch(1000),
        "10,000 cases": switch(10_000),
    }
    rows = {name: compile_seconds(setup, name, source) for name, source in sources.items()}
    measure.print_table("seconds to compile at -O2: edgewise / clang", ["coverage", "training", "optimized"], rows)
    rows = {f"{blocks:,} blocks": recovery_seconds(setup, blocks) for blocks in (10_000, 100_000)}
    measure.print_table("recovering an edited function", ["seconds"], rows)
    large_profile(setup)
    many_objects(setup)
