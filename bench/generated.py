"""Sources of extreme shapes."""

import random

EMPTY = "int main(void) { return 0; }\n"
PRELUDE = "volatile int sink;\n__attribute__((noinline)) void note(int n) { sink += n; }\n"
MAIN = "int main(void) { for (int n = 0; n < 20000; n++) f(n); }\n"


def branches(blocks: int, edited: bool = False) -> str:
    """One function of about that many blocks. Edited, a fifth of its statements are new."""
    dice, edits = random.Random(1), random.Random(2)
    lines = []
    for i in range(blocks // 5):
        line = f"if (n % {dice.randrange(2, 50)} == 1) {{ if (sink & {1 << dice.randrange(8)}) note({i}); else sink = {i}; }}\n"
        lines.append(f"while (sink == {i}) sink = n;\n" if edited and edits.random() < 0.2 else line)
    return f"{PRELUDE}void f(int n) {{\n{''.join(lines)}}}\n{MAIN}"


def switch(cases: int) -> str:
    body = "".join(f"case {i}: note({i}); sink ^= {i}; break;\n" for i in range(cases))
    return f"{PRELUDE}void f(int n) {{ switch (n * n % {cases}) {{\n{body}}} }}\n{MAIN}"


def functions(count: int) -> str:
    body = "".join(f"void f{i}(int n) {{ if (n % {i + 2} == 1) note(n); }}\n" for i in range(count))
    table = ", ".join(f"f{i}" for i in range(count))
    return (
        f"{PRELUDE}{body}void (*const table[])(int) = {{{table}}};\nvoid f(int n) {{ table[n % {count}](n); }}\n{MAIN}"
    )


def constructor(number: int) -> str:
    """One of many files of a program."""
    return f"static int n;\n__attribute__((constructor)) static void f(void)\n{{\n    if (n < {number})\n        n++;\n}}\n"
