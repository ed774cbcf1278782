"""Reports on CPython's coverage tree, beside the other report tools."""

import os
import shutil
from pathlib import Path

import cpython
import debian
from builds import Setup
from commands import compare


def multiplied(setup: Setup, tree: Path, times: int) -> Path:
    """Copies of a tree's .gcno and .gcda files, each naming sources of its own."""
    source = debian.source(setup.sources, "python3.11")
    top = setup.fresh("multiplied")
    for copy in range(times):
        # The new name has the old one's length, so that the records around it stay as they are.
        twin = source.with_name(f"{copy:0{len(source.name)}}")
        if not twin.exists():
            shutil.copytree(source, twin, copy_function=os.link, symlinks=True)
        for path in tree.rglob("*.gc[nd][oa]"):
            target = top / str(copy) / path.relative_to(tree)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(path.read_bytes().replace(source.name.encode(), twin.name.encode()))
    return top


def run(setup: Setup) -> None:
    debian.install("grcov", "lcov", "time")
    gcc, ours = cpython.tested(setup, "gcc"), cpython.tested(setup, "edgewise")
    data = "$(find $PWD -name '*.gcda')"
    cores = len(os.sched_getaffinity(0))
    print(f"\nCPython built by gcc: {len(list(gcc.rglob('*.gcno')))} notes files")
    report = "edgewise report --format"
    peers = {
        "gcov's JSON alone, on every core": (gcc, f"echo {data} | xargs -n8 -P{cores} gcov -b -j -t >/dev/null"),
        "grcov": (gcc, "grcov . --branch -t lcov -o $OUT/lcov"),
    }
    if shutil.which("fastcov"):
        peers["fastcov"] = (gcc, "fastcov -b --lcov -q -o $OUT/lcov")
    lcov = {
        "edgewise, gcc's tree": (gcc, f"{report} lcov -o $OUT/lcov"),
        "edgewise, our own build": (ours, f"{report} lcov -o $OUT/lcov"),
        "edgewise, ten times gcc's files": (multiplied(setup, gcc, 10), f"{report} lcov -o $OUT/lcov"),
        **peers,
        "lcov": (gcc, "lcov -q -c -d . --rc lcov_branch_coverage=1 -o $OUT/lcov"),
    }
    compare(setup, "LCOV with branches", lcov, slow=1)
    html = {
        "edgewise, gcc's tree": (gcc, f"{report} html -o $OUT"),
        "edgewise, our own build": (ours, f"{report} html -o $OUT"),
        "grcov": (gcc, "grcov . --branch -t html -o $OUT/html"),
    }
    compare(setup, "HTML", html)
    for title, flags in ("gcov's text", "-b -t"), ("gcov's JSON", "-b -j -t"):
        tools = {tool: (gcc, f"{tool} {flags} {data} >$OUT/text") for tool in ("edgewise-gcov", "gcov")}
        compare(setup, title, tools)
