"""How much of a fresh profile's gain an old one keeps, beside clang's."""

import dataclasses
import json


import builds
import debian
import edits
import measure
import programs
import training
from builds import Setup
from programs import Program
from training import FAMILIES, PLAIN

NEXT_RELEASE = "trixie"


def compare(setup: Setup, title: str, pairs: dict[str, tuple[Program, Program]]) -> None:
    made, matched = [], []
    for old, new in pairs.values():
        profiles = {"old": training.train(setup, old), "fresh": training.train(setup, new)}
        variants = {f"{f}, {age} profile": training.using(profiles[age], f) for f in FAMILIES for age in profiles}
        made.append({PLAIN: profiles["fresh"][PLAIN], **builds.build_all(setup, new, variants, keep=True)})
        profile = profiles["old"]["edgewise training"].directory / "merged"
        command = [str(setup.bin / "edgewise"), "show", "--json", "--match=program", str(profile)]
        matched.append(json.loads(measure.run(command, made[-1]["edgewise, old profile"].directory).output))
    times = [builds.time_padded(setup, variants) for variants in made]
    ratios = measure.ratios_over(PLAIN, times)
    rows = measure.with_geomeans(ratios)
    for family in FAMILIES:
        ages = ratios[f"{family}, old profile"], ratios[f"{family}, fresh profile"]
        rows[f"{family}, share of the gain kept"] = measure.shares_of_gain(*ages)
    for result in "exact", "recovered":
        rows[f"edgewise, weight {result}"] = [*(f"{report[result]:.0%}" for report in matched), ""]
    measure.print_table(f"{title}: run time over {PLAIN}", [*pairs, "geomean"], rows)


def version_pairs(setup: Setup) -> dict[str, tuple[Program, Program]]:
    def named(program: Program, name: str) -> Program:
        return dataclasses.replace(program, name=name)

    old_json = programs.json(setup.sources)
    headers = debian.source(setup.sources, "nlohmann-json3", NEXT_RELEASE) / "include"
    return {
        "Lua 5.3 to 5.4": (named(programs.lua(setup.sources, "lua5.3"), "lua-old"), programs.lua(setup.sources)),
        "SQLite 3.40 to 3.46": (
            programs.sqlite(setup.sources),
            named(programs.sqlite(setup.sources, NEXT_RELEASE), "sqlite-new"),
        ),
        "JSON 3.11.2 to 3.11.3": (old_json, dataclasses.replace(old_json, name="json-new", flags=[f"-I{headers}"])),
    }


def run(setup: Setup) -> None:
    scripted = {}
    for program in (get(setup.sources) for get in programs.REAL):
        profile = training.train(setup, program)["edgewise training"].directory / "merged"
        scripted[program.name] = program, edits.edited(setup, program, profile)
    compare(setup, "scripted edits", scripted)
    compare(setup, "new versions", version_pairs(setup))
