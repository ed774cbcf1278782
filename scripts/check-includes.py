#!/usr/bin/python3
"""Checks the direction of includes, as docs/architecture.md describes it."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

# A folder may include from itself and from the folders listed for it. A name stands for that
# folder alone, and a name with a slash at its end for all that is below it too.
COMMON = ["base/", "cfg"]
ALLOWED: dict[str, list[str]] = {
    "base": [],
    "base/os": ["base"],
    "base/text": ["base"],
    "cfg": ["base/"],
    "pipeline": ["base/"],
    "runtime/linux": ["base/", "profdata/abi"],
    "runtime/core": ["base/", "profdata/abi", "runtime/linux"],
    "runtime/memory": ["profdata/abi"],
    "runtime/hooks": [],
    "runtime": ["base/", "profdata/abi", "runtime/"],
    "profdata/abi": ["base"],
    "profdata/model": [*COMMON, "profdata/abi"],
    "profdata/format": [*COMMON, "profdata/abi", "profdata/model"],
    "profdata/text": [*COMMON, "profdata/abi", "profdata/model", "profdata/format"],
    "profdata/gcov": [*COMMON, "profdata/model"],
    "profdata/llvm": [*COMMON, "profdata/model", "profdata/format"],
    "profdata/perf": [*COMMON, "profdata/model", "profdata/format", "profdata/llvm"],
    "profdata/tests": [*COMMON, "profdata/abi", "profdata/model", "profdata/format"],
    "profdata/io": [*COMMON, *(f"profdata/{d}" for d in "abi model format text gcov llvm tests".split())],
    "profdata/merge": [*COMMON, *(f"profdata/{d}" for d in "model gcov llvm tests io".split())],
    "profdata/tools": [*COMMON, *(f"profdata/{d}" for d in "abi model format tests io".split())],
    "coverage": [*COMMON, "profdata/model"],
    "coverage/sources": COMMON,
    "coverage/read": [*COMMON, "profdata/", "coverage", "coverage/sources"],
    "coverage/report": [*COMMON, "profdata/", "coverage", "coverage/read"],
    "coverage/tests": [*COMMON, "profdata/"],
    "coverage/impact": [*COMMON, "profdata/", *(f"coverage/{d}" for d in "sources read report tests".split())],
    "coverage/write": [*COMMON, "profdata/", "coverage", "coverage/read", "coverage/report", "coverage/tests"],
    "coverage/site": [*COMMON, "coverage", "coverage/report", "coverage/tests", "coverage/write"],
    "coverage/gcov": [*COMMON, "profdata/gcov", "coverage/read"],
    "opt/match": [*COMMON, "profdata/"],
    "opt/layout": COMMON,
    "cli": [*COMMON, "profdata/", "coverage/"],
    "cli/driver": [*COMMON, "profdata/", "pipeline"],
    "cli/gcov": [*COMMON, "coverage/gcov"],
    "cli/pgo": [*COMMON, "profdata/", "pipeline", "cli"],
}
WITH_LLVM = {
    "ir": [*COMMON, "profdata/", "pipeline"],
    "ir/llvm": ["ir"],
    "instrument/source": [*COMMON, "profdata/", "ir"],
    "instrument/mapping": [*COMMON, "profdata/", "ir", "instrument/source"],
    "instrument/emit": [*COMMON, "profdata/", "pipeline", "ir"],
    "instrument/probes": [*COMMON, "profdata/", "ir", *(f"instrument/{d}" for d in "source mapping emit".split())],
    "instrument/counters": [*COMMON, "profdata/", "pipeline", "ir", "instrument/"],
    "opt": [*COMMON, "profdata/", "ir"],
    "opt/annotate": [*COMMON, "profdata/", "ir", "opt", "opt/match"],
    "opt/transform": [*COMMON, "ir", "opt", "opt/layout"],
    "plugin": [*COMMON, "pipeline", "ir/", "instrument/", "opt/"],
}


def may_include(folder: str, other: str) -> bool:
    rules = {**ALLOWED, **WITH_LLVM}[folder]
    return other == folder or any(
        other == rule or (rule.endswith("/") and f"{other}/".startswith(rule)) for rule in rules
    )


def find_faults(root: Path) -> list[str]:
    faults = []
    modules: dict[str, set[str]] = defaultdict(set)
    for top in sorted({folder.split("/")[0] for folder in [*ALLOWED, *WITH_LLVM]}):
        for path in sorted((root / top).rglob("*")):
            if path.suffix not in (".c", ".h", ".cpp", ".hpp"):
                continue
            name, text = path.relative_to(root), path.read_text()
            folder = str(name.parent)
            if folder not in ALLOWED and folder not in WITH_LLVM:
                faults.append(f"{name}: scripts/check-includes.py has no rule for {folder}/")
                continue
            if folder not in WITH_LLVM and re.search(r"(?m)^#include <llvm", text):
                faults.append(f"{name}: {folder}/ must build without LLVM")
            for included in map(Path, re.findall(r'(?m)^#include "(.*\.hp*)"', text)):
                if not may_include(folder, str(included.parent)):
                    faults.append(f"{name}: {folder}/ must not include {included}")
                if included.with_suffix("") != name.with_suffix(""):
                    modules[str(name.with_suffix(""))].add(str(included.with_suffix("")))
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as cycle:
        faults.append("these modules include each other: " + ", ".join(cycle.args[1]))
    return faults


if __name__ == "__main__":
    found = find_faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent)
    sys.exit("\n".join(found) or 0)
