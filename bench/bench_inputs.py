"""Reports on other tools' data, beside those tools: llvm-cov export and lcov -a."""

import builds
import debian
import measure
import programs
from bench_coverage import KINDS
from builds import Setup
from commands import compare

TRACEFILES = 8


def run_program(setup: Setup, program: programs.Program) -> None:
    family, flags = KINDS["clang source-based"]
    made = builds.build(setup, program, "clang source-based -O0", (family, ["-O0", *flags]), keep=True)
    made.run(program.brief or program.training)
    here = made.directory
    measure.run([setup.llvm("llvm-profdata"), "merge", "default.profraw", "-o", "profile"], here)
    export = f"{setup.llvm('llvm-cov')} export program -instr-profile=profile -format=lcov"
    compare(
        setup,
        f"{program.name}, source-based coverage to LCOV",
        {
            "edgewise": (here, "edgewise report program profile --system-headers -f lcov >$OUT/lcov"),
            "llvm-cov export": (here, f"{export} >$OUT/lcov"),
        },
    )
    names = [f"{number}.info" for number in range(TRACEFILES)]
    measure.run(["sh", "-c", f"{export} | tee {' '.join(names)} >/dev/null"], here)
    compare(
        setup,
        f"{program.name}, the sum of {TRACEFILES} LCOV files",
        {
            "edgewise": (here, f"edgewise merge {' '.join(names)} -o $OUT/lcov"),
            "lcov -a": (here, f"lcov -q --rc lcov_branch_coverage=1 -a {' -a '.join(names)} -o $OUT/lcov"),
        },
        slow=1,
    )


def run(setup: Setup) -> None:
    debian.install("lcov", "time")
    for get in programs.duktape, programs.json:
        run_program(setup, get(setup.sources))
