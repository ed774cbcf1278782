"""What it costs to record tests under their names, and to ask about 10,000 of them."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cpython
import debian
import measure
import suites
from builds import Setup
from programs import WORKLOADS

MANY = 10000
LCOV_SAMPLE = 4


def time_suite(setup: Setup, made: suites.Checkout) -> float:
    profiles = setup.fresh("tests", made.suite.package, "timed")
    return measure.run(made.command(), made.build, {"EDGEWISE_PROFILE_DIR": str(profiles)}).wall_s


def time_lcov(made: suites.Checkout, names: list[str]) -> float:
    """Reset, run and capture for a few tests, scaled to all."""
    sample = names[:: len(names) // LCOV_SAMPLE][:LCOV_SAMPLE]
    steps: list[Sequence[str | Path]] = []
    for name in sample:
        steps += (
            ["lcov", "-q", "-z", "-d", "."],
            made.command([name]),
            ["lcov", "-q", "-c", "-d", ".", "-o", "one.info"],
        )
    return sum(measure.run(step, made.build).wall_s for step in steps) * len(names) / len(sample)


def recording_row(setup: Setup, suite: suites.Suite) -> list[str]:
    named = suites.checkout(setup, suite)
    plain = named if suite.program else suites.checkout(setup, suite, "plain")
    if suite.program:
        named = replace(named, suite=replace(suite, program=str(suites.add_hook(named))))
    with_gcc = suites.checkout(setup, suite, "gcc")
    return timed_row(setup, plain, named, with_gcc)


def timed_row(setup: Setup, plain: suites.Checkout, named: suites.Checkout, with_gcc: suites.Checkout) -> list[str]:
    names = list(plain.times({}))
    trials = {"plain": partial(time_suite, setup, plain), "named": partial(time_suite, setup, named)}
    plain_s, named_s = measure.lowest(trials, setup.rounds).values()
    lcov_s = time_lcov(with_gcc, names)
    return [
        str(len(names)),
        f"{plain_s:.3f}",
        f"{named_s:.3f}",
        f"{named_s / plain_s:.2f}",
        f"{lcov_s:.0f}",
        f"{lcov_s / named_s:.0f}",
    ]


def run_recording(setup: Setup) -> None:
    debian.install("lcov")
    columns = ["tests", "plain s", "named s", "ratio", "lcov's loop s", "over named"]
    measure.print_table("Recording", columns, {suite.package: recording_row(setup, suite) for suite in suites.SUITES})


def record_many(setup: Setup, build: Path) -> Path:
    """Returns the directory, which has the profiles in `raw` and in `merged.ewprof`."""
    directory = setup.fresh("tests", "cpython")
    source = debian.source(setup.sources, "python3.11")
    link: list[str | Path] = [
        "--coverage",
        WORKLOADS / "run_python_tests.c",
        build / "libpython3.11.a",
        "-lm",
        "-o",
        "python",
    ]
    measure.run([setup.compiler("edgewise", False), *link], directory)
    env = {"PYTHONHOME": str(source), "PYTHONPATH": str(source / "Lib"), "PYTHONDONTWRITEBYTECODE": "1"}
    env |= {"TESTS": str(MANY), "EDGEWISE_PROFILE_DIR": "raw", **cpython.QUIET}
    measure.run(["./python", WORKLOADS / "many_tests.py"], directory, env)
    measure.run([setup.bin / "edgewise", "merge", "raw", "-o", "merged.ewprof"], directory)
    clone = directory / "source"
    shutil.copytree(source, clone, ignore=shutil.ignore_patterns("Lib", "Doc", ".pc"))
    suites.commit_all(clone)
    return directory


def line_of(path: Path, text: str) -> int:
    return path.read_text().partition(text)[0].count("\n") + 1


def print_queries(setup: Setup, directory: Path) -> None:
    clone = directory / "source"
    complex_numbers = clone / "Objects" / "complexobject.c"
    original = complex_numbers.read_text()
    queries: dict[str, list[str]] = {
        "list": [],
        "a line that few ran": [f"Objects/complexobject.c:{line_of(complex_numbers, 'vabs = hypot(a.real')}"],
        "a line of the interpreter's loop": [
            f"Python/ceval.c:{line_of(clone / 'Python/ceval.c', 'PyObject *res = PyObject_GetItem(container')}"
        ],
        "a function": ["PyUnicode_New"],
        "an inline function in every file": ["Py_DECREF"],
        "a file": ["Objects/unicodeobject.c"],
        "--diff of a statement": ["--diff=HEAD"],
        "--minimal": ["--minimal"],
    }
    rows = {}
    for name, words in queries.items():
        is_diff = words == ["--diff=HEAD"]
        complex_numbers.write_text(original.replace("vabs = hypot(", "vabs = 2 * hypot(") if is_diff else original)
        commands: dict[str, list[str | Path]] = {
            path: [setup.bin / "edgewise", "tests", *words, directory / path] for path in ("raw", "merged.ewprof")
        }
        trials = {path: partial(lambda c: measure.run(c, clone).wall_s, command) for path, command in commands.items()}
        best = measure.lowest(trials, 1 if name == "--minimal" else setup.rounds)
        answer = measure.run(commands["raw"], clone).output.count("\n")
        rows[name] = [str(answer), *(f"{seconds:.3f}" for seconds in best.values())]
    measure.print_table(f"{MANY:,} tests of CPython", ["tests named", "raw s", "merged s"], rows)
    (log,) = (directory / "raw").glob("*.ewtests")
    (pool,) = (directory / "raw").glob("*.ewpool")
    counters = int.from_bytes(pool.open("rb").read(24)[16:], "little")
    print(f"\n{log.stat().st_size // MANY:,} bytes for each test; the program's counters take {8 * counters:,}")


def run_queries(setup: Setup) -> None:
    build = cpython.build(setup, "edgewise-library", ("edgewise", ["-O0", "--coverage"]), "libpython3.11.a")
    print_queries(setup, record_many(setup, build))
