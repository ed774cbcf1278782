"""What --coverage costs at run time, beside gcc's and clang's racy counters."""

import builds
import measure
import programs
from builds import Setup

BASELINES = {"gcc": "gcc", "clang": "clang", "edgewise": "clang"}


def run(setup: Setup) -> None:
    chosen = [get(setup.sources) for get in (*programs.REAL, programs.numeric)]
    for level in "-O2", "-O0":
        variants = {f"{family} {level}": (family, [level]) for family in ("gcc", "clang")}
        variants |= {f"{f} {level} --coverage": (f, [level, "--coverage"]) for f in BASELINES}
        made = [builds.build_all(setup, program, variants) for program in chosen]
        # Unoptimized programs are slow enough on the smaller input.
        times = [builds.time_all(setup, each, small=level == "-O0") for each in made]
        rows = {
            family: [t[f"{family} {level} --coverage"] / t[f"{base} {level}"] for t in times]
            for family, base in BASELINES.items()
        }
        real = len(programs.REAL)
        names = [program.name for program in chosen]
        title = f"{level} --coverage over the same compiler's {level}"
        measure.print_ratios(title, names[:real], {f: row[:real] for f, row in rows.items()})
        measure.print_table(title, names[real:], {f: [f"{row[real]:.3f}"] for f, row in rows.items()})
