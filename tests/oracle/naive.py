"""Builds a program with both Edgewise's counters and naive ones, and compares them."""

import json
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Comparison:
    exact: int = 0  # functions that ran, whose calls all returned, and whose counts are equal
    wrong: list[str] = field(default_factory=list)  # such functions whose counts are not
    cut_short: list[str] = field(default_factory=list)  # functions in which some call did not return
    overlap: float = 0  # of the two profiles, each scaled to a total of 1


def build(bin_dir: Path, sources: Sequence[Path], flags: Sequence[str], mode: str, cwd: Path) -> None:
    """Leave `program` in `cwd`. `mode` is the profile flag."""
    cc = bin_dir / "edgewise-cc"
    driver = bin_dir / "edgewise-c++" if sources[0].suffix != ".c" else cc
    tool = bin_dir.parent / "tests" / "oracle" / "add-naive-counters"
    unoptimized = ["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-gline-tables-only", mode]
    commands: list[list[str | Path]] = [[cc, "-c", HERE / "naive_runtime.c"]]
    for number, source in enumerate(sources):
        bitcode = f"{number}.bc"
        commands.append([driver, "-w", *flags, *unoptimized, "-c", source, "-o", bitcode])
        commands.append([tool, bitcode, bitcode])
        commands.append([driver, "-w", *flags, mode, "-c", bitcode])
    objects = [f"{number}.o" for number in range(len(sources))]
    commands.append([driver, "-w", *flags, mode, *objects, "naive_runtime.o", "-lm", "-o", "program"])
    for command in commands:
        subprocess.run(command, cwd=cwd, check=True)


def _add(totals: dict[tuple[str, str], list[int]], key: tuple[str, str], counts: list[int]) -> None:
    totals[key] = [a + b for a, b in zip(counts, totals.get(key, [0] * len(counts)), strict=True)]


def _read(cwd: Path) -> Iterator[tuple[tuple[str, str], list[int]]]:
    """For each block, how often it started and how often it ended."""
    for line in (cwd / "naive.txt").read_text().splitlines():
        name, unit, numbers = line.split("\t")
        yield (name, unit and os.path.normpath(unit)), [int(n) for n in numbers.split()]


def cut_short(cwd: Path) -> list[str]:
    return [name for (name, _), counters in _read(cwd) if counters[::2] != counters[1::2]]


def compare(bin_dir: Path, cwd: Path) -> Comparison:
    """Compare the block counts that one run of `program` left in `cwd`."""
    naive: dict[tuple[str, str], list[int]] = {}
    for key, counters in _read(cwd):
        _add(naive, key, counters)
    ours: dict[tuple[str, str], list[int]] = {}
    shown = subprocess.check_output([bin_dir / "edgewise", "show", "--json", "-f", "*", cwd])
    for function in json.loads(shown)["functions"]:
        _add(ours, (function["symbol"], function["unit"]), [b["count"] for b in function["blocks"]])

    for key in naive.keys() - ours.keys():  # coverage leaves out the C++ library, and what the compiler makes up
        if not re.match(r"_Z+N?K?R?(S[taios]|9__gnu_cxx)|_Z(nw|dl|st)|__c(lang|xx)_|_GLOBAL_|_Z.*[CD][012]E", key[0]):
            raise KeyError(key)
        del naive[key]

    result = Comparison()
    naive_total = sum(sum(counters[::2]) for counters in naive.values())
    our_total = sum(sum(counts) for counts in ours.values())
    for key, counters in naive.items():
        starts, ends = counters[::2], counters[1::2]
        result.overlap += sum(min(a / naive_total, b / our_total) for a, b in zip(starts, ours[key]))
        if starts != ends:
            result.cut_short.append(key[0])
        elif starts != ours[key]:
            result.wrong.append(key[0])
        else:
            result.exact += starts[0] > 0
    return result
