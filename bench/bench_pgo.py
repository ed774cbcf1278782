"""The whole PGO loop beside clang's: run time, compile time, memory, and exactness of counts."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import builds
import debian
import measure
import programs
from builds import Build, Setup
from programs import Program

sys.path.insert(0, str(debian.ROOT / "tests" / "oracle"))
import naive  # noqa: E402

PLAIN = "clang -O2"
FAMILIES = ("clang", "edgewise")
NO_LAYOUT = ["-fno-edgewise-placement", "-fno-edgewise-loop-bottoms", "-fno-edgewise-splitting"]


def round_the_loop(setup: Setup, program: Program) -> dict[str, Build]:
    training = {f"{f} training": (f, ["-O2", "-fprofile-generate=raw"]) for f in FAMILIES}
    made = builds.build_all(setup, program, {PLAIN: ("clang", ["-O2"]), **training})
    use = {}
    for family, tool in zip(FAMILIES, (setup.llvm("llvm-profdata"), str(setup.bin / "edgewise"))):
        trainer = made[f"{family} training"]
        trainer.run(program.training)
        measure.run([tool, "merge", "-o", "merged", "raw"], trainer.directory)
        use[f"{family} optimized"] = (family, ["-O2", f"-fprofile-use={trainer.directory / 'merged'}"])
    use["edgewise without layout"] = ("edgewise", [*use["edgewise optimized"][1], *NO_LAYOUT])
    return {**made, **builds.build_all(setup, program, use)}


def compare_with_naive(setup: Setup, program: Program) -> naive.Comparison:
    directory = setup.fresh(program.name, "naive")
    naive.build(setup.bin, program.sources, ["-O2", *program.flags], "-fprofile-generate", directory)
    measure.run([directory / "program", *program.training], directory)
    return naive.compare(setup.bin, directory)


def run(setup: Setup) -> None:
    measure.run(["make", "tests/oracle/add-naive-counters"], setup.bin.parent)
    chosen = [get(setup.sources) for get in programs.REAL]
    names = [program.name for program in chosen]
    made = [round_the_loop(setup, program) for program in chosen]
    times = [builds.time_all(setup, variants) for variants in made]
    measure.print_ratios(
        f"run time over {PLAIN}",
        names,
        {name: [t[name] / t[PLAIN] for t in times] for name in made[0] if name != PLAIN},
    )

    costs: dict[str, Callable[[Build], float]] = {
        "compile time": lambda build: build.compile_s,
        "peak memory": lambda build: build.peak_mb,
    }
    rows = {
        f"{step} build, {what}": [cost(m[f"edgewise {step}"]) / cost(m[f"clang {step}"]) for m in made]
        for step in ("training", "optimized")
        for what, cost in costs.items()
    }
    measure.print_ratios("edgewise over clang", names, rows)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(partial(compare_with_naive, setup), chosen))
    measure.print_table(
        "block counts against naive counters",
        names,
        {
            "functions whose calls all returned: equal": [str(r.exact) for r in results],
            "functions whose calls all returned: different": [str(len(r.wrong)) for r in results],
            "functions cut short": [str(r.cut_short) for r in results],
            "overlap of the whole profiles": [f"{r.overlap:.4%}" for r in results],
        },
    )
    if wrong := [name for result in results for name in result.wrong]:
        raise RuntimeError(f"wrong counts in {', '.join(wrong)}")
