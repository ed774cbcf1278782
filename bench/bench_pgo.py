"""What the PGO loop costs beside clang's: training time, compile time, memory, and exactness of counts."""

import sys
from collections.abc import Callable
from functools import partial

import builds
import debian
import halves
import large
import measure
import programs
import training
from builds import Build, Setup
from programs import Program
from training import FAMILIES, PLAIN

sys.path.insert(0, str(debian.ROOT / "tests" / "oracle"))
import naive  # noqa: E402


def compare_with_naive(setup: Setup, program: Program) -> naive.Comparison:
    directory = setup.fresh(program.name, "naive")
    naive.build(setup.bin, program.sources, ["-O2", *program.flags], "-fprofile-generate", directory)
    measure.run([directory / "program", *program.training], directory)
    return naive.compare(setup.bin, directory)


def compare_compiles(setup: Setup, title: str, chosen: list[Program]) -> None:
    """Each pair is built anew, side by side."""
    made = []
    for program in chosen:
        trained = training.train(setup, program)
        variants = {f"{f} training again": (f, [*training.COMMON, "-fprofile-generate"]) for f in FAMILIES}
        variants |= {f"{f} PGO again": training.using(trained, f) for f in FAMILIES}
        made.append(builds.build_all(setup, program, variants))
    costs: dict[str, Callable[[Build], float]] = {
        "compile time": lambda build: build.compile_s,
        "peak memory": lambda build: build.peak_mb,
    }
    rows = {
        f"{step} build, {what}": [cost(m[f"edgewise {step} again"]) / cost(m[f"clang {step} again"]) for m in made]
        for step in ("training", "PGO")
        for what, cost in costs.items()
    }
    measure.print_ratios(f"{title}: edgewise over clang", [program.name for program in chosen], rows)


def compare_costs(setup: Setup, title: str, small: list[Program], big: Program) -> None:
    made = [training.train(setup, program) for program in (*small, big)]
    times = [builds.time_padded(setup, variants) for variants in made]
    heading = f"{title}: run time over {PLAIN}"
    measure.print_ratios(heading, [program.name for program in small], measure.ratios_over(PLAIN, times[:-1]))
    rows = {name: [f"{ratio:.3f}"] for name, (ratio,) in measure.ratios_over(PLAIN, times[-1:]).items()}
    measure.print_table(heading, [big.name], rows)
    compare_compiles(setup, title, small)


def run(setup: Setup) -> None:
    measure.run(["make", "tests/oracle/add-naive-counters"], setup.bin.parent)
    chosen = [get(setup.sources) for get in programs.REAL]
    names = [program.name for program in chosen]
    compare_costs(setup, "five programs", chosen, large.python(setup))
    for half in halves.both(setup.sources):
        compare_costs(setup, half.name, half.small, half.large)

    results = builds.on_all_cores(partial(compare_with_naive, setup), chosen)
    measure.print_table(
        "block counts against naive counters",
        names,
        {
            "functions whose calls all returned: equal": [str(r.exact) for r in results],
            "functions whose calls all returned: different": [str(len(r.wrong)) for r in results],
            "functions cut short": [str(len(r.cut_short)) for r in results],
            "overlap of the whole profiles": [f"{r.overlap:.4%}" for r in results],
        },
    )
    if wrong := [name for result in results for name in result.wrong]:
        raise RuntimeError(f"wrong counts in {', '.join(wrong)}")
