"""Timing shell commands beside each other."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import measure
from builds import Setup


def compare(setup: Setup, title: str, commands: Mapping[str, tuple[Path, str]], slow: int = 0) -> None:
    """The first command is ours. The last `slow` are timed only once."""
    peaks: dict[str, float] = {}
    out = setup.work / "command-output"

    def trial(name: str) -> float:
        directory, command = commands[name]
        setup.fresh(out.name)
        env = {"PATH": f"{setup.bin}:{os.environ['PATH']}", "OUT": str(out)}
        # A child's own peak starts at this process's size, so GNU time stands in between.
        peak = setup.work / "peak-kb"
        usage = measure.run(["time", "-f", "%M", "-o", peak, "sh", "-c", command], directory, env)
        peaks[name] = int(peak.read_text()) / 1024
        return usage.wall_s

    trials = {name: partial(trial, name) for name in commands}
    quick = list(trials)[: len(trials) - slow]
    best = measure.lowest({name: trials[name] for name in quick}, setup.rounds)
    best |= {name: trials[name]() for name in trials if name not in quick}
    ours = next(iter(best.values()))
    rows = {name: [f"{s:.4g}", f"{s / ours:.1f}", f"{peaks[name]:.0f}"] for name, s in best.items()}
    measure.print_table(title, ["seconds", "over the first row", "peak MB"], rows)
