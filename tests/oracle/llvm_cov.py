"""Compares a report with llvm-cov's on the same program: lines, regions, outcomes, functions and MC/DC."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

MEASURES = ("lines", "regions", "outcomes", "functions", "conditions")
SIZES = "sizes"  # of each condition's decision; not compared
CODE, EXPANSION = 0, 1
# The last two allow continuous mode, without which it misses static destructors.
FLAGS = ["-fprofile-instr-generate", "-fcoverage-mapping", "-mllvm", "-runtime-counter-relocation"]

# A measure, a file, a line, and what tells it from the rest there. All of a macro has the place of its use.
Key = tuple[str, str, int, tuple[Any, ...]]
Facts = dict[Key, list[Any]]


@dataclass
class Theirs:
    facts: Facts = field(default_factory=lambda: defaultdict(list))
    # For each function, its name and its file, first and last line.
    bodies: list[tuple[str, str, int, int]] = field(default_factory=list)


@cache
def source_lines(path: str) -> list[str]:
    return Path(path).read_bytes().decode("latin-1").replace("\r\n", "\n").split("\n")


def read_ours(report: dict[str, Any]) -> Facts:
    facts: Facts = defaultdict(list)
    for file in report["files"]:
        path = file["path"]
        for function in file["functions"]:
            facts["functions", path, function["line"], ()].append(function["count"])
        for line, column, end_line, end_column, count, *macros in file.get("regions", []):
            in_macro = macros or (line, column) == (end_line, end_column)
            facts["regions", path, line, (column,) if in_macro else (column, end_line, end_column)].append(count)
        for line in file["lines"]:
            number = line["line"]
            facts["lines", path, number, ()].append(line["count"])
            for count, outcome in zip(line.get("branches", []), line.get("outcomes", [])):
                if outcome["name"] in ("true", "false"):
                    facts["outcomes", path, number, (outcome["column"], outcome["name"])].append(count)
                else:
                    facts["outcomes", path, outcome.get("label_line", number), ("label",)].append(count)
            sizes = Counter(condition["decision"] for condition in line.get("conditions", []))
            for condition in line.get("conditions", []):
                facts[SIZES, path, condition["line"], (condition["column"],)].append(sizes[condition["decision"]])
                facts["conditions", path, condition["line"], (condition["column"],)].append(condition["true"])
    return facts


def read_expressions(dump: str) -> dict[str, list[tuple[str, str, str]]]:
    """From clang's -dump-coverage-mapping: each function's branches, as two expressions and a condition's number."""
    functions: dict[str, list[tuple[str, str, str]]] = {}
    for name, body in re.findall(r"(?m)^(\S.*):\n((?:  .*\n)*)", dump):
        if branches := re.findall(r"(?m)^  Branch,.* = ([^,]*), ([^[\n]*?) *(?:\[(\d+).*)?$", body):
            functions[name] = branches
    return functions


class _Function:
    """One function of `llvm-cov export`, with its regions placed as our reports place them."""

    def __init__(self, exported: dict[str, Any]) -> None:
        self.files = [str(Path(name).resolve()) for name in exported["filenames"]]
        self.uses = {region[6]: region for region in exported["regions"] if region[7] == EXPANSION}
        # A macro that a system header's macro uses has no use of its own.
        self.views = {0, *self.uses}
        self.seen: Counter[tuple[Any, ...]] = Counter()

    def has_use(self, view: int) -> bool:
        return view == 0 or view in self.uses and self.has_use(self.uses[view][5])

    def is_macro(self, view: int) -> bool:
        if view not in self.uses:
            return False
        use = self.uses[view]
        return self.is_macro(use[5]) or not re.match(r"\s*#\s*include", source_lines(self.files[use[5]])[use[0] - 1])

    def place(self, region: Sequence[int], view: int, kind: str) -> tuple[str, Sequence[int], bool, tuple[Any, ...]]:
        """Its file and range, whether it is in a macro, and what tells it from others at that place."""
        within: tuple[Any, ...] = (kind, *region[:4])
        in_macro = self.is_macro(view) or region[:2] == region[2:4]
        while self.is_macro(view):
            region, view = self.uses[view], self.uses[view][5]
            within += (*region[:4],)
        self.seen[within, view] += 1
        return self.files[view], region, in_macro, (*within, self.seen[within, view])


def _outcomes(
    function: _Function, branches: list[list[int]], expressions: list[tuple[str, str, str]]
) -> Iterable[tuple[Key, tuple[Any, ...], int]]:
    """A constant condition has no outcomes. A label has one, and so has a switch's missing default."""
    true_counters = Counter(true for true, *_ in expressions)
    for branch, (true, false, _) in zip(branches, expressions, strict=True):
        text = source_lines(function.files[branch[6]])[branch[0] - 1][branch[1] - 1 :]
        last = source_lines(function.files[branch[6]])[branch[2] - 1][branch[3] - 1 :]
        is_label = re.match(r"(case|default)\b", text) or re.match(r"(\(\w*\))?\s*:", last) and text[0].isupper()
        is_label = is_label and re.match(r"#\d+$", true) and (false != "0")
        is_default = not is_label and (true_counters[true] > 1 and "-" not in true or "(" in true and "(" in false)
        path, shown, _, within = function.place(branch, branch[6], "branch")
        if "0" in (true, false) or branch[6] not in function.views:
            continue
        if is_label or is_default:
            yield ("outcomes", path, shown[0], ("label",)), within, branch[5 if is_default else 4]
        else:
            for name, count in ("true", branch[4]), ("false", branch[5]):
                yield ("outcomes", path, shown[0], (shown[1], name)), within, count


def read_theirs(exported: dict[str, Any], lcov: str, dump: str) -> Theirs:
    theirs, expressions = Theirs(), read_expressions(dump)
    sums: Counter[tuple[Key, tuple[Any, ...]]] = Counter()
    text_lines: set[tuple[str, int]] = set()
    for each in exported["data"][0]["functions"]:
        function = _Function(each)
        body = max((r for r in each["regions"] if r[5] == 0 and r[7] == CODE), key=lambda r: (r[2], r[3]))
        theirs.bodies.append((each["name"].split(":")[-1], function.files[0], body[0], body[2]))
        sums[("functions", function.files[0], body[0], ()), (body[1],)] += each["count"]
        for region in (region for region in each["regions"] if region[5] in function.views):
            if not function.is_macro(region[5]):
                text_lines.update((function.files[region[5]], line) for line in range(region[0], region[2] + 1))
            if region[7] == CODE:
                path, shown, in_macro, within = function.place(region, region[5], "code")
                sums[("regions", path, shown[0], (shown[1],) if in_macro else (*shown[1:4],)), within] += region[4]
        for key, within, count in _outcomes(
            function, each["branches"], expressions.get(each["name"], [])[: len(each["branches"])]
        ):
            sums[key, within] += count
    for (key, _), count in sums.items():
        theirs.facts[key].append(count)
    for path, body in re.findall(r"(?s)SF:([^\n]*)\n(.*?)end_of_record", lcov):
        path = str(Path(path).resolve())
        for line, count in re.findall(r"(?m)^DA:(\d+),(\d+)", body):
            if (path, int(line)) in text_lines:  # the rest define macros, and llvm-cov's totals leave them out too
                theirs.facts["lines", path, int(line), ()].append(int(count))
    return theirs


def read_their_conditions(exported: dict[str, Any], dump: str) -> Facts:
    """llvm-cov judges each instance of a template alone, so a condition is taken as shown if it is in any."""
    shown: dict[tuple[Key, tuple[Any, ...]], bool] = defaultdict(bool)
    expressions = read_expressions(dump)
    facts: Facts = defaultdict(list)
    for each in exported["data"][0]["functions"]:
        function = _Function(each)
        sides = expressions.get(each["name"], [])
        conditions = [(b, s) for b, s in zip(each["branches"], sides) if b[8] == 6]
        for record in each["mcdc_records"]:
            mine = [c for c in conditions if _lies_in(function, c[0], record)][: len(record[9])]
            for (branch, both), is_shown in zip(sorted(mine, key=lambda c: c[1][2] != "1"), record[9]):
                conditions.remove((branch, both))
                path, place, _, within = function.place(branch, branch[6], "condition")
                if "0" not in both[:2] and function.has_use(branch[6]):
                    facts[SIZES, path, place[0], (place[1],)].append(len(record[9]))
                    shown[("conditions", path, place[0], (place[1],)), within] |= is_shown
    for (key, _), is_shown in shown.items():
        facts[key].append(is_shown)
    return facts


def _lies_in(function: _Function, branch: list[int], decision: list[Any]) -> bool:
    region, view = branch, branch[6]
    while view != decision[6] and view in function.uses:
        region, view = function.uses[view], function.uses[view][5]
    return bool(view == decision[6] and decision[:2] <= region[:2] and region[2:4] <= decision[2:4])


def _export(llvm_cov: str, directory: Path, option: str) -> str:
    command = [llvm_cov, "export", "program", "-instr-profile=profile", option]
    return subprocess.run(command, cwd=directory, check=True, capture_output=True, text=True, errors="replace").stdout


def read(llvm_cov: str, directory: Path, dump: str) -> Theirs:
    """The directory has a `program` and its `profile`. `dump` is what clang printed with -dump-coverage-mapping."""
    exported = json.loads(_export(llvm_cov, directory, "-skip-expansions"))
    return read_theirs(exported, _export(llvm_cov, directory, "-format=lcov"), dump)


def read_conditions(llvm_cov: str, directory: Path, dump: str) -> Facts:
    """From a build of its own, since with MC/DC clang loses the uses of some macros."""
    return read_their_conditions(json.loads(_export(llvm_cov, directory, "-skip-expansions")), dump)


def move_functions_to_bodies(ours: Facts, theirs: Theirs) -> None:
    """We list a function at its heading, and llvm-cov where its body starts."""
    for key in [key for key in ours if key[0] == "functions" and key not in theirs.facts]:
        _, path, line, _ = key
        for body in range(line + 1, line + 50):
            if (moved := ("functions", path, body, ())) in theirs.facts:
                ours[moved] += ours.pop(key)
                break


def compare(ours: Facts, theirs: Theirs) -> list[tuple[Key, Any, Any]]:
    """Pairs of our value and theirs, equal ones too. None stands for a value that one side lacks."""
    ours = defaultdict(list, {key: [*values] for key, values in ours.items()})
    move_functions_to_bodies(ours, theirs)
    return list(pair(ours, theirs.facts))


def pair(ours: Facts, theirs: Facts) -> Iterable[tuple[Key, Any, Any]]:
    for key in sorted({key for key in (*ours, *theirs) if key[0] != SIZES}, key=str):
        a, b = Counter(ours.get(key, [])), Counter(theirs.get(key, []))
        yield from ((key, value, value) for value in (a & b).elements())
        only_a, only_b = sorted((a - b).elements()), sorted((b - a).elements())
        for i in range(max(len(only_a), len(only_b))):
            yield key, only_a[i] if i < len(only_a) else None, only_b[i] if i < len(only_b) else None


EQUAL, UNEXPLAINED = "equal", "unexplained"
HEADING = "choice: a function's heading is a line"
VARIES = "the program: llvm-cov's own counts differ between runs"


class Judge:
    """Says why a value of ours differs from llvm-cov's."""

    def __init__(self, ours: Facts, theirs: Theirs, cut_short: Iterable[str], again: Iterable[Theirs] = ()) -> None:
        """`cut_short` are the functions that a call did not return to, and `again` are other runs."""
        self.ours, self.theirs = ours, theirs
        self.bodies: dict[tuple[str, int], set[str]] = defaultdict(set)
        for name, path, first, last in theirs.bodies:
            for line in range(first, last + 1):
                self.bodies[path, line].add(name)
        self.starting: dict[tuple[str, int], list[int]] = defaultdict(list)
        for key, counts in theirs.facts.items():
            self.starting[key[1:3]] += counts if key[0] == "regions" else []
        self.macro_uses = {key[1:3] for key in theirs.facts if key[0] == "regions" and len(key[3]) == 1}
        self.cut_short = set(cut_short)
        varying = {key for run in again for key, a, b in pair(theirs.facts, run.facts) if a != b}
        self.varying = {name for key in varying for name in self.bodies[key[1:3]]}

    def varies(self, key: Key) -> bool:
        return bool(self.bodies[key[1:3]] & self.varying)

    def kind(self, key: Key, a: Any, b: Any) -> str:
        measure, path, line, place = key
        if self.varies(key):
            return VARIES
        if a == b:
            return EQUAL
        if measure == "lines" and (kind := self._kind_of_line(path, line, a, b)):
            return kind
        if measure == "conditions":
            ours, theirs = (set(facts.get((SIZES, path, line, place), [])) for facts in (self.ours, self.theirs.facts))
            evaluated = [
                n for side in ("true", "false") for n in self.ours.get(("outcomes", path, line, (*place, side)), [])
            ]
            if a is None and evaluated and 0 in evaluated:
                return "choice: no MC/DC where a constant has ruled the code out"
            if a is not None and (b is None or ours != theirs):
                return "llvm-cov: drops or splits a decision that is nested or large"
            if self._follows_negation(path, line):
                return "llvm-cov: has wrong results for vectors through `!(`"
        if a is None and self._is_in_macro(path, line - 1) and not self.bodies[path, line]:
            return "ours: leaves out a macro whose use clang's mapping lacks"
        if (
            measure == "functions"
            and None in (a, b)
            and (self._is_in_macro(path, line) or self._is_in_macro(path, line - 1))
        ):
            return "choice: a function that a macro defines is listed at its use"
        if measure == "outcomes" and a is None and place == ("label",) and self._switches_on_constant(path, line):
            return "choice: a switch on a constant has no outcomes"
        if measure == "outcomes" and a is None and "assert(" in source_lines(path)[line - 1]:
            return "choice: a condition in `sizeof`, as in glibc's `assert`, has no outcomes"
        if None not in (a, b) and self.bodies[path, line] & self.cut_short:
            return "llvm-cov: takes it that every call returns"
        return UNEXPLAINED

    def _kind_of_line(self, path: str, line: int, a: int | None, b: int | None) -> str:
        text = source_lines(path)
        code = re.sub(r"/\*.*?(\*/|$)|//.*|^\s*\*.*", "", text[line - 1]).strip()
        if b is None and ("functions", path, line, ()) in self.ours:
            return HEADING
        if code.startswith("#") or text[line - 2].endswith("\\") or a is None and not code:
            return "choice: comments are no code, and a `#define` is not where its macro runs"
        if b is None and code and self.bodies[path, line]:
            return "llvm-cov: leaves out a line of code"
        if a is None or b is None:
            return ""
        if a in self.starting[path, line]:
            return "choice: a line has the count of the region that starts it"
        first = next(n for n in range(line, 0, -1) if n == 1 or re.search(r"[;{}]\s*(/[*/].*)?$|^\s*$", text[n - 2]))
        if any((path, n) in self.macro_uses for n in range(first, line)):
            return "choice: a macro's argument has the count of its own code"
        return ""

    def _follows_negation(self, path: str, line: int) -> bool:
        """Of a parenthesis or of a macro, on this line or the one after."""
        return bool(re.search(r"!\w*\(", "".join(source_lines(path)[line - 1 : line + 1])))

    def _is_in_macro(self, path: str, line: int) -> bool:
        return bool(re.search(r"^[A-Z_]+\(|\\$", source_lines(path)[line - 1]))

    def _switches_on_constant(self, path: str, line: int) -> bool:
        """Its cases were not emitted, so the line of its heading ran and yet has no outcomes in our report."""
        text = source_lines(path)
        start = next((n for n in range(line, max(0, line - 200), -1) if re.search(r"\bswitch\b", text[n - 1])), 0)
        labels = [n for n in range(start, line + 1) if ("outcomes", path, n, ("label",)) in self.ours]
        return start > 0 and not labels
