"""Building a benchmark program in one of several ways, and timing the results."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import measure
from programs import Program


@dataclass
class Setup:
    """Where things are, and how long to measure."""

    bin: Path  # Edgewise's programs
    work: Path
    rounds: int

    @property
    def sources(self) -> Path:
        return self.work / "sources"

    def llvm(self, tool: str) -> str:
        """A tool of the LLVM that Edgewise was built for."""
        command = [str(self.bin / "edgewise-cc"), f"-print-prog-name={tool}"]
        return subprocess.check_output(command, text=True).strip()

    def compiler(self, family: str, cxx: bool) -> str:
        if family == "gcc":
            return "g++" if cxx else "gcc"
        if family == "clang":
            return self.llvm("clang++" if cxx else "clang")
        return str(self.bin / ("edgewise-c++" if cxx else "edgewise-cc"))

    def fresh(self, *names: str) -> Path:
        directory = self.work.joinpath(*names)
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        return directory


@dataclass
class Build:
    program: Program
    directory: Path
    compile_s: float
    peak_mb: float

    def run(self, arguments: Sequence[str]) -> measure.Usage:
        return measure.run(measure.pinned([self.directory / "program", *arguments]), self.directory)


Variant = tuple[str, list[str]]  # a compiler family and its flags


def build(setup: Setup, program: Program, name: str, variant: Variant) -> Build:
    family, flags = variant
    directory = setup.fresh(program.name, re.sub(r"\W+", "_", name))
    command = [setup.compiler(family, program.is_cxx), "-w", *flags]
    usages = [
        measure.run([*command, *program.flags, "-c", source], directory)
        for source in program.sources
    ]
    objects = [f"{source.stem}.o" for source in program.sources]
    usages.append(measure.run([*command, *objects, "-lm", "-o", "program"], directory))
    return Build(program, directory, sum(u.cpu_s for u in usages), max(u.peak_mb for u in usages))


def build_all(setup: Setup, program: Program, variants: Mapping[str, Variant]) -> dict[str, Build]:
    print(f"building {program.name}: {', '.join(variants)}", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(variants, pool.map(partial(build, setup, program), variants, variants.values())))


def time_all(setup: Setup, builds: Mapping[str, Build], small: bool = False) -> dict[str, float]:
    """The lowest CPU time of each build on the timed input. All must print the same result."""
    results: dict[str, str] = {}

    def trial(name: str) -> float:
        program = builds[name].program
        usage = builds[name].run(program.training if small else program.timed)
        results[name] = program.result_of(usage.output)
        if len(set(results.values())) > 1:
            raise RuntimeError(f"{program.name}: the variants disagree: {results}")
        return usage.cpu_s

    return measure.lowest({name: partial(trial, name) for name in builds}, setup.rounds)
