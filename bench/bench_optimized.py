"""How fast the optimized programs are, beside clang's PGO with and without ThinLTO, and BOLT."""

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

THIN = ["-flto=thin", "-Wl,--emit-relocs"]
BOLT = "clang PGO, ThinLTO, then BOLT"


def bolt(setup: Setup, made: Build) -> Build:
    """A second training run, and the options that BOLT's documentation recommends."""
    debian.install("bolt-22", "libbolt-22-dev")
    directory = setup.fresh(made.program.name, f"{made.directory.name}_bolt")
    tool = [setup.llvm("llvm-bolt"), str(made.directory / "program"), "-o", "program"]
    result = Build(made.program, directory)
    measure.run([*tool, "-instrument", f"-instrumentation-file={directory / 'counts'}"], directory)
    result.run(made.program.training)
    options = [
        "-reorder-blocks=ext-tsp",
        "-reorder-functions=cdsort",
        "-split-functions",
        "-split-all-cold",
        "-split-eh",
    ]
    measure.run([*tool, "-data=counts", *options], directory)
    return result


def compare(setup: Setup, title: str, chosen: list[Program], separate: bool, with_bolt: bool = False) -> None:
    """With `separate`, also without LTO."""
    made = []
    for program in chosen:
        trained = training.train(setup, program)
        variants = {f"{f} PGO": training.using(trained, f) for f in FAMILIES if separate}
        variants |= {f"{f} PGO, ThinLTO": training.using(trained, f, *THIN) for f in FAMILIES}
        made.append({PLAIN: trained[PLAIN], **builds.build_all(setup, program, variants, keep=True)})
        if with_bolt:
            made[-1][BOLT] = bolt(setup, made[-1]["clang PGO, ThinLTO"])
    times = [builds.time_padded(setup, variants) for variants in made]
    measure.print_ratios(
        f"{title}: run time over {PLAIN}", [program.name for program in chosen], measure.ratios_over(PLAIN, times)
    )


def run(setup: Setup) -> None:
    compare(setup, "five programs", [get(setup.sources) for get in programs.REAL], separate=True)
    compare(setup, "large programs", [large.python(setup), large.cppcheck(setup)], separate=False, with_bolt=True)
    for half in halves.both(setup.sources):
        compare(setup, half.name, half.small, separate=True)
        compare(setup, f"{half.name}, large", [half.large], separate=False, with_bolt=True)
    compare(setup, "random branches", programs.kernels(), separate=True)
