"""A profile goes on serving after the source has changed."""

import json
import random
import re

import pytest
from conftest import needs_llvm, opt

pytestmark = needs_llvm
SOURCE = """
volatile int sink;
void note(int n) __attribute__((noinline));
void note(int n) { sink = n; }
__attribute__((noinline)) static int classify(int n)
{
    int kind = __LINE__;
    if (n % 10 == 0) {
        note(1001);
        kind = 7;
    }
    for (int i = 0; i < n % 7; i++) {
        int twice = 2 * i;
        if (twice == 8) { note(1002); break; }
        note(1003);
    }
    if (n > 949)
        note(1004);
    return kind;
}
int drive(void)
{
    for (int n = 0; n < 1000; n++)
        sink = classify(n);
    return 0;
}
"""
TRUE_COUNTS = {
    1001: 100,
    1002: sum(n % 7 > 4 for n in range(1000)),
    1003: sum(min(n % 7, 4) for n in range(1000)),
    1004: 50,
}


@pytest.fixture
def trained(work):
    work.write("old/work.c", SOURCE)
    work.write("main.c", "int drive(void); int main(void) { return drive(); }")
    work.run(
        "edgewise-cc -O2 -fprofile-generate=raw main.c $PWD/old/work.c; ./a.out; edgewise merge raw -o profile; rm a.out"
    )
    work.run("edgewise-cc -O2 -fprofile-use=profile -c main.c")
    return work


def counts(work, source, path="old/work.c", level="-O2"):
    """How often the annotated code expects each note(N), and the report on the match."""
    work.write(path, source)
    use = f"edgewise-cc {level} -Werror -fprofile-use=profile {path}"
    assert work.run(f"{use} -c -o work.o").stderr == ""
    work.run(f"{use} -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -S -o plain.ll")
    blocks = work.expected_counts("plain.ll", "-edgewise=profile=profile", "edgewise-annotate,")
    found = {int(n): round(count) for _, code, count in blocks for n in re.findall(r"@note\(i32 noundef (\d+)\)", code)}
    return found, json.loads(work.out("edgewise show --json --match profile"))


@pytest.mark.parametrize(
    "edit, path",
    [
        (lambda text: "/* new */\n\n" + text.replace("    ", "\t").replace("\n", "\r\n"), "old/work.c"),
        (
            lambda text: "extern volatile int sink; static int classify(int);\n"
            + "".join(reversed(re.split("(?=int drive)", text))),
            "old/work.c",
        ),
        (lambda text: text, "elsewhere/work.c"),
        (lambda text: text, "lib/renamed.c"),
    ],
    ids=["formatting", "moved-function", "other-directory", "renamed-file"],
)
def test_what_leaves_the_code_alone_keeps_the_whole_profile(trained, edit, path):
    found, report = counts(trained, edit(SOURCE), path)
    assert found == TRUE_COUNTS and report["exact"] == 1


@pytest.mark.parametrize("level", ["-O0", "-O1 -g", "-O3", "-Os"])
def test_so_does_another_optimization_level(trained, level):
    found, report = counts(trained, SOURCE, level=level)
    assert found == TRUE_COUNTS and report["dropped"] < 0.01


def test_training_at_O0_serves_for_O2(trained):
    trained.run(
        "rm -r raw; edgewise-cc -O0 -fprofile-generate=raw main.c old/work.c; ./a.out; edgewise merge raw -o profile"
    )
    assert counts(trained, SOURCE)[0] == TRUE_COUNTS


def test_another_directory_gives_the_same_code(trained):
    trained.write("new/work.c", SOURCE)
    code = [
        trained.out(f"cd {place}; edgewise-cc -O2 -fprofile-use=../profile -S work.c -o -") for place in ("old", "new")
    ]
    assert code[0] == code[1] != trained.out("cd new; edgewise-cc -O2 -S work.c -o -")


LAST = "    if (n > 949)\n        note(1004);\n"
EDITS = {
    "new branch": lambda text: text.replace("    for (int i", "    if (sink < 0) note(9);\n    for (int i"),
    "new loop": lambda text: text.replace("    return kind;", "    while (sink > 9999) note(9);\n    return kind;"),
    "inverted test": lambda text: text.replace(LAST, "    if (n <= 949) sink = 3; else note(1004);\n"),
    "moved statement": lambda text: text.replace(LAST, "").replace("    if (n % 10", LAST + "    if (n % 10"),
    "renamed": lambda text: text.replace("classify", "sort_out"),
    "renamed and edited": lambda text: text.replace("classify", "sort_out").replace("kind = 7;", "if (sink) kind = 7;"),
    "no longer static": lambda text: text.replace("static int", "int").replace("kind = 7;", "if (sink) kind = 7;"),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edited_function_keeps_the_counts_of_what_stayed(trained, name):
    found, report = counts(trained, EDITS[name](SOURCE))
    assert {n: found[n] for n in TRUE_COUNTS} == pytest.approx(TRUE_COUNTS, rel=0.03)
    assert report["recovered"] > 0.05 and report["dropped"] < 0.1
    if "renamed" in name:
        assert [f["now"] for f in report["functions"] if f["name"] == "classify"] == ["sort_out"]


def test_random_insertions_and_deletions_keep_the_other_counts(work):
    for seed in range(5):
        dice = random.Random(seed)
        lines = [
            f"if (n % {dice.randrange(2, 40)} == 1) {{ note({2 * i}); if (n & {1 << dice.randrange(8)}) note({2 * i + 1}); }}"
            for i in range(40)
        ]

        def program():
            return "\n".join(
                [
                    *SOURCE.splitlines()[:4],
                    "void f(int n) {",
                    *lines,
                    "}",
                    "int main(void) { for (int n = 0; n < 5000; n++) f(n); }",
                ]
            )

        work.write("a.c", program())
        work.run(
            "rm -rf raw; edgewise-cc -O2 -fprofile-generate=raw a.c -o train; ./train; edgewise merge raw -o profile"
        )
        before = counts(work, program(), "a.c")[0]
        for _ in range(4):
            del lines[dice.randrange(len(lines))]
            lines.insert(dice.randrange(len(lines)), f"if (sink == {dice.randrange(999)}) sink += n;")
        after = counts(work, program(), "a.c")[0]
        assert after == pytest.approx({n: before[n] for n in after}, abs=1)


def test_new_and_unloaded_functions_are_not_cold(trained):
    trained.write(
        "other/work.c",
        "static int classify(int n) { return n ? n * 3 : 9; } int (*keep)(int) = classify;\n"
        "int fresh(int n) { return n > 3 ? classify(n) : 0; }",
    )
    code = trained.out("edgewise-cc -O2 -fprofile-use=profile -S -emit-llvm other/work.c -o -")
    assert "function_entry_count" not in code and " cold " not in code


def test_a_threshold_fails_ci(trained):
    trained.write("old/work.c", "int drive(void) { return 0; }")
    trained.run("edgewise-cc -O2 -Werror -fprofile-use=profile -c old/work.c")
    done = trained.run("edgewise show --match --fail-under 80 profile", status=3)
    assert re.search(r"% +dropped +0% +classify\n", done.stdout) and "under 80%" in done.stderr
    trained.run("edgewise show --match --fail-under 0.0001 profile")
    assert "needs --match" in trained.run("edgewise show --fail-under 5 profile", status=2).stderr


def test_a_function_that_became_static_or_moved_alone_keeps_its_counts(trained):
    alone = (
        SOURCE[: SOURCE.index("int drive")].replace("void note(int n) { sink = n; }", "")
        + "int (*keep)(int) = classify;"
    )
    assert counts(trained, alone, "elsewhere/other.c")[0] == TRUE_COUNTS
    trained.write("old/work.c", SOURCE.replace("static int", "int"))
    trained.run(
        "rm -r raw; edgewise-cc -O2 -fprofile-generate=raw main.c old/work.c; ./a.out; edgewise merge raw -o profile"
    )
    assert counts(trained, SOURCE)[0] == TRUE_COUNTS


# @NEW@ is where an edit adds something that clang numbers. Note 1 runs 1,000 times, and note 2 ten times.
NUMBERED = {
    "lambdas": (
        "int main() { @NEW@ auto a = [](int i) { note(1); }; auto b = [](int i) { note(2); }; REPEAT(a(i), b(i)) }",
        "[](int i) { note(3); }(0);",
    ),
    "more than nine": (
        "int main() { @NEW@ auto a = [](int i) { note(1); }; auto b = [](int i) { note(2); }; REPEAT(a(i), b(i)) }",
        "[](int i) { note(3); }(0);" * 9,
    ),
    "in an inline function": (
        """inline void f() { @NEW@ auto a = [](auto i) { note(1); }; auto b = [](auto i) { note(2); }; REPEAT(a(i), b(i)) }
        int main() { f(); }""",
        "[](auto i) { note(3); }(0);",
    ),
    "nested": (
        """int main() { @NEW@ [] { @NEW@ auto a = [] { note(1); }; auto b = [] { note(2); }; REPEAT(a(), b()) }(); }""",
        "[] { note(3); }();",
    ),
    "unnamed types": (
        "int main() { @NEW@ struct { void f() { note(1); } } a; struct { void f() { note(2); } } b; REPEAT(a.f(), b.f()) }",
        "struct { void f() { note(3); } } c; c.f();",
    ),
    "unnamed members": (
        """struct S { @NEW@ struct { void f() { note(1); } } a; struct { void f() { note(2); } } b; } s;
        int main() { REPEAT(s.a.f(), s.b.f()) }""",
        "struct { __attribute__((used)) void f() { note(3); } } c;",
    ),
    "blocks": (
        """extern "C" { void *_NSConcreteGlobalBlock[32]; }
        int main() { @NEW@ REPEAT(^{ note(1); }(), ^{ note(2); }()) }""",
        "^{ note(3); }();",
    ),
    "OpenMP regions": (
        """#define REGION _Pragma("omp parallel num_threads(1)")
        int main() { @NEW@ REPEAT(REGION note(1), REGION note(2)) }""",
        "REGION note(3);",
    ),
}
NUMBERED_START = """
volatile int sink;
__attribute__((noinline)) void note(int n) { sink = n; }
#define REPEAT(often, seldom) for (int i = 0; i < 1000; i++) { often; } for (int i = 0; i < 10; i++) { seldom; }
"""


def annotated_after_edit(work, before, after, flags=""):
    work.write("a.cpp", NUMBERED_START + before)
    work.run(f"edgewise-c++ -O2 {flags} -fprofile-generate=raw a.cpp; ./a.out; edgewise merge raw -o profile")
    work.write("a.cpp", NUMBERED_START + after)
    work.run(f"edgewise-c++ -O2 {flags} -Xclang -disable-llvm-passes -emit-llvm -S a.cpp -o plain.ll")
    work.run(f"{opt()} -edgewise=profile=profile -passes=edgewise-recovery -S plain.ll -o annotated.ll")
    code = (work / "annotated.ll").read_text()
    entries = dict(re.findall(r'(?m)^(!\d+) = !{!"function_entry_count", i64 (\d+)', code))
    found = re.findall(r"(?ms)^define [^@]*@([^(]+)([^\n]*)\n(.*?)^}", code)
    nodes = [re.search(r"!prof (!\d+)", heading) for _, heading, _ in found]
    return [(name, body, int(entries[node[1]]) if node else None) for (name, _, body), node in zip(found, nodes)]


@pytest.mark.parametrize("edit", ["added", "removed"])
@pytest.mark.parametrize("kind", NUMBERED)
def test_counts_follow_what_an_edit_renumbers(work, kind, edit):
    source, new = NUMBERED[kind]
    versions = [source.replace("@NEW@", ""), source.replace("@NEW@", new)]
    flags = {"blocks": "-fblocks", "OpenMP regions": "-fopenmp"}.get(kind, "")
    functions = annotated_after_edit(work, *(versions if edit == "added" else reversed(versions)), flags)
    found = {(int(n), entries) for _, body, entries in functions for n in re.findall(r"notei\(i32 noundef (\d)", body)}
    assert found == {(1, 1000), (2, 10), *([(3, None)] if edit == "added" else [])}


def test_so_do_those_of_the_templates_that_a_renumbered_lambda_instantiates(work):
    source = """#include <functional>
        void other() { std::function<void()> a = [] { note(4); }; for (int i = 0; i < 77; i++) a(); }
        int main() { other(); @NEW@ std::function<void()> a = [] { note(1); }, b = [] { note(2); }; REPEAT(a(), b()) }"""
    new = "std::function<void()>([] { note(3); })();"
    functions = annotated_after_edit(work, source.replace("@NEW@", ""), source.replace("@NEW@", new))
    invokers = {
        found.groups(): entries
        for name, _, entries in functions
        if (found := re.search(r"(main|other)v?E3\$_(\d)E9_M_invoke", name))
    }
    assert invokers == {("other", "0"): 77, ("main", "0"): None, ("main", "1"): 1000, ("main", "2"): 10}
