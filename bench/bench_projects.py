"""Whole projects, through their own build systems and test suites, beside plain clang."""

import json
import os
import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import builds
import debian
import measure
from builds import Setup

CMAKE = "rm -rf out && cmake -B out -G Ninja {} && ninja -C out -j1"
CTEST_RESULT = r"Test +#\d+: (\S+) \.+ *(\S+)"
PLAIN, PEER, COVERAGE, PGO = "clang", "clang --coverage", "edgewise --coverage", "edgewise pgo"


@dataclass
class Project:
    package: str
    needs: str  # Debian packages
    build: str  # from scratch, with $CC and $CFLAGS
    test: str
    result: str  # matches each test's name and outcome


PROJECTS = [
    Project(
        "pcre2",
        "libtool",
        "./configure --enable-jit --enable-pcre2-16 && make clean && make",
        "make check && cat Run*.log",
        r"(?m)^(?:PASS|FAIL): .*|^Test \d+.*\n +\S.*",
    ),
    Project("libjpeg-turbo", "nasm", CMAKE.format("-DENABLE_STATIC=OFF"), "ctest --test-dir out", CTEST_RESULT),
    Project(
        "libjsoncpp",
        "meson",
        "rm -rf out && meson setup --buildtype=plain out && ninja -C out -j1",
        "meson test -C out --verbose",
        r"(?m)^Testing \S+: \w+|^TESTING: .*/(.*)",
    ),
    Project("ninja-build", "re2c", CMAKE.format(""), "cd out && ./ninja_test", r"(?m)^\[\d+/\d+\] \S+|^passed|^failed"),
    Project(
        "leveldb",
        "libgmock-dev libbenchmark-dev libsnappy-dev",
        CMAKE.format("-DLEVELDB_BUILD_BENCHMARKS=OFF"),
        "ctest --test-dir out --verbose",
        r"\[ +(OK|FAILED) +\] (\S+)",
    ),
]


@dataclass
class Outcome:
    directory: Path
    build_s: float
    test_s: float
    results: list[str]
    notes: str


def try_variant(setup: Setup, project: Project, variant: str) -> Outcome:
    directory = setup.fresh("projects", project.package, re.sub(r"\W+", "-", variant))
    shutil.copytree(debian.source(setup.sources, project.package), directory, symlinks=True, dirs_exist_ok=True)
    family, flags = variant.split()[0], "-O2 --coverage" if variant in (PEER, COVERAGE) else "-O2"
    env = {"CC": setup.compiler(family, False), "CXX": setup.compiler(family, True), "TEST_TMPDIR": str(directory)}
    env |= {"CFLAGS": flags, "CXXFLAGS": flags, "LDFLAGS": flags, "PATH": f"{setup.bin}:{os.environ['PATH']}"}
    command = (
        ["edgewise", "pgo", "--build", project.build, "--train", project.test]
        if variant == PGO
        else ["sh", "-c", project.build]
    )
    built = measure.run(command, directory, env)
    tested = measure.run(["sh", "-c", project.test], directory, env)
    print(f"{project.package}, {variant}: built and tested", flush=True)
    return Outcome(
        directory, built.cpu_s, tested.cpu_s, sorted(map(str, re.findall(project.result, tested.output))), built.output
    )


def lines_run(setup: Setup, directory: Path) -> dict[tuple[str, int], bool]:
    report = json.loads(
        measure.run([setup.bin / "edgewise", "report", "--format", "json", "--root", "."], directory).output
    )
    return {(file["name"], line["line"]): line["count"] > 0 for file in report["files"] for line in file["lines"]}


def summarize(setup: Setup, project: Project) -> dict[str, str]:
    debian.install("cmake", "ninja-build", *project.needs.split())
    debian.source(setup.sources, project.package)
    variants = [PGO, PEER, COVERAGE, PLAIN]
    outcomes = dict(zip(variants, builds.on_all_cores(partial(try_variant, setup, project), variants)))
    plain = outcomes[PLAIN]
    for variant, outcome in outcomes.items():
        if not outcome.results or outcome.results != plain.results:
            raise RuntimeError(
                f"{project.package}, {variant}: these differ: {set(outcome.results) ^ set(plain.results)}"
            )
    ours, theirs = (lines_run(setup, outcomes[variant].directory) for variant in (COVERAGE, PEER))
    both = ours.keys() & theirs.keys()
    return {
        "test results, the same in all four builds": str(len(plain.results)),
        "lines that both count": str(len(both)),
        "of those, only we saw run": str(sum(ours[line] and not theirs[line] for line in both)),
        "of those, only clang saw run": str(sum(theirs[line] and not ours[line] for line in both)),
        "coverage build time, over clang's": f"{outcomes[COVERAGE].build_s / outcomes[PEER].build_s:.2f}",
        "test time with coverage, over clang's": f"{outcomes[COVERAGE].test_s / outcomes[PEER].test_s:.2f}",
        "profile matched exactly": re.findall(r"([\d.]+%) exact", outcomes[PGO].notes)[0],
    }


def run(setup: Setup) -> None:
    columns = [summarize(setup, project) for project in PROJECTS]
    rows = {row: [column[row] for column in columns] for row in columns[0]}
    measure.print_table("", [project.package for project in PROJECTS], rows)
