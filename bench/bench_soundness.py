"""Looks for miscompiles: random programs, real ones under scrambled profiles, and CPython's tests."""

import os
import re
import shutil
import subprocess
import sys

import builds
import cpython
import debian
import halves
import measure
import programs
import training
from builds import Setup

sys.path.insert(0, str(debian.ROOT / "tests" / "oracle"))
import csmith  # noqa: E402

RANDOM_PROGRAMS = 2000
# These wait on clocks, sockets and child processes for most of the suite's time.
SLOW_TESTS = """asyncio concurrent_futures multiprocessing_fork multiprocessing_forkserver multiprocessing_spawn
    socket ssl signal subprocess io eintr gdb tools lib2to3 imaplib ftplib poplib smtplib urllib2_localnet
    xmlrpc logging regrtest venv weakref faulthandler compileall cppext threading queue""".split()


def random_programs(setup: Setup) -> int:
    debian.install("csmith", "libcsmith-dev")

    def check(seed: int) -> bool:
        directory = setup.fresh("csmith", str(seed))
        usable = csmith.check(setup.bin, seed, directory)
        shutil.rmtree(directory)
        return usable

    checked = tried = 0
    while checked < RANDOM_PROGRAMS:
        seeds = range(tried, tried + min(RANDOM_PROGRAMS - checked, 200))
        checked, tried = checked + sum(builds.on_all_cores(check, seeds)), seeds.stop
        print(f"Csmith: {checked} programs agree", flush=True)
    return checked


def scrambled_programs(setup: Setup) -> int:
    chosen = [*programs.REAL, *halves.TUNED, *halves.UNTUNED]
    for get in chosen:
        program = get(setup.sources)
        trained = training.train(setup, program)
        directory = trained["edgewise training"].directory
        measure.run([setup.bin.parent / "tests" / "oracle" / "scramble", "merged", "1", "scrambled"], directory)
        flags = ["-O2", "-fverify-intermediate-code", f"-fprofile-use={directory / 'scrambled'}"]
        variants = {"scrambled": ("edgewise", flags), "edgewise PGO": training.using(trained, "edgewise")}
        timer = builds.Timer()
        for made in trained[training.PLAIN], *builds.build_all(setup, program, variants, keep=True).values():
            timer.time(made)
    return len(chosen)


def python_tests(setup: Setup) -> str:
    """A test file that fails counts against us only if it passes without a profile."""
    cores = f"-j{len(os.sched_getaffinity(0))}"
    source = debian.source(setup.sources, "python3.11")
    directory = setup.fresh("cpython", "pgo")
    build = f"{source}/configure -C --without-ensurepip OPT='-DNDEBUG -fwrapv -O2 -w' && make clean && make {cores}"
    measure.run(
        [setup.bin / "edgewise", "pgo", "--build", build, "--train", f"./python -m test {' '.join(cpython.TESTS)}"],
        directory,
    )

    def failures(*command: str) -> tuple[set[str], str]:
        output = subprocess.run(command, cwd=directory, capture_output=True, text=True, errors="replace").stdout
        listed = re.search(r"tests? failed:\n((?: +.*\n)+)", output)
        return set(listed[1].split() if listed else []), re.findall(r"(\d+) tests? OK|$", output)[0]

    suite = ["-m", "test", cores, "--timeout", "300", "-u", "none"]
    failed, passed = failures("./python", *suite, "-x", *(f"test_{name}" for name in SLOW_TESTS))
    if failed:
        plain = cpython.build(setup, "plain-whole", ("clang", ["-O2"]), "all")
        if ours := failed - failures(str(plain / "python"), *suite, *sorted(failed))[0]:
            raise RuntimeError(f"CPython fails {' '.join(sorted(ours))} only when optimized by Edgewise")
    if not passed:
        raise RuntimeError("CPython's tests did not run")
    return f"{passed} pass; {len(failed)} fail, as without a profile"


def python_own_pgo(setup: Setup) -> str:
    """CPython's makefile, written for clang, trains and merges by itself."""
    source, directory = debian.source(setup.sources, "python3.11"), setup.fresh("cpython", "own-pgo")
    # Debian's pyexpat builds only within Debian's own rules, so the tests that need it are left out.
    tests = re.findall(r"(?m)^ +'(test_(?!xml)\w+)',", (source / "Lib/test/libregrtest/pgo.py").read_text())
    edgewise = setup.bin / "edgewise"
    settings = [
        f"CC={setup.bin}/edgewise-clang",
        f"LLVM_PROFDATA={edgewise}",
        f"PROFILE_TASK=-m test --pgo {' '.join(tests)}",
    ]
    measure.run([source / "configure", "--without-ensurepip", "--enable-optimizations", *settings], directory)
    measure.run(["make", f"-j{len(os.sched_getaffinity(0))}"], directory)
    measure.run(["./python", "-m", "test", *cpython.TESTS], directory)
    return measure.run(
        [edgewise, "show", "--match", "--fail-under", "99", "code.profclangd"], directory
    ).output.splitlines()[0]


def run(setup: Setup) -> None:
    measure.run(["make", "tests/oracle/scramble"], setup.bin.parent)
    rows = {
        "real programs, under true and scrambled profiles": [f"{scrambled_programs(setup)} agree"],
        "CPython's test files, after edgewise pgo": [python_tests(setup)],
        "CPython's --enable-optimizations": [python_own_pgo(setup)],
        "Csmith programs, under true and scrambled profiles": [f"{random_programs(setup)} agree"],
    }
    measure.print_table("compared with plain clang", ["result"], rows)
