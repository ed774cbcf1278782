"""Running commands and measuring them."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Usage:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str


def run(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None) -> Usage:
    """Run a command that must succeed. CPU time and memory include its children."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=out, stderr=err, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            words = " ".join(map(str, command))[:500]
            last = (out.read()[-2000:] + err.read()[-2000:]).decode(errors="replace")
            raise RuntimeError(f"{words} failed:\n{last}")
        output = out.read().decode(errors="replace")
    return Usage(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024, output)


@contextlib.contextmanager
def silenced_output() -> Iterator[None]:
    """For children that are started with nothing between us and them."""
    saved = os.dup(1), os.dup(2)
    with open(os.devnull, "wb") as null:
        os.dup2(null.fileno(), 1)
        os.dup2(null.fileno(), 2)
    try:
        yield
    finally:
        for number, copy in enumerate(saved, 1):
            os.dup2(copy, number)
            os.close(copy)


def pinned(command: Sequence[str | Path]) -> list[str | Path]:
    return ["taskset", "-c", str(max(os.sched_getaffinity(0))), *command]


def lowest(trials: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Interleave the trials, so that a slow minute hits them all, and keep each one's best."""
    best: dict[str, float] = {}
    for _ in range(rounds):
        for name, trial in trials.items():
            best[name] = min(trial(), best.get(name, float("inf")))
    return best


def print_table(title: str, columns: Iterable[str], rows: Mapping[str, Sequence[str]]) -> None:
    names = list(columns)
    print(f"\n| {title} | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def ratios_over(base: str, times: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    """From each program's times by variant to each variant's ratios by program."""
    return {name: [t[name] / t[base] for t in times] for name in times[0] if name != base}


def with_geomeans(rows: Mapping[str, Sequence[float]]) -> dict[str, list[str]]:
    return {name: [f"{ratio:.3f}" for ratio in (*row, statistics.geometric_mean(row))] for name, row in rows.items()}


def shares_of_gain(part: Sequence[float], whole: Sequence[float]) -> list[str]:
    """For each program and the geomean. Of a gain within the noise, no share can be told."""
    pairs = [*zip(part, whole), (statistics.geometric_mean(part), statistics.geometric_mean(whole))]
    return [f"{(1 - some) / (1 - every):.0%}" if every < 0.95 else "" for some, every in pairs]


def print_ratios(title: str, columns: Sequence[str], rows: Mapping[str, Sequence[float]]) -> None:
    print_table(title, [*columns, "geomean"], with_geomeans(rows))
