"""What each step of the optimizer contributes: in time, and in counts from a simulation."""

import re
import statistics

import builds
import debian
import halves
import large
import measure
import programs
import training
from builds import Build, Setup
from programs import Program

# What changes from the default build. Above 1 a step that is turned off helps, and one that is turned on harms.
STEPS = {
    "no placement": ["-fno-edgewise-placement", "-fno-edgewise-loop-bottoms"],
    **{
        f"no {step}": [f"-fno-edgewise-{step}"]
        for step in (
            "rotation",
            "splitting",
            "scanning",
            "switches",
            "prologues",
            "trip-counts",
            "context",
            "binding",
            "predictability",
        )
    },
    **{f"with {step}": [f"-fedgewise-{step}"] for step in ("cloning", "peeling")},
}
EVENTS = ("instructions", "taken jumps", "instruction cache misses", "mispredicted branches")


def simulate(made: Build) -> list[int]:
    """Callgrind's counts, in the order of EVENTS. Its predictor is far simpler than a real one."""
    options = [
        "--tool=callgrind",
        "--cache-sim=yes",
        "--branch-sim=yes",
        "--collect-jumps=yes",
        "--dump-instr=yes",
        "--I1=32768,8,64",
    ]
    command = [
        "setarch",
        "-R",
        "valgrind",
        *options,
        "--callgrind-out-file=simulated",
        "./program",
        *made.program.brief,
    ]
    measure.run(command, made.directory, made.program.env)
    text = (made.directory / "simulated").read_text(errors="replace")
    names, numbers = (re.findall(rf"(?m)^{row}: (.*)", text)[0].split() for row in ("events", "totals"))
    totals = dict(zip(names, map(int, numbers)))
    jumps = sum(map(int, re.findall(r"(?m)^(?:jump|jcnd)=(\d+)", text)))
    return [totals["Ir"], jumps, totals["I1mr"], totals["Bcm"] + totals["Bim"]]


def compare(setup: Setup, title: str, chosen: list[Program], steps: list[str]) -> None:
    made = []
    for program in chosen:
        trained = training.train(setup, program)
        variants = {step: training.using(trained, "edgewise", *STEPS[step]) for step in steps}
        made.append(
            builds.build_all(
                setup, program, {"edgewise PGO": training.using(trained, "edgewise"), **variants}, keep=True
            )
        )
    counts = [builds.on_all_cores(simulate, variants.values()) for variants in made]
    times = [list(builds.time_padded(setup, variants).values()) for variants in made]
    rows = {}
    for row, step in enumerate(steps, 1):
        ratios = [t[row] / t[0] for t in times]
        simulated = [
            statistics.geometric_mean(c[row][event] / c[0][event] for c in counts) for event in range(len(EVENTS))
        ]
        rows[step] = [f"{ratio:.3f}" for ratio in (*ratios, statistics.geometric_mean(ratios), *simulated)]
    measure.print_table(f"{title}: over the default build", [*(p.name for p in chosen), "time", *EVENTS], rows)


def run(setup: Setup) -> None:
    debian.install("valgrind")
    compare(setup, "real programs", [*(get(setup.sources) for get in programs.REAL), large.python(setup)], list(STEPS))
    for half in halves.both(setup.sources):
        compare(setup, half.name, [*half.small, half.large], list(STEPS))
    compare(setup, "random branches", programs.kernels(), ["no predictability"])
