"""Real projects with their own test suites, each in a git repository with a coverage build."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import debian
import measure
from builds import Setup

TIMEOUT_S = 10
os.environ["USE_VALGRIND"] = "0"  # json-c's scripts use it wherever it is installed


@dataclass
class Suite:
    package: str
    options: list[str]  # for CMake
    library: list[str]  # the sources that are mutated
    unbuilt: list[str]  # what no test is built from
    program: str = ""  # for GoogleTest, which runs all tests in one process
    packages: list[str] = field(default_factory=list)


SUITES = [
    Suite(
        "jansson",
        ["-DJANSSON_BUILD_SHARED_LIBS=ON", "-DJANSSON_BUILD_DOCS=OFF", "-DJANSSON_EXAMPLES=OFF"],
        ["src/*.[ch]"],
        ["examples", "doc", "test/ossfuzz"],
    ),
    Suite(
        "json-c",
        ["-DBUILD_STATIC_LIBS=OFF", "-DDISABLE_WERROR=ON"],
        ["*.[ch]"],
        ["apps", "fuzz", "libjson.c"],
    ),
    Suite(
        "yaml-cpp",
        ["-DYAML_BUILD_SHARED_LIBS=ON", "-DYAML_CPP_BUILD_TOOLS=OFF", "-DYAML_CPP_BUILD_TESTS=ON"],
        ["src/*.cpp", "src/*.h"],
        ["util"],
        "test/yaml-cpp-tests",
        ["googletest", "libgtest-dev"],
    ),
]


@dataclass
class Checkout:
    setup: Setup
    suite: Suite
    source: Path
    build: Path

    @property
    def jobs(self) -> str:
        return f"-j{len(os.sched_getaffinity(0))}"

    def make(self) -> bool:
        return subprocess.run(["ninja", self.jobs], cwd=self.build, capture_output=True).returncode == 0

    def command(self, names: Sequence[str] | None = None, stop: bool = False) -> list[str | Path]:
        """Runs these tests, or all. With `stop` it ends at the first failure."""
        if self.suite.program:
            chosen = [] if names is None else ["--gtest_filter=" + ":".join(names)]
            return [self.build / self.suite.program, "--gtest_brief=1", *chosen, *["--gtest_fail_fast"] * stop]
        chosen = [] if names is None else ["-R", "^(" + "|".join(map(re.escape, names)) + ")$"]
        return ["ctest", "--timeout", str(TIMEOUT_S), *chosen, *["--stop-on-failure"] * stop]

    def passes(self, names: Sequence[str], profiles: Path) -> bool:
        """A mutant may loop, or take all memory."""
        limits = [
            "prlimit",
            f"--as={2 << 30}",
            f"--fsize={4 << 30}",
            "--core=0",
            "timeout",
            "-sKILL",
            str(2 * TIMEOUT_S),
        ]
        env = {**os.environ, "EDGEWISE_PROFILE_DIR": str(profiles)}
        command = [*limits, *self.command(names, stop=True)]
        quiet = subprocess.DEVNULL
        return not names or not subprocess.run(command, cwd=self.build, env=env, stdout=quiet, stderr=quiet).returncode

    def times(self, env: Mapping[str, str]) -> dict[str, float]:
        """Runs all tests, and gives the seconds that each took, as far as the runner tells."""
        if self.suite.program:
            output = measure.run([self.build / self.suite.program], self.build, env).output
            return {name: (int(ms) + 0.5) / 1000 for name, ms in re.findall(r"\[ +OK \] (\S+) \((\d+) ms\)", output)}
        measure.run(["ctest", "--output-junit", "times.xml"], self.build, env)
        found = re.findall(r'<testcase name="(.*?)".*? time="(.*?)"', (self.build / "times.xml").read_text())
        return {name: float(seconds) for name, seconds in found}


def commit_all(source: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    for words in ["init", "-q"], ["add", "-f", "."], [*identity, "commit", "-qm", "As Debian has it"]:
        measure.run(["git", *words], source)


def checkout(setup: Setup, suite: Suite, variant: str = "named") -> Checkout:
    """The variants are named, plain (coverage without names) and gcc."""
    source, build = (setup.work / "tests" / suite.package / name for name in ("source", variant))
    made = Checkout(setup, suite, source, build)
    if not (source / ".git").exists():
        debian.install("cmake", "ninja-build", "git", *suite.packages)
        shutil.copytree(debian.source(setup.sources, suite.package), source, ignore=shutil.ignore_patterns(".pc"))
        commit_all(source)
    measure.run(["git", "checkout", "-q", "."], source)
    if not (build / "build.ninja").exists():
        print(f"building {suite.package}: {variant}", flush=True)
        family = "gcc" if variant == "gcc" else "edgewise"
        options = [f"-DCMAKE_{name}_COMPILER={setup.compiler(family, name == 'CXX')}" for name in ("C", "CXX")]
        options += [f"-DCMAKE_{name}_FLAGS=--coverage -w" for name in ("C", "CXX")]
        options += ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_LINK_DEPENDS_NO_SHARED=ON", *suite.options]
        if variant == "named" and not suite.program:
            options.append(f"-DCMAKE_PROJECT_INCLUDE={debian.ROOT / 'share' / 'EdgewiseNameTests.cmake'}")
        measure.run(["cmake", "-GNinja", "-S", source, "-B", build, *options], source)
    measure.run(["ninja", made.jobs], build)
    return made


def add_hook(made: Checkout) -> Path:
    """Links a copy of a GoogleTest program with the hook that names its tests."""
    named = made.build / f"{made.suite.program}-named"
    link = measure.run(["ninja", "-t", "commands", "-s", made.suite.program], made.build).output
    hook = "-include edgewise_gtest.h -isystem /usr/src/googletest/googletest/include -xc++ /dev/null -xnone"
    measure.run(["sh", "-c", link.replace(f"-o {made.suite.program}", f"-o {named} {hook}")], made.build)
    return named
