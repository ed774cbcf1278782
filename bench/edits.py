"""Scripted edits to a program's hottest functions, of the kinds that a few weeks of work bring."""

import dataclasses
import json
import re
import shutil
from pathlib import Path
from typing import Any

import measure
from builds import Setup
from programs import WORKLOADS, Program

HOTTEST = 30
CHECK = "if (edit_level > 3) edit_note(__LINE__); "
HEADER = """extern int edit_level;
__attribute__((weak)) int edit_level;
__attribute__((weak)) void edit_note(int line) { edit_level = line; }
"""
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp"}


def _starts_statement(lines: list[str], index: int) -> bool:
    return bool(re.match(r"\s*if\s*\(", lines[index]) and re.search(r"[;{}]\s*(/\*.*\*/)?\s*$", lines[index - 1]))


def _edit_function(lines: list[str], function: dict[str, Any]) -> bool:
    """Adds a check at the top, and another before its hottest `if`. No line moves."""
    start = function["line"] - 1
    heading = "".join(lines[max(start - 1, 0) : start + 1])
    name = re.findall(r"(\w+)(?:<.*>)?(?:\(|$)", function["name"])
    brace = next((i for i in range(start, min(start + 12, len(lines))) if "{" in lines[i]), None)
    if not name or name[0] not in heading or "constexpr" in heading or brace is None or CHECK in lines[brace]:
        return False
    lines[brace] = lines[brace].replace("{", "{ " + CHECK, 1)
    blocks = sorted(function["blocks"], key=lambda block: -int(block["count"]))
    for index in (block["line"] - 1 for block in blocks if brace + 1 < block["line"] <= len(lines)):
        if _starts_statement(lines, index):
            lines[index] = CHECK + lines[index]
            break
    return True


def _copy(setup: Setup, program: Program, roots: list[Path]) -> dict[str, str]:
    """Copies the source trees, and returns where each went."""
    places = {}
    for number, root in enumerate(roots):
        places[str(root)] = str(setup.fresh("edited-sources", program.name, str(number)) / root.name)
        if root.is_dir():
            shutil.copytree(root, places[str(root)])
        else:
            shutil.copy(root, places[str(root)])
    return places


def edited(setup: Setup, program: Program, profile: Path) -> Program:
    """In another directory, with new branches in the hottest functions, every third static one of
    them renamed, and a comment at the top of each edited file."""
    own = [source for source in program.sources if source.parent != WORKLOADS]
    includes = [Path(flag[2:]) for flag in program.flags if flag.startswith("-I") and not flag.startswith("-I/usr")]
    roots = includes or ([own[0].parent] if len(own) > 1 else own) or [Path("/usr/include/nlohmann")]
    places = _copy(setup, program, roots)

    def moved(text: str) -> str:
        return re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], text)

    def shown(*options: str) -> list[dict[str, Any]]:
        output = measure.run([setup.bin / "edgewise", "show", "--json", *options, profile], setup.work).output
        return list(json.loads(output)["functions"])

    files: dict[Path, list[str]] = {}
    renamed: list[str] = []
    for rank, hot in enumerate(f for f in shown("--top", str(HOTTEST)) if moved(f["file"]) != f["file"]):
        function = next(f for f in shown("-f", hot["symbol"]) if f["unit"] == hot["unit"])
        path = Path(moved(function["file"])).resolve()
        lines = files.setdefault(path, path.read_text(encoding="latin-1").split("\n"))
        if _edit_function(lines, function) and rank % 3 == 2 and function["unit"] and not program.is_cxx:
            renamed.append(function["name"])
    for path, lines in files.items():
        path.write_text("\n".join(["/* edited */", *lines]), encoding="latin-1")
    top = setup.work / "edited-sources" / program.name
    for path in (path for path in top.rglob("*") if renamed and path.suffix in SOURCE_SUFFIXES):
        text = re.sub(rf"\b({'|'.join(renamed)})\b", r"\1_renamed", path.read_text(encoding="latin-1"))
        path.write_text(text, encoding="latin-1")
    (top / "edit.h").write_text(HEADER)
    flags = [*map(moved, program.flags), f"-I{top / '0'}", "-include", str(top / "edit.h")]
    sources = [Path(moved(str(source))) for source in program.sources]
    return dataclasses.replace(program, name=f"{program.name}-edited", sources=sources, flags=flags)
