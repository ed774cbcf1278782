"""Profiles from timer samples: what the marks cost, and how much of the gain they bring."""

import json


import builds
import debian
import halves
import measure
import programs
import training
from builds import Build, Setup
from programs import Program
from training import COMMON, PLAIN

RECORDED_SECONDS = 5


def record(setup: Setup, marked: Build) -> None:
    """Runs the training input again and again under perf, and leaves the profile `sampled`."""
    if not (marked.directory / "perf.data").exists():
        repeats = round(RECORDED_SECONDS / marked.run(marked.program.training).cpu_s)
        again = ["sh", "-c", f'for i in $(seq {repeats}); do ./program "$@"; done', "sh", *marked.program.training]
        measure.run(
            ["perf", "record", "-q", "-N", "-o", "perf.data", "-e", "cpu-clock", "-F", "10000", *again],
            marked.directory,
        )
    measure.run([setup.bin / "edgewise", "import", "-o", "sampled"], marked.directory)


def compare(setup: Setup, title: str, chosen: list[Program]) -> None:
    made, overlaps = [], []
    for program in chosen:
        trained = training.train(setup, program)
        variants = {
            "marked for sampling": ("edgewise", [*COMMON, "-fedgewise-sampling"]),
            "edgewise PGO": training.using(trained, "edgewise"),
        }
        made.append({PLAIN: trained[PLAIN], **builds.build_all(setup, program, variants, keep=True)})
        marked = made[-1]["marked for sampling"]
        record(setup, marked)
        sampled = ("edgewise", [*COMMON, f"-fprofile-use={marked.directory / 'sampled'}"])
        made[-1] |= builds.build_all(setup, program, {"PGO from samples": sampled}, keep=True)
        command = [
            setup.bin / "edgewise",
            "overlap",
            "--json",
            "sampled",
            trained["edgewise training"].directory / "merged",
        ]
        overlaps.append(json.loads(measure.run([*map(str, command)], marked.directory).output)["overlap"])
    times = [builds.time_padded(setup, variants) for variants in made]
    ratios = measure.ratios_over(PLAIN, times)
    rows = measure.with_geomeans(ratios)
    rows["share of the gain"] = measure.shares_of_gain(ratios["PGO from samples"], ratios["edgewise PGO"])
    rows["overlap of the two profiles"] = [*(f"{overlap:.0%}" for overlap in overlaps), ""]
    measure.print_table(f"{title}: run time over {PLAIN}", [*(p.name for p in chosen), "geomean"], rows)


def run(setup: Setup) -> None:
    debian.install("linux-perf")
    for title, getters in (
        ("five programs", programs.REAL),
        ("tuned half", halves.TUNED),
        ("untuned half", halves.UNTUNED),
    ):
        compare(setup, title, [get(setup.sources) for get in getters])
