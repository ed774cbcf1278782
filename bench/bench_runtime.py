"""The runtime's own costs: contention, start-up, and what each thread takes."""

import os
import re
import shutil
import statistics
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import builds
import cpython
import measure
import programs
from builds import Setup, Variant
from programs import WORKLOADS, Program

COVERAGE = ["--coverage"]


def contention(setup: Setup) -> None:
    program = Program("threads", [WORKLOADS / "run_threads.c"], [], [], ["-D_GNU_SOURCE"])
    variants: dict[str, Variant] = {
        "no counters": ("clang", ["-O2"]),
        "gcc, racy": ("gcc", ["-O2", *COVERAGE]),
        "gcc, atomic": ("gcc", ["-O2", "-pthread", *COVERAGE]),
        "edgewise": ("edgewise", ["-O2", *COVERAGE]),
    }
    made = builds.build_all(setup, program, variants)

    def trial(name: str, threads: int) -> float:
        return measure.run(["./program", str(threads)], made[name].directory).wall_s

    trials = {f"{name} {n}": partial(trial, name, n) for name in made for n in (1, 2)}
    best = measure.lowest(trials, min(setup.rounds, 3))
    rows = {n: [f"{best[f'{n} 1']:.3f}", f"{best[f'{n} 2'] / best[f'{n} 1']:.2f}"] for n in made}
    measure.print_table("one hot function", ["one thread, s", "two threads over one"], rows)


def start_up_us(commands: Mapping[str, list[str]], runs: int) -> dict[str, float]:
    """The median wall time of each command, interleaved run by run."""
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            start = time.perf_counter()
            if os.waitpid(os.posix_spawn(command[0], command, {"LC_ALL": "C"}), 0)[1] != 0:
                raise RuntimeError(f"{command[0]} failed")
            samples[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) * 1e6 for name, times in samples.items()}


def start_up(setup: Setup) -> None:
    variants: dict[str, Variant] = {family: (family, ["-O0"]) for family in ("gcc", "clang")}
    variants |= {f"{family}-coverage": (family, ["-O0", *COVERAGE]) for family in ("gcc", "edgewise")}
    empty = setup.fresh("empty-source") / "empty.c"
    empty.write_text("int main(void) { return 0; }\n")

    def commands(program: Program, *arguments: str) -> dict[str, list[str]]:
        made = builds.build_all(setup, program, variants)
        return {name: [str(build.directory / "program"), *arguments] for name, build in made.items()}

    pythons = {
        name: cpython.tested(setup, variant[0]) if "coverage" in name else cpython.build(setup, name, variant)
        for name, variant in variants.items()
    }
    cases = {
        "an empty program": (commands(Program("empty", [empty], [], [])), 400),
        "Lua": (commands(programs.lua(setup.sources), "-e", ""), 200),
        # Without running any Python, so that the counters' own cost stays out.
        "CPython": ({name: [str(path / "python"), "-V"] for name, path in pythons.items()}, 30),
    }
    rows = {}
    with measure.silenced_output():
        for name, (each, runs) in cases.items():
            us = start_up_us(each, runs * setup.rounds)
            gcc, ours = us["gcc-coverage"] - us["gcc"], us["edgewise-coverage"] - us["clang"]
            rows[name] = [f"{us['clang']:.0f}", f"{gcc:.0f}", f"{ours:.0f}", f"{ours / gcc:.2f}"]
    columns = ["plain", "libgcov adds", "edgewise adds", "edgewise over libgcov"]
    measure.print_table("a short process, microseconds", columns, rows)


def many(setup: Setup) -> None:
    program = Program("many", [WORKLOADS / "run_many.c"], [], [])
    made = builds.build_all(setup, program, {"plain": ("clang", ["-O2"]), "edgewise": ("edgewise", ["-O2", *COVERAGE])})
    counts = 100, 1000, 10000

    def trial(name: str, kind: str, count: int) -> float:
        shutil.rmtree(made[name].directory / "edgewise-profiles", ignore_errors=True)
        return made[name].run([kind, str(count)]).cpu_s / count * 1e6

    rows = {}
    for kind in "threads", "children":
        best = [
            measure.lowest({name: partial(trial, name, kind, n) for name in made}, min(setup.rounds, 5)) for n in counts
        ]
        rows[kind] = [f"{us['edgewise']:.0f} / {us['plain']:.0f}" for us in best]
    measure.print_table("microseconds for each of so many alive at once: edgewise / plain", map(str, counts), rows)


def crowd(setup: Setup) -> None:
    threads = 1000
    amalgamation = programs.sqlite(setup.sources).sources[0]
    flags = [f"-I{amalgamation.parent}", "-DSQLITE_THREADSAFE=2"]
    program = Program("crowd", [amalgamation, WORKLOADS / "run_crowd.c"], [], [], flags)
    variants: dict[str, Variant] = {"plain": ("clang", ["-O2"]), "edgewise": ("edgewise", ["-O2", *COVERAGE])}
    rows = {}
    for name, build in builds.build_all(setup, program, variants).items():
        profiles: Path = build.directory / "edgewise-profiles"
        profiles.mkdir()
        look = f"cat /proc/$PPID/status; echo disk: $(du -sk {profiles})"
        usage = measure.run(["./program", str(threads), look], build.directory)
        kb = {key: int(value) for key, value in re.findall(r"(?m)^(\w+):\s+(\d+)", usage.output)}
        left = sum(path.stat().st_size for path in profiles.iterdir()) / 1024
        rows[name] = [
            f"{kb['VmRSS'] / threads:.0f}",
            f"{kb['disk'] / threads:.0f}",
            f"{left:.0f}",
            f"{usage.wall_s:.2f}",
        ]
    columns = ["resident KB a thread", "disk KB a thread", "disk KB after exit", "whole run, s"]
    measure.print_table(f"{threads} threads in SQLite", columns, rows)


def run(setup: Setup) -> None:
    contention(setup)
    start_up(setup)
    many(setup)
    crowd(setup)
