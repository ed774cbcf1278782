"""How much of Edgewise its own tests run, as Edgewise counts it."""

import json
import os
import shutil
from collections import Counter, defaultdict

import debian
import measure
from builds import Setup

MEASURES = ("lines", "branches", "functions")


def run(setup: Setup) -> None:
    # The tests set EDGEWISE_PROFILE_DIR for their own programs, and our counts must not follow it.
    source = setup.fresh("self", "source")
    shutil.copytree(
        debian.ROOT,
        source,
        ignore=lambda at, _: ["build", ".git"] if at == str(debian.ROOT) else [],
        dirs_exist_ok=True,
    )
    place = source / "runtime/core/directory.c"
    before, after = place.read_text().split('"EDGEWISE_PROFILE_DIR="')
    place.write_text(f'{before}"EDGEWISE_OWN_PROFILE_DIR="{after}')
    compiler = source / "build"
    measure.run([source / "scripts/build"], source, {"EDGEWISE_BUILD": str(compiler)})

    build = setup.fresh("self", "build")
    settings = [
        f"CC={compiler}/bin/edgewise-cc",
        f"CXX={compiler}/bin/edgewise-c++",
        "CFLAGS=-O2 --coverage",
        "CXXFLAGS=-O2 --coverage",
    ]
    measure.run([debian.ROOT / "scripts/check", *settings], build, {"EDGEWISE_BUILD": str(build)})
    command = [
        str(setup.bin / "edgewise"),
        "report",
        "--root",
        str(debian.ROOT),
        "--exclude",
        "tests",
        "--exclude",
        "bench",
    ]
    measure.run([*command, "--format", "html", "-o", "report"], build)
    report = json.loads(measure.run([*command, "--format", "json"], build).output)

    sums: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for file in report["files"]:
        counts = {(what, part): file["totals"][what][part] for what in MEASURES for part in ("hit", "total")}
        for row in file["name"].split(os.sep)[0], "~all":
            sums[row].update(counts)
    rows = {
        name.lstrip("~"): [f"{s[what, 'hit'] / s[what, 'total']:.1%} of {s[what, 'total']}" for what in MEASURES]
        for name, s in sorted(sums.items())
    }
    measure.print_table("run by the tests", MEASURES, rows)
    print(f"\nThe report is {build}/report/index.html")
