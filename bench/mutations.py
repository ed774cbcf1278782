"""Seeded mutations of C and C++ sources. They are found by regular expressions, so some do not compile."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

KINDS = ["statement", "condition", "macro", "header", "table"]
SWAPS = {"==": "!=", "!=": "==", "<": "<=", ">": ">=", "<=": "<", ">=": ">", "&&": "||", "||": "&&", "+": "-", "-": "+"}


@dataclass(frozen=True)
class Mutation:
    kind: str
    path: Path
    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


def read(path: Path) -> str:
    return path.read_bytes().decode("latin-1")


def _value_edits(code: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Another number, character, truth value or operator."""
    pattern = r"""\b(0x[0-9a-fA-F]+|[1-9]\d*|0)(?=[uUlL]*\b)(?!\.)|'[^'\\]'|\b(true|false)\b|"\w|(?<= )([=!<>]=|&&|\|\||[-+<>])(?=\s)"""
    for found in re.compile(pattern).finditer(code, start, end):
        word = found[0]
        other = {"true": "false", "false": "true", **SWAPS}.get(word)
        text = other or (str(int(word, 0) + 1) if found[1] else "'Q'" if word[0] == "'" else '"Q')
        yield found.start(), found.end(), text


def _edits(code: str) -> Iterator[tuple[str, int, int, str]]:
    for found in re.finditer(r"(?m)^[ \t]*#[ \t]*define[ \t]+\w+((?:.*\\\n)*.*)", code):
        yield from (("macro", *edit) for edit in _value_edits(code, *found.span(1)))
    code = re.sub(r"(?m)^[ \t]*#(?:.*\\\n)*.*", lambda found: " " * len(found[0]), code)
    for found in re.finditer(r"(?m)^\s*(?:static|const)\b[^;(){}=]*=\s*([^;]*);", code):
        yield from (("table", *edit) for edit in _value_edits(code, *found.span(1)))
    for found in re.finditer(r"(?m)\b(?:if|while) \((.*)\)(?: \{)?$", code):
        yield "condition", *found.span(1), f"!({found[1]})"
        yield from (("condition", *edit) for edit in _value_edits(code, *found.span(1)))
    for found in re.finditer(r"(?m)^[ \t]+(?:case (.*):|break;|continue;)", code):
        yield "statement", *found.span(), " "
    for found in re.finditer(r"(?m)^[ \t]+(return .*|[\w*(][^\s;]*(?: [-+|]?= .*|\(.*\)|\+\+|--));", code):
        if not found[1].startswith("return "):
            yield "statement", *found.span(1), ""
        yield from (("statement", *edit) for edit in _value_edits(code, *found.span(1)))


def shuffled(paths: Sequence[Path], seed: int) -> Iterator[Mutation]:
    """Takes the kinds in turn: two each of statements and conditions for one of each other."""
    by_kind: dict[str, list[Mutation]] = {kind: [] for kind in KINDS}
    for path in sorted(paths):
        code = re.sub(r"(?s)/\*.*?\*/|(?<!:)//[^\n]*", lambda found: re.sub(r"[^\n]", " ", found[0]), read(path))
        for kind, start, end, text in _edits(code):
            kind = "header" if path.suffix == ".h" and kind != "macro" else kind
            by_kind[kind].append(Mutation(kind, path, start, end, text))
    for mutations in by_kind.values():
        random.Random(seed).shuffle(mutations)
    while any(by_kind.values()):
        yield from (by_kind[kind].pop() for kind in [*KINDS, "statement", "condition"] if by_kind[kind])
