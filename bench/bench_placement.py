"""How far the counts that our layout goes by are from the truth, and what BOLT gains on our programs by knowing it."""

import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

import builds
import debian
import halves
import measure
import training
from bench_optimized import THIN, bolt
from builds import Build, Setup
from programs import Program

Block = tuple[str, int]  # a function, and the back end's number of a block in it


@dataclass
class Trace:
    executions: Counter[int]  # by address
    taken_jumps: int


def trace(made: Build) -> Trace:
    """Callgrind's exact counts on the training input."""
    options = [
        "--dump-instr=yes",
        "--dump-line=no",
        "--compress-pos=no",
        "--compress-strings=no",
        "--collect-jumps=yes",
    ]
    command = ["valgrind", "--tool=callgrind", *options, "--callgrind-out-file=traced", "./program"]
    measure.run([*command, *made.program.training], made.directory, made.program.env)
    result, is_ours, previous = Trace(Counter(), 0), False, ""
    for line in (made.directory / "traced").read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            is_ours = line.endswith("/program")
        elif is_ours and (jump := re.match(r"(?:jump|jcnd)=(\d+)", line)):
            result.taken_jumps += int(jump[1])
        elif is_ours and re.match(r"0x\w+ \d", line) and not previous.startswith("calls="):
            address, count = line.split()[:2]
            result.executions[int(address, 16)] += int(count)
        previous = line
    return result


def true_counts(setup: Setup, made: Build, executions: Counter[int]) -> Counter[Block]:
    command = [setup.llvm("llvm-readobj"), "--bb-addr-map", "--elf-output-style=JSON", "program"]
    functions = [each["Function"] for each in json.loads(measure.run(command, made.directory).output)[0]["BBAddrMap"]]
    symbols = "\n".join(function["Name"] for function in functions)
    names = subprocess.run(["c++filt"], input=symbols, text=True, capture_output=True, check=True).stdout.split("\n")
    counts: Counter[Block] = Counter()
    for name, function in zip(names, functions):
        for part in function["BB Ranges"]:
            for block in (block for block in part["BB Entries"] if block["Size"]):
                counts[name, block["ID"]] += executions[part["Base Address"] + block["Offset"]]
    return counts


def estimated_counts(setup: Setup, made: Build) -> Counter[Block]:
    explained = measure.run([setup.bin / "edgewise", "explain", "*", "program"], made.directory).output
    counts: Counter[Block] = Counter()
    for name, rows in re.findall(r"(?m)^(.*) in \S*program\n\n +block .*\n((?: .*\n)*)", explained):
        for block, size, count in re.findall(r"(?m)^ +(\d+)(?:\.\d+)? +(\d+) +(\d+) ", rows):
            counts[name, int(block)] += int(count) * (size != "0")
    return counts


def overlap(ours: Counter[Block], truth: Counter[Block]) -> tuple[float, float]:
    """Over all functions that were laid out, and with each function scaled to its true total first."""
    our_totals: Counter[str] = Counter()
    true_totals: Counter[str] = Counter()
    for block in ours.keys() & truth.keys():
        our_totals[block[0]] += ours[block]
        true_totals[block[0]] += truth[block]
    blocks = [block for block in ours if our_totals[block[0]] and true_totals[block[0]]]
    whole = sum(min(ours[b] / our_totals.total(), truth[b] / true_totals.total()) for b in blocks)
    within = sum(min(ours[b] * true_totals[b[0]] / our_totals[b[0]], truth[b]) for b in blocks) / true_totals.total()
    return whole, within


def build(setup: Setup, program: Program) -> dict[str, Build]:
    """BOLT cannot rewrite a function that is already split."""
    flags = [*THIN, "-Wl,--lto-basic-block-address-map", "-fno-edgewise-splitting"]
    variant = training.using(training.train(setup, program), "edgewise", *flags)
    made = builds.build(setup, program, "edgewise PGO, block map", variant, keep=True)
    return {"ours": made, "BOLT": bolt(setup, made)}


def compare(setup: Setup, title: str, chosen: list[Program]) -> None:
    made = [build(setup, program) for program in chosen]
    traces = [builds.on_all_cores(trace, each.values()) for each in made]
    overlaps = [
        overlap(estimated_counts(setup, each["ours"]), true_counts(setup, each["ours"], ours.executions))
        for each, (ours, _) in zip(made, traces)
    ]
    rows = {
        "overlap with the true counts": [whole for whole, _ in overlaps],
        "the same within each function": [within for _, within in overlaps],
        "taken jumps after BOLT, over ours": [bolted.taken_jumps / ours.taken_jumps for ours, bolted in traces],
    }
    measure.print_ratios(title, [program.name for program in chosen], rows)


def run(setup: Setup) -> None:
    debian.install("valgrind")
    for half in halves.both(setup.sources):
        compare(setup, half.name, half.small)
