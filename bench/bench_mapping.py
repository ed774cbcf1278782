"""Lines, regions, branch outcomes, functions and MC/DC beside llvm-cov's, and in one build beside another."""

import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import builds
import debian
import measure
import programs
from builds import Build, Setup, Variant
from programs import Program
from programs_parsers import cmark, jq, libyaml, pugixml
from programs_search import minisat, re2

sys.path.insert(0, str(debian.ROOT / "tests" / "oracle"))
import llvm_cov  # noqa: E402
import naive  # noqa: E402

PROGRAMS: list[Callable[[Path], Program]] = [programs.lua, programs.sqlite, cmark, jq, libyaml, minisat, pugixml, re2]
LEVELS = "-O0", "-O2"
VERDICTS = "equal", "different", "in one only"
SANITIZED = "-O1 -fsanitize=undefined"
# So that every build compiles the same text, and every run does the same.
STEADY = ["-U__OPTIMIZE__", "-D__NO_INLINE__", "-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"]
THEIRS, MCDC = [*STEADY, *llvm_cov.FLAGS], "-fcoverage-mcdc"


def execute(program: Program, directory: Path, *prefix: str) -> None:
    measure.run(["sh", "-c", "rm -rf edgewise-profiles *.profraw"], directory)
    env = {**program.env, "LLVM_PROFILE_FILE": "default%c.profraw"}
    measure.run([*prefix, "./program", *(program.brief or program.training)], directory, env)


def our_facts(setup: Setup, made: Build) -> llvm_cov.Facts:
    execute(made.program, made.directory, "setarch", "-R")
    report = measure.run([setup.bin / "edgewise", "report", "-f", "json", "--no-markers"], made.directory)
    return llvm_cov.read_ours(json.loads(report.output))


def their_profile(setup: Setup, made: Build, *prefix: str) -> Path:
    execute(made.program, made.directory, *prefix)
    measure.run([setup.llvm("llvm-profdata"), "merge", "default.profraw", "-o", "profile"], made.directory)
    return made.directory


def other_runs(setup: Setup, made: Build, dump: str) -> list[llvm_cov.Theirs]:
    """At random addresses; only those that count differently."""
    runs, seen = [], {(made.directory / "profile").read_bytes()}
    for _ in range(12):
        if (profile := (their_profile(setup, made) / "profile").read_bytes()) not in seen:
            seen.add(profile)
            runs.append(llvm_cov.read(setup.llvm("llvm-cov"), made.directory, dump))
    return runs


def dump_mapping(setup: Setup, program: Program, *flags: str) -> str:
    command = [
        setup.compiler("clang", program.is_cxx),
        "-w",
        *THEIRS,
        *flags,
        *program.flags,
        "-c",
        "-emit-llvm",
        "-o/dev/null",
    ]
    command += ["-Xclang", "-dump-coverage-mapping", "-Xclang", "-disable-llvm-passes"]
    return "".join(measure.run([*command, source], setup.work).output for source in program.sources)


def cut_short(setup: Setup, program: Program) -> list[str]:
    """The functions that naive counters saw a call not return to."""
    directory = setup.fresh(program.name, "mapping_naive")
    naive.build(setup.bin, program.sources, [*STEADY, *program.flags], "--coverage", directory)
    execute(program, directory, "setarch", "-R")
    return naive.cut_short(directory)


@dataclass
class Result:
    measures: Counter[tuple[str, str, str]]  # by level, measure, and one of VERDICTS
    kinds: Counter[str]
    unsteady: Counter[str]  # by build: what differs from our report at -O0


def examine(setup: Setup, program: Program) -> Result:
    variants: dict[str, Variant] = {f"llvm-cov {level}": ("clang", [level, *THEIRS]) for level in LEVELS}
    variants["llvm-cov MC/DC"] = "clang", [*THEIRS, MCDC]
    for flags in *LEVELS, SANITIZED:
        variants[f"mapping {flags}"] = "edgewise", [*flags.split(), *STEADY, "--coverage", MCDC]
    made, dump = builds.build_all(setup, program, variants, keep=True), dump_mapping(setup, program)
    ours = {flags: our_facts(setup, made[f"mapping {flags}"]) for flags in (*LEVELS, SANITIZED)}
    tool, fixed = setup.llvm("llvm-cov"), ("setarch", "-R")
    theirs = {
        level: llvm_cov.read(tool, their_profile(setup, made[f"llvm-cov {level}"], *fixed), dump) for level in LEVELS
    }
    again = other_runs(setup, made["llvm-cov -O0"], dump)
    conditions = llvm_cov.read_conditions(
        tool, their_profile(setup, made["llvm-cov MC/DC"], *fixed), dump_mapping(setup, program, MCDC)
    )
    for each in *theirs.values(), *again:
        each.facts.update(conditions)
    judge = llvm_cov.Judge(ours["-O0"], theirs["-O0"], cut_short(setup, program), [*again, theirs["-O2"]])

    result = Result(Counter(), Counter(), Counter())
    for flags, facts in ours.items():
        changed = [key for key, a, b in llvm_cov.pair(facts, ours["-O0"]) if a != b and not judge.varies(key)]
        result.unsteady[flags] = len(changed)
        (made[f"mapping {flags}"].directory / "changed.txt").write_text("".join(f"{key}\n" for key in changed))
    for level in LEVELS:
        with open(made[f"mapping {level}"].directory / "differences.txt", "w") as log:
            for key, a, b in llvm_cov.compare(ours[level], theirs[level]):
                kind = judge.kind(key, a, b)
                result.kinds[kind] += level == "-O2"
                if kind not in (llvm_cov.VARIES, llvm_cov.HEADING):
                    result.measures[level, key[0], VERDICTS[(a != b) + (None in (a, b))]] += 1
                if a != b:
                    print(kind, *key, a, b, llvm_cov.source_lines(key[1])[key[2] - 1].strip(), sep="\t", file=log)
    return result


def run(setup: Setup) -> None:
    measure.run(["make", "tests/oracle/add-naive-counters"], setup.bin.parent)
    chosen = [get(setup.sources) for get in PROGRAMS]
    results, names = list(map(partial(examine, setup), chosen)), [program.name for program in chosen]
    for level in LEVELS:
        rows = {
            name: [" / ".join(str(r.measures[level, name, verdict]) for verdict in VERDICTS) for r in results]
            for name in llvm_cov.MEASURES
        }
        measure.print_table(f"{level}: {' / '.join(VERDICTS)}", names, rows)
        same, other, lone = (
            sum(r.measures[level, name, verdict] for r in results for name in llvm_cov.MEASURES) for verdict in VERDICTS
        )
        print(f"\nequal: {same / (same + other):.3%} of what both list, and {same / (same + other + lone):.3%} of all")
    kinds = sorted({kind for result in results for kind in result.kinds})
    measure.print_table("kinds, at -O2", names, {kind: [str(r.kinds[kind]) for r in results] for kind in kinds})
    rows = {flags: [str(r.unsteady[flags]) for r in results] for flags in ("-O2", SANITIZED)}
    measure.print_table("different from our report at -O0", names, rows)
