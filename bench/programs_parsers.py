"""Small programs that parse, query and print structured text."""

import json
import re
from functools import partial
from pathlib import Path

import debian
import inputs
from programs import WORKLOADS, Program


def cmark(directory: Path) -> Program:
    root = debian.source(directory, "cmark")
    src = root / "src"
    headers = {
        "config.h": (src / "config.h.in").read_text().replace("#cmakedefine", "#define"),
        "cmark_version.h": re.sub(r"@\w+@", "0", (src / "cmark_version.h.in").read_text()),
        "cmark_export.h": "#define CMARK_EXPORT\n",
    }
    manuals = [path for name in ("libwebp", "lz4") for path in sorted(debian.source(directory, name).rglob("*.md"))]
    texts = {"training": [root / "test" / "spec.txt", *sorted(root.glob("*.md"))], "timed": manuals, "brief": manuals}
    return inputs.repeating(
        "cmark",
        [WORKLOADS / "run_cmark.c", *(path for path in sorted(src.glob("*.c")) if path.name != "main.c")],
        ["-DNDEBUG", f"-I{src}", inputs.include_flag(directory, "cmark", headers)],
        lambda use: inputs.joined(directory, f"manuals-{use}.md", texts[use]),
        (15, 90),
    )


def expat(directory: Path) -> Program:
    lib = debian.source(directory, "expat") / "expat" / "lib"
    flags = ["-DNDEBUG", "-DBYTEORDER=1234", "-DXML_NS", "-DXML_DTD", "-DXML_GE=1", "-DXML_CONTEXT_BYTES=1024"]
    flags += ["-DXML_DEV_URANDOM", f"-I{lib}", inputs.include_flag(directory, "expat", {"expat_config.h": ""})]
    sources = [WORKLOADS / "run_expat.c", *(lib / f"xml{name}.c" for name in ("parse", "role", "tok"))]
    return inputs.repeating("expat", sources, flags, partial(inputs.document, directory, syntax="xml"), (25, 36))


def jq(directory: Path) -> Program:
    src = debian.source(directory, "jq") / "src"
    builtins = "\n".join(map(json.dumps, (src / "builtin.jq").read_text().splitlines(keepends=True)))
    headers = {"src/builtin.inc": builtins, "src/version.h": '#define JQ_VERSION "1"\n'}
    flags = ["-DNDEBUG", "-D_GNU_SOURCE", "-DIEEE_8087", inputs.include_flag(directory, "jq", headers)]
    flags += [f"-DHAVE_{name}" for name in ("ALLOCA_H", "FLOOR", "MEMMEM", "MKSTEMP", "___THREAD")]
    sources = [path for path in sorted(src.glob("*.c")) if path.name != "inject_errors.c"]

    def querying(use: str, articles: int) -> list[str]:
        query = ["-c", "--argjson", "articles", str(articles), "-f", str(WORKLOADS / "work.jq")]
        return [*query, inputs.document(directory, use, "json")]

    return Program(
        "jq", sources, querying("training", 1000), querying("timed", 3000), flags, brief=querying("brief", 50)
    )


def libyaml(directory: Path) -> Program:
    root = debian.source(directory, "libyaml")
    flags = [f"-DYAML_VERSION_{part}=0" for part in ("MAJOR", "MINOR", "PATCH")]
    flags += ['-DYAML_VERSION_STRING="0"', "-DNDEBUG", f"-I{root / 'include'}"]
    sources = [WORKLOADS / "run_libyaml.c", *sorted(root.glob("src/*.c"))]
    return inputs.repeating("libyaml", sources, flags, partial(inputs.document, directory, syntax="yaml"), (6, 8))


def pugixml(directory: Path) -> Program:
    src = debian.source(directory, "pugixml") / "src"
    sources = [WORKLOADS / "run_pugixml.cpp", src / "pugixml.cpp"]
    flags = ["-DNDEBUG", f"-I{src}"]
    return inputs.repeating("pugixml", sources, flags, partial(inputs.document, directory, syntax="xml"), (25, 34))
