"""The first half of the PGO loop, for the suites that need profiles."""

import shutil

import builds
import measure
from builds import Build, Setup, Variant
from programs import Program

PLAIN = "clang -O2"
FAMILIES = ("clang", "edgewise")
# With these, lld orders the functions of every variant by its profile.
COMMON = ["-O2", "-ffunction-sections", "-fuse-ld=lld"]


def train(setup: Setup, program: Program) -> dict[str, Build]:
    """The plain build and both training builds, each of which has left its profile."""
    variants = {f"{f} training": (f, [*COMMON, "-fprofile-generate=raw"]) for f in FAMILIES}
    made = builds.build_all(setup, program, {**variants, PLAIN: ("clang", COMMON)}, keep=True)
    for family, tool in zip(FAMILIES, (setup.llvm("llvm-profdata"), str(setup.bin / "edgewise"))):
        trainer = made[f"{family} training"]
        if not (trainer.directory / "merged").exists():
            shutil.rmtree(trainer.directory / "raw", ignore_errors=True)
            trainer.run(program.training)
            measure.run([tool, "merge", "-o", "merged", "raw"], trainer.directory)
    return made


def using(trained: dict[str, Build], family: str, *flags: str) -> Variant:
    profile = trained[f"{family} training"].directory / "merged"
    return family, [*COMMON, f"-fprofile-use={profile}", *flags]
