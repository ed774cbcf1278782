"""Seeded switches, which Csmith never makes, give the same results with tests ahead of them."""

import random

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
TYPES = {"signed char": 8, "unsigned char": 8, "short": 16, "int": 32, "unsigned": 32, "long": 64, "unsigned long": 64}


def function(rng, name):
    """Its labels lie around a place where the type's values wrap, and a few of them take most of the training's runs."""
    kind, bits = rng.choice(list(TYPES.items()))
    base = rng.choice([0, 1 << bits - 1]) - rng.randrange(12)
    offsets = sorted(rng.sample(range(20), rng.randrange(8, 16)))
    body = ""
    for offset in offsets:
        body += f"case ({kind})({base % (1 << 64)}ul + {offset}):"
        if rng.random() < 0.7:
            body += f" sum = sum * {rng.randrange(3, 99)} + (sink = {offset});"
            body += rng.choice([" break;", " break;", " continue;", ""])
        body += "\n"
    common = ", ".join(str(rng.choice(offsets) + rng.randrange(2)) for _ in range(3))
    return f"""__attribute__((noinline)) static unsigned long {name}(int is_training)
    {{
        static const int common[] = {{{common}}};
        unsigned long sum = 0;
        for (unsigned i = 0, state = 1; i < 30000; i++) {{
            state = state * 1103515245 + 12345;
            int offset = is_training && i % 8 ? common[(state >> 16) % 3] : (int)(state >> 16) % 26 - 3;
            switch (({kind})({base % (1 << 64)}ul + offset)) {{
            {body} default: sum += i;
            }}
            sum ^= sum >> 7;
        }}
        return sum;
    }}
    """


@pytest.mark.parametrize("seed, flags", enumerate(["-O2", "-O1 -g", "-O3 -flto=thin -fuse-ld=lld"]))
def test_tests_for_common_cases_change_no_result(work, seed, flags):
    rng, names = random.Random(seed), [f"f{n}" for n in range(40)]
    calls = "".join(f'printf("%lu\\n", {name}(argc == 1));' for name in names)
    functions = "".join(function(rng, name) for name in names)
    work.write(
        "a.c", f"#include <stdio.h>\nvolatile int sink;\n{functions}\nint main(int argc, char **argv) {{ {calls} }}"
    )
    work.run(
        f"edgewise-cc {flags} -fprofile-generate=raw a.c -o plain; ./plain; edgewise-cc {flags} -fprofile-use=raw a.c"
    )
    assert work.out("./a.out; ./a.out other") == work.out("./plain; ./plain other")
    explained = work.out("edgewise explain 'f*' a.out")
    assert explained.count("switch first tests") > len(names) and "and those after it" in explained
