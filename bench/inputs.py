"""Inputs and configured headers for the small programs. Training and timed inputs share no data."""

import json
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import debian
from programs import Program

Record = dict[str, Any]

# Of the Canterbury corpus and Snappy's additions: prose, markup, a table, a binary message and a list.
CORPUS = {
    "training": ["alice29.txt", "asyoulik.txt", "html", "geo.protodata", "paper-100k.pdf"],
    "timed": ["lcet10.txt", "plrabn12.txt", "urls.10K", "kppkn.gtb"],
    "brief": ["lcet10.txt"],
}
ARTICLES = {"training": 1000, "timed": 3000, "brief": 1000}


def kept(path: Path, make: Callable[[], bytes]) -> str:
    """The path of a file that is made the first time."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.getpid()}")
        partial.write_bytes(make())
        partial.replace(path)
    return str(path)


def include_flag(directory: Path, program: str, headers: Mapping[str, str]) -> str:
    """Write the headers that the program's own build would, and return the flag that finds them."""
    folder = directory / "headers" / program
    for name, text in headers.items():
        kept(folder / name, text.encode)
    return f"-I{folder}"


def joined(directory: Path, name: str, parts: Iterable[Path]) -> str:
    return kept(directory / "inputs" / name, lambda: b"\n".join(part.read_bytes() for part in parts))


def corpus(directory: Path, use: str) -> str:
    data = debian.source(directory, "snappy") / "testdata"
    return joined(directory, f"corpus-{use}", (data / name for name in CORPUS[use]))


def _articles(directory: Path, use: str) -> list[Record]:
    """Records with text of all lengths, numbers, lists and optional fields."""
    book = debian.source(directory, "snappy") / "testdata" / CORPUS[use][0]
    words = re.findall(r"[!-~]+", book.read_text("latin-1"))
    names = [word.lower() for word in words if word.isalpha() and len(word) > 3]
    chance = random.Random(use)

    def prose(mean_words: int) -> str:
        start = chance.randrange(len(words) - 1000)
        text = " ".join(words[start : start + 1 + int(chance.expovariate(1 / mean_words))])
        return text + " \u2014 caf\u00e9" * (chance.random() < 0.05)

    def replies(depth: int) -> list[Record]:
        count = chance.choice([0, 0, 1, 1, 2, 3]) if depth else 0
        return [
            {"author": chance.choice(names), "votes": chance.randrange(50), "text": prose(12)}
            | {"replies": replies(depth - 1)}
            for _ in range(count)
        ]

    return [
        {"id": number, "author": chance.choice(names), "score": round(chance.uniform(0, 100), 2), "title": prose(5)}
        | {"tags": chance.sample(names, chance.randrange(5)), "text": prose(40), "replies": replies(3)}
        | ({"draft": True} if chance.random() < 0.2 else {})
        for number in range(ARTICLES[use])
    ]


def _xml_lines(tag: str, record: Record, indent: str) -> Iterator[str]:
    inner = ("text", "tags", "replies")
    attributes = "".join(f" {key}={quoteattr(str(value))}" for key, value in record.items() if key not in inner)
    yield f"{indent}<{tag}{attributes}>"
    yield from (f'{indent}  <tag name="{name}"/>' for name in record.get("tags", []))
    yield f"{indent}  <text>{escape(record['text'])}</text>"
    for reply in record["replies"]:
        yield from _xml_lines("reply", reply, indent + "  ")
    yield f"{indent}</{tag}>"


def _xml(records: list[Record]) -> str:
    lines = (line for record in records for line in _xml_lines("article", record, "  "))
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<articles>", *lines, "</articles>"])


def _yaml_lines(records: list[Record], indent: str) -> Iterator[str]:
    for record in records:
        for position, (key, value) in enumerate(record.items()):
            start = f"{indent}{'  ' if position else '- '}{key}:"
            if key == "replies" and value:
                yield start
                yield from _yaml_lines(value, indent + "    ")
            elif key == "text":
                yield f"{start} >-\n{indent}    {value}"
            elif isinstance(value, list):
                yield f"{start} [{', '.join(value)}]"
            else:
                yield f"{start} {json.dumps(value, ensure_ascii=False) if key == 'title' else value}"


def document(directory: Path, use: str, syntax: str) -> str:
    writers: dict[str, Callable[[list[Record]], str]] = {
        "json": lambda records: json.dumps(records, indent=1, ensure_ascii=False),
        "xml": _xml,
        "yaml": lambda records: "\n".join(_yaml_lines(records, "")),
    }
    path = directory / "inputs" / f"articles-{use}.{syntax}"
    return kept(path, lambda: writers[syntax](_articles(directory, use)).encode())


def repeating(
    name: str, sources: list[Path], flags: list[str], file_for: Callable[[str], str], rounds: tuple[int, int]
) -> Program:
    """A program whose driver takes a file and how often to go through it: in training, and when timed."""
    training, timed, brief = map(file_for, CORPUS)
    return Program(name, sources, [training, str(rounds[0])], [timed, str(rounds[1])], flags, brief=[brief, "1"])
