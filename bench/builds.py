"""Building a benchmark program in one of several ways, and timing the results."""

import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import measure
from programs import Program

Item = TypeVar("Item")
Result = TypeVar("Result")
Variant = tuple[str, list[str]]  # a compiler family and its flags


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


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

    def fingerprint(self, variant: Variant, inputs: Sequence[Path] = ()) -> str:
        """Changes when a build would: with its compiler, its flags, its profile or its sources."""
        family, flags = variant
        files = [*inputs, *(Path(flag.partition("=")[2]) for flag in flags if flag.startswith("-fprofile-use="))]
        if family == "edgewise":
            files += [self.bin.parent / "lib" / "edgewise" / name for name in ("plugin.so", "runtime.o")]
        digest = hashlib.sha256(repr((variant, self.llvm("clang"))).encode())
        for path in files:
            digest.update(path.read_bytes())
        return digest.hexdigest()


@dataclass
class Build:
    program: Program
    directory: Path
    compile_s: float = 0
    peak_mb: float = 0
    link: list[str] = field(default_factory=list)  # without its output

    def run(self, arguments: Sequence[str], name: str = "program") -> measure.Usage:
        command = measure.pinned([self.directory / name, *arguments])
        return measure.run(command, self.directory, self.program.env)

    def padded(self, seed: int) -> str:
        """The name of a copy whose functions lie at other addresses. It needs lld."""
        name = f"program-{seed}" if self.link else "program"
        if not (self.directory / name).exists():
            measure.run([*self.link, f"-Wl,--randomize-section-padding={seed}", "-o", name], self.directory)
        return name


def build(setup: Setup, program: Program, name: str, variant: Variant, keep: bool = False) -> Build:
    """With `keep`, an earlier build that would come out the same is used again."""
    family, flags = variant
    folder = re.sub(r"\W+", "_", name)
    directory = setup.work / program.name / folder
    stamp = directory / setup.fingerprint((family, [*flags, *program.flags]), program.sources)
    command = [setup.compiler(family, program.is_cxx), "-w", *flags]
    objects = [f"{number}-{source.stem}.o" for number, source in enumerate(program.sources)]
    link = [*command, *objects, "-lm"]
    if "-flto=thin" in flags:
        link.append("-Wl,--thinlto-cache-dir=cache")
    if not (keep and stamp.exists()):
        setup.fresh(program.name, folder)
        usages = [
            measure.run([*command, *program.flags, "-c", source, "-o", target], directory)
            for source, target in zip(program.sources, objects)
        ]
        usages.append(measure.run([*link, "-o", "program"], directory))
        stamp.write_text(json.dumps([sum(u.cpu_s for u in usages), max(u.peak_mb for u in usages)]))
    compile_s, peak_mb = json.loads(stamp.read_text())
    return Build(program, directory, compile_s, peak_mb, link)


def build_all(setup: Setup, program: Program, variants: Mapping[str, Variant], keep: bool = False) -> dict[str, Build]:
    print(f"building {program.name}: {', '.join(variants)}", flush=True)
    return dict(zip(variants, on_all_cores(lambda name: build(setup, program, name, variants[name], keep), variants)))


class Timer:
    """Times builds of one program, which must all print the same result."""

    def __init__(self, small: bool = False) -> None:
        self.small = small
        self.results: dict[Path, str] = {}

    def time(self, made: Build, name: str = "program") -> float:
        usage = made.run(made.program.training if self.small else made.program.timed, name)
        self.results[made.directory] = made.program.result_of(usage.output)
        if len(set(self.results.values())) > 1:
            raise RuntimeError(f"{made.program.name}: the variants disagree: {self.results}")
        return usage.cpu_s


def time_all(setup: Setup, builds: Mapping[str, Build], small: bool = False) -> dict[str, float]:
    """The lowest CPU time of each build on the timed input."""
    timer = Timer(small)
    return measure.lowest({name: partial(timer.time, made) for name, made in builds.items()}, setup.rounds)


def time_padded(setup: Setup, builds: Mapping[str, Build]) -> dict[str, float]:
    """Where a function happens to lie moves a program's time by more than most optimizations do.
    So each round times another padding, and the result is the mean of the faster half."""
    seeds = range(1, setup.rounds + 1)
    names = on_all_cores(lambda made: [made.padded(seed) for seed in seeds], builds.values())
    timer = Timer()
    rounds = [
        [timer.time(made, copies[i]) for made, copies in zip(builds.values(), names)] for i in range(setup.rounds)
    ]
    return {
        name: statistics.mean(sorted(times)[: (setup.rounds + 1) // 2]) for name, times in zip(builds, zip(*rounds))
    }
