"""Merging many runs of CPython, beside llvm-profdata and gcov-tool."""

import os
from pathlib import Path

import cpython
import debian
import measure
from builds import Setup, on_all_cores
from commands import compare
from programs import WORKLOADS

RUNS = 1000


def collect(setup: Setup, family: str) -> Path:
    """A directory for each run, as a fleet of machines would send them."""
    build = cpython.build(setup, f"{family}-training", (family, ["-O2", "-fprofile-generate"]))
    top = build / "runs"

    def one(seed: int) -> None:
        directory = top / f"{seed:04}"
        env = {
            "EDGEWISE_PROFILE_DIR": str(directory),
            "LLVM_PROFILE_FILE": str(directory / "run.profraw"),
            "GCOV_PREFIX": str(directory),
            "GCOV_PREFIX_STRIP": str(len(build.parts) - 1),
        }
        if not directory.exists():
            measure.run(["./python", "-S", WORKLOADS / "work.py", str(seed), "1"], build, env)

    on_all_cores(one, range(RUNS))
    return top


def listing(directory: Path, pattern: str, count: int) -> str:
    """Writes a list of inputs. Beyond RUNS, it names links to them."""
    runs = sorted(directory.glob(pattern))
    paths = []
    for number in range(count):
        run = runs[number % RUNS]
        if number >= RUNS:
            run = directory.with_name(f"again{number // RUNS}") / run.relative_to(directory)
            if not run.exists():
                directory.with_name(f"again{number // RUNS}").symlink_to(directory)
        paths.append(f"{run}\n")
    name = directory.parent / f"list-{count}-{runs[0].suffix}"
    name.write_text("".join(paths))
    return str(name)


def tiny(setup: Setup, family: str) -> Path:
    directory = setup.fresh("tiny", family)
    (directory / "main.c").write_text("int main(int count, char **words) { return count > 9; }\n")
    for name in "ab":
        measure.run([setup.compiler(family, False), f"-fprofile-generate={name}", "main.c"], directory)
        measure.run(["./a.out"], directory)
    return directory


def run(setup: Setup) -> None:
    debian.install("time")
    ours, clang, gcc = (collect(setup, family) for family in ("edgewise", "clang", "gcc"))
    merged = setup.fresh("merged-runs")
    on_all_cores(
        lambda run: measure.run([setup.bin / "edgewise", "merge", "-o", merged / f"{run.name}.ewprof", run], ours),
        ours.iterdir(),
    )
    merge = "edgewise merge -o $OUT/sum"
    peer = f"{setup.llvm('llvm-profdata')} merge -j {len(os.sched_getaffinity(0))} -o $OUT/sum"

    for count in 10, RUNS, 10 * RUNS:
        profraws = listing(clang, "*/*.profraw", count)
        rows = {
            "edgewise, our raw profiles": (ours, f"{merge} -f {listing(ours, '*', count)}"),
            "edgewise, our merged profiles": (merged, f"{merge} -f {listing(merged, '*', count)}"),
            "edgewise, .profraw": (clang, f"{merge} -f {profraws}"),
            "llvm-profdata, .profraw": (clang, f"{peer} -f {profraws}"),
        }
        compare(setup, f"{count} runs", rows, slow=len(rows) if count > RUNS else 0)

    chain = "cp -r 0000 $OUT/sum; for run in *; do [ $run = 0000 ] || gcov-tool merge -o $OUT/sum $OUT/sum $run; done"
    compare(setup, f"{RUNS} .gcda trees", {"edgewise": (gcc, f"{merge} *"), "gcov-tool": (gcc, chain)}, slow=1)

    small = {family: tiny(setup, family) for family in ("edgewise", "clang")}
    rows = {
        "edgewise, ours": (small["edgewise"], f"{merge} a b"),
        "edgewise, .profraw": (small["clang"], f"{merge} a b"),
        "llvm-profdata": (small["clang"], f"{peer} a b"),
    }
    compare(setup, "two tiny inputs", rows)

    def mean_kb(directory: Path, *patterns: str) -> list[str]:
        total = sum(path.stat().st_size for pattern in patterns for path in directory.glob(pattern))
        return [f"{total / RUNS / 1024:.0f}"]

    sizes = {
        "our counts, with the holes of sparse pools": mean_kb(ours, "*/*.ewdump", "*/*.ewpool"),
        "our notes": mean_kb(ours, "*/*.ewnotes"),
        ".profraw": mean_kb(clang, "*/*.profraw"),
        ".gcda tree": mean_kb(gcc, "**/*.gcda"),
    }
    measure.print_table("one run", ["KB"], sizes)
