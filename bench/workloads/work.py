"""A CPython workload: work.py SEED MODULES. It parses, compiles, prints and searches that many
modules of the standard library, chosen by the seed, and prints a digest of what it found."""

import ast
import collections
import difflib
import io
import os
import pprint
import re
import sys
import textwrap
import tokenize


def digest(value: int, text: str) -> int:
    for word in text.split():
        value = (value * 31 + len(word) + ord(word[0])) % 1_000_000_007
    return value


def study(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        source = file.read()
    tree = ast.parse(source)
    code = compile(tree, "module", "exec")
    printed = ast.unparse(tree)
    kinds = collections.Counter(type(node).__name__ for node in ast.walk(tree))
    tokens = [token.string for token in tokenize.generate_tokens(io.StringIO(printed).readline)]
    words = collections.Counter(word.lower() for word in re.findall(r"[A-Za-z_]\w{3,}", source))
    changes = difflib.unified_diff(source.splitlines()[:150], printed.splitlines()[:150])
    parts = [pprint.pformat(dict(kinds)), repr(words.most_common(40)), repr(code.co_names), *changes]
    return "\n".join([*parts, textwrap.fill(" ".join(sorted(set(tokens))))])


def main() -> None:
    state, count = int(sys.argv[1]), int(sys.argv[2])
    library = os.path.dirname(ast.__file__)
    paths = [os.path.join(library, name) for name in sorted(os.listdir(library)) if name.endswith(".py")]
    # Odd and even seeds share no module, so that training and timing can differ wholly.
    paths = [path for path in paths[state % 2 :: 2] if os.path.getsize(path) < 40_000]
    value = 0
    for _ in range(count):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        value = digest(value, study(paths[(state >> 33) % len(paths)]))
    print(value)


main()
