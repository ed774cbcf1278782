"""What `edgewise pgo --tune` gains, how much of that is the heap's, and whether noise can fool it."""

import os
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import builds
import debian
import halves
import measure
import programs
import training
from builds import Build, Setup
from programs import Program
from training import PLAIN

ALLOCATORS = ("libmimalloc-dev", "libjemalloc-dev", "libgoogle-perftools-dev")
LINK_FLAGS = ("-fedgewise-heap=", "-fedgewise-huge-text")
PEER, SAME_HEAP = "clang PGO, ThinLTO", "clang PGO, ThinLTO, the same heap and pages"
UNTUNED, TUNED = "edgewise pgo", "edgewise pgo --tune"
TRIALS = 20


def pgo(setup: Setup, directory: Path, *options: str) -> str:
    return measure.run([setup.bin / "edgewise", "pgo", *options], directory).output


@dataclass
class Tuning:
    flags: list[str]
    choices: list[str]


def kept_in(printed: str) -> list[str]:
    return [line.split()[1].rstrip(":") for line in printed.splitlines() if line.startswith("kept -")]


def tune(setup: Setup, program: Program) -> Tuning:
    """It trains and tunes on the training input. The result is kept until Edgewise changes."""
    directory = setup.work / program.name / "tuning"
    printed = directory / setup.fingerprint(("edgewise", program.flags), [setup.bin / "edgewise", *program.sources])
    if not printed.exists():
        print(f"tuning {program.name}", flush=True)
        setup.fresh(program.name, directory.name)
        compiler = "$(CXX)" if program.is_cxx else "$(CC)"
        objects = [f"{number}.o" for number in range(len(program.sources))]
        rules = [f"program: {' '.join(objects)}\n\t{compiler} $^ -lm -o $@\n"]
        rules += [
            f"{target}:\n\t{compiler} -w -c {shlex.join([*program.flags, str(source)])} -o $@\n"
            for target, source in zip(objects, program.sources)
        ]
        (directory / "Makefile").write_text("".join(rules))
        build = f"make -B -j{len(os.sched_getaffinity(0))}"
        train = shlex.join(map(str, measure.pinned(["./program", *program.training])))
        printed.write_text(pgo(setup, directory, "--tune", "--budget", "50s", "--build", build, "--train", train))
    flags = shlex.split((directory / "edgewise-pgo" / "profile.ewprof.flags").read_text())
    return Tuning(flags, kept_in(printed.read_text()))


def relinked(setup: Setup, made: Build, flags: list[str]) -> Build:
    """The same objects, with our link flags. Without a profile flag, our driver adds nothing else."""
    directory = setup.fresh(made.program.name, "same-heap")
    for path in made.directory.glob("*.o"):
        shutil.copy(path, directory)
    words = [word for word in made.link[1:] if not word.startswith("-fprofile-use")]
    link = [setup.compiler("edgewise", made.program.is_cxx), *words, *flags]
    measure.run([*link, "-o", "program"], directory)
    return replace(made, directory=directory, link=link)


def build_variants(setup: Setup, program: Program, tuning: Tuning) -> dict[str, Build]:
    trained = training.train(setup, program)
    variants = {
        PEER: training.using(trained, "clang", "-flto=thin"),
        UNTUNED: ("edgewise", [flag for flag in tuning.flags if flag not in tuning.choices]),
        TUNED: ("edgewise", tuning.flags),
    }
    made = builds.build_all(setup, program, variants, keep=True)
    same_heap = relinked(setup, made[PEER], [flag for flag in tuning.choices if flag.startswith(LINK_FLAGS)])
    return {PLAIN: trained[PLAIN], PEER: made[PEER], SAME_HEAP: same_heap, UNTUNED: made[UNTUNED], TUNED: made[TUNED]}


def peak_kb(made: Build) -> int:
    """A child's own peak starts at this process's size, so GNU time stands in between."""
    measure.run(["time", "-f", "%M", "-o", "peak", "./program", *made.program.timed], made.directory)
    return int((made.directory / "peak").read_text())


def stripped_bytes(made: Build) -> int:
    measure.run(["strip", "program", "-o", "stripped"], made.directory)
    return (made.directory / "stripped").stat().st_size


def compare(setup: Setup, title: str, chosen: list[Program]) -> None:
    tunings = [tune(setup, program) for program in chosen]
    made = [build_variants(setup, program, tuning) for program, tuning in zip(chosen, tunings)]
    times = [builds.time_padded(setup, variants) for variants in made]
    names = [program.name for program in chosen]
    measure.print_ratios(f"{title}: run time over {PLAIN}", names, measure.ratios_over(PLAIN, times))
    rows = {
        "run time, with --tune over without": [t[TUNED] / t[UNTUNED] for t in times],
        "peak memory, with --tune over without": [peak_kb(m[TUNED]) / peak_kb(m[UNTUNED]) for m in made],
        "stripped size without --tune, over clang's": [
            stripped_bytes(m[UNTUNED]) / stripped_bytes(m[PEER]) for m in made
        ],
    }
    measure.print_ratios(title, names, rows)
    kept = {name: [" ".join(tuning.choices) or "nothing"] for name, tuning in zip(names, tunings)}
    measure.print_table(title, ["kept"], kept)


def tune_equals(setup: Setup) -> None:
    """The build ignores the flags, and only appends them to the program, so that each candidate is timed."""
    directory = setup.fresh("equal-candidates")
    program = programs.kernels()[0]
    measure.run([setup.compiler("clang", False), "-O2", *program.sources, "-o", "same"], directory)
    (directory / "empty.c").write_text("int main(void) { return 0; }\n")
    (directory / "empty.ewtext").write_text("edgewise-profile 2\nend\n")
    build = 'cc empty.c && cp same program && echo "$EDGEWISE_FLAGS" >>program'
    options = ["--build", build, "--profile", "empty.ewtext", "--runs", "1"]
    options += ["--measure", shlex.join(["./program", *program.brief])]
    fooled = sum(bool(kept_in(pgo(setup, directory, "--tune", *options))) for _ in range(TRIALS))
    measure.print_table("candidates that are all the same", ["runs"], {"kept none": [f"{TRIALS - fooled} of {TRIALS}"]})


def run(setup: Setup) -> None:
    debian.install("time", *ALLOCATORS)
    for title, half in ("tuned half", halves.TUNED), ("untuned half", halves.UNTUNED):
        compare(setup, title, [get(setup.sources) for get in half])
    tune_equals(setup)
