"""Other tools read our reports without an error."""

import json
import re
import xml.etree.ElementTree as xml

import pytest
from conftest import needs_llvm

AWKWARD = """#include <cstdlib>
#define BOTH(a, b) int a() { return 1; } int b() { return 2; }
BOTH(used, unused)
volatile int sink;
int leave(int n) { if (n) exit(0); return n; }
static int inlined(int n)
{
    return sink + n;
}
int (*pointer)(int) = inlined;
int first() { return 1; } int second() {
    return 2;
}
int main(int argc, char **argv)
{
    auto never = [&](int x) {
        return x + argc;
    };
    auto brief = [] { return 3; };
    struct Local {
        int get() { return sink; }
    };
    if (argc < 5) {
        sink = used() + inlined(argc) + first();
    } else if (argc > 7) {
        sink = never(2) + brief() + Local().get();
    }
    if (leave(argc))
        return 1;
}
"""


def complaints_of_lcov_2(text):
    """What lcov 2.3 calls inconsistent, in the record of one file. Debian 12 has only lcov 1.16."""
    lines = {int(n): int(count) for n, count in re.findall(r"(?m)^DA:(\d+),(\d+)", text)}
    calls = {name: int(count) for count, name in re.findall(r"(?m)^FNDA:(\d+),(.*)", text)}
    taken, functions = {}, {}
    for number, count in re.findall(r"(?m)^BRDA:(\d+),.*,(\d+|-)$", text):
        taken[int(number)] = taken.get(int(number), False) or count not in "-0"
    for first, last, name in re.findall(r"(?m)^FN:(\d+),(?:(\d+),)?(.*)", text):
        functions.setdefault(int(first), []).append((int(last or 0), name))
    found = [number for number in taken if number not in lines or bool(lines[number]) != taken[number]]
    ordinary = [first for first, names in functions.items() if not all("{lambda(" in name for _, name in names)]
    for first, names in functions.items():
        ends = {last for last, _ in names}
        last = max(ends) or min([n - 1 for n in ordinary if n > first] + [max(lines)])
        called = any(calls[name] for _, name in names)
        ran = any(lines.get(n) for n in range(first + (first not in ordinary and not called), last + 1))
        if len(ends) > 1 or (ran != called and (max(ends) or first in ordinary)):
            found.append(names)
    return found


@pytest.mark.parametrize("compiler", ["g++", "g++ -O2", pytest.param("edgewise-c++", marks=needs_llvm)])
def test_lcov_files_are_consistent_and_keep_every_line_and_function(work, compiler):
    work.write("a.cpp", AWKWARD)
    work.run(f"{compiler} --coverage a.cpp; ./a.out")
    (file,) = json.loads(work.out("edgewise report -f json"))["files"]
    for options in "-f lcov", "-f lcov2", "-f lcov2 --mangled":
        text = work.out(f"edgewise report {options}")
        assert complaints_of_lcov_2(text) == []
        assert text.count("\nFN:") == len(file["functions"])
        assert all(f"\nDA:{line['line']},{line['count']}\n" in text for line in file["lines"])
    work.run("edgewise report -f lcov -o a.info; genhtml -q --branch-coverage -o site a.info")
    done = work.run("edgewise report --baseline a.info")
    assert done.stdout.endswith("gained coverage: 0\nlines that lost coverage: 0\n") and done.stderr == ""


def test_cobertura_has_one_package_for_each_directory(work):
    names = ["a/b.c", "a/c/d.c", "a/e.c", "a-b/f.c", "a.c", "z.c"]
    for name in names:
        work.write(name, "int f(void) { return 0; }")
    work.run(f"gcc --coverage -c {' '.join(names)}")
    packages = xml.fromstring(work.out("edgewise report -f cobertura")).iter("package")
    assert [(p.get("name"), [c.get("filename") for c in p.iter("class")]) for p in packages] == [
        (".", ["a.c", "z.c"]),
        ("a-b", ["a-b/f.c"]),
        ("a", ["a/b.c", "a/e.c"]),
        ("a/c", ["a/c/d.c"]),
    ]


@needs_llvm
def test_lcov_finds_a_template_once_in_an_export(work):
    work.write("a.cpp", "template <class T> T id(T a) { return a; }\nint main() { return id(0) + id(0L); }\n")
    work.run("edgewise-c++ --coverage -c a.cpp; edgewise-c++ --coverage a.o; ./a.out; edgewise export")
    assert "2 of 2 functions" in work.out("lcov -q -c -d . -o a.info; lcov --summary a.info 2>&1")
