"""What --coverage costs to run, to compile and to report, beside gcc's and clang's racy counters."""

from collections.abc import Mapping, Sequence
from functools import partial

import bench_mapping
import builds
import halves
import measure
import programs
from builds import Build, Setup, Variant

SOURCE_BASED = ["-fprofile-instr-generate", "-fcoverage-mapping"]
KINDS: dict[str, Variant] = {
    "gcc": ("gcc", []),
    "clang": ("clang", []),
    "gcc --coverage": ("gcc", ["--coverage"]),
    "clang --coverage": ("clang", ["--coverage"]),
    "clang source-based": ("clang", SOURCE_BASED),
    "clang source-based, MC/DC": ("clang", [*SOURCE_BASED, "-fcoverage-mcdc"]),
    "edgewise": ("edgewise", ["--coverage"]),
    "edgewise, MC/DC": ("edgewise", ["--coverage", "-fcoverage-mcdc"]),
}


RACY_PEERS = ["gcc", "clang", "gcc --coverage", "clang --coverage", "edgewise"]


def build_kinds(
    setup: Setup, program: programs.Program, level: str, kinds: Sequence[str] = tuple(KINDS)
) -> dict[str, Build]:
    variants = {f"{name} {level}": (KINDS[name][0], [level, *KINDS[name][1]]) for name in kinds}
    return dict(zip(kinds, builds.build_all(setup, program, variants, keep=True).values()))


def overheads(setup: Setup, level: str, made: Sequence[Mapping[str, Build]]) -> dict[str, list[float]]:
    """Unoptimized programs are slow enough on the smaller input."""
    times = [builds.time_all(setup, each, small=level == "-O0") for each in made]
    return {name: [t[name] / t["gcc" if "gcc" in name else "clang"] for t in times] for name in list(made[0])[2:]}


def time_reports(setup: Setup, made: Mapping[str, Build]) -> dict[str, float]:
    """llvm-cov's time over ours. Its profile is merged beforehand, and ours is not."""
    ours, theirs = made["edgewise"].directory, made["clang source-based"].directory
    measure.run([setup.llvm("llvm-profdata"), "merge", "default.profraw", "-o", "profile"], theirs)

    def time(command: str, name: str) -> float:
        return measure.run(["sh", "-c", f"exec {command} >/dev/null"], ours if name == "ours" else theirs).wall_s

    ratios = {}
    for our_format, their_format in ("lcov", "lcov"), ("json", "text"):
        commands = {
            "ours": f"{setup.bin}/edgewise report -f {our_format}",
            "theirs": f"{setup.llvm('llvm-cov')} export program -instr-profile=profile -format={their_format}",
        }
        times = measure.lowest({name: partial(time, command, name) for name, command in commands.items()}, setup.rounds)
        ratios[our_format] = times["theirs"] / times["ours"]
    return ratios


def compare(setup: Setup, level: str, made: Sequence[Mapping[str, Build]]) -> None:
    """The last program is a set of numeric loops, which stays out of the geomeans."""
    *names, last = [each["clang"].program.name for each in made]
    rows = overheads(setup, level, made)
    title = f"{level}, run time over the same compiler's"
    measure.print_ratios(title, names, {name: row[:-1] for name, row in rows.items()})
    measure.print_table(title, [last], {name: [f"{row[-1]:.3f}"] for name, row in rows.items()})
    reports = [time_reports(setup, each) for each in made[:-1]]
    measure.print_ratios(
        f"{level}, llvm-cov export over our report", names, {f: [r[f] for r in reports] for f in reports[0]}
    )


def compare_half(setup: Setup, level: str, half: halves.Half) -> None:
    rows = overheads(setup, level, [build_kinds(setup, program, level, RACY_PEERS) for program in half.small])
    title = f"{half.name}, {level}, run time over the same compiler's"
    measure.print_ratios(title, [program.name for program in half.small], rows)


def compile_ratio(setup: Setup, program: programs.Program, level: str) -> float:
    """Ours over clang's source-based, with the two taking turns on each file."""
    totals = {"edgewise": 0.0, "clang source-based": 0.0}
    for source in program.sources:
        for name in totals:
            family, flags = KINDS[name]
            command = [setup.compiler(family, program.is_cxx), "-w", level, *flags, *program.flags]
            totals[name] += measure.run([*command, "-c", source, "-o", "timed.o"], setup.work).cpu_s
    return totals["edgewise"] / totals["clang source-based"]


def run_compiles(setup: Setup) -> None:
    chosen = [get(setup.sources) for get in bench_mapping.PROGRAMS]
    rows = {level: [compile_ratio(setup, program, level) for program in chosen] for level in bench_mapping.LEVELS}
    measure.print_ratios("compile time over clang's source-based", [program.name for program in chosen], rows)


def run(setup: Setup) -> None:
    chosen = [get(setup.sources) for get in (*programs.REAL, programs.numeric)]
    for level in "-O2", "-O0":
        compare(setup, level, [build_kinds(setup, program, level) for program in chosen])
        for half in halves.both(setup.sources):
            compare_half(setup, level, half)
