"""What a report says by default, and its options, on our own builds."""

import json
import xml.etree.ElementTree as xml

import pytest
from conftest import needs_llvm, parse_lcov

pytestmark = needs_llvm
SIGN = """int sign(int n)
{
    if (n < 0)
        return -1;
    if (n == 0)
        return 0;
    return 1;
}
"""
MAIN = "int sign(int);\nint main(int argc, char **argv)\n{\n    return sign(argc - 2) == 5;\n}\n"
SIGN_ONCE = {1: 1, 2: 1, 3: 1, 4: 1, 5: 0, 6: 0, 7: 0, 8: 0}


@pytest.fixture
def project(work):
    work.write("src/lib/sign.c", SIGN)
    work.write("src/main.c", MAIN)
    work.run("mkdir -p build/lib; cd build/lib; edgewise-cc --coverage -c ../../src/lib/sign.c")
    work.run("cd build; edgewise-cc --coverage ../src/main.c lib/sign.o -o app; ./app")
    return work


def test_the_summary_lists_what_did_not_run(project):
    assert project.out("edgewise report").splitlines() == [
        "file        lines         branches    functions   regions     lines not run",
        "lib/sign.c   50.0% 4/8     25.0% 1/4  100.0% 1/1   42.9% 3/7  5-8",
        "main.c      100.0% 4/4         - 0/0  100.0% 1/1  100.0% 1/1",
        "total        66.7% 8/12    25.0% 1/4  100.0% 2/2   50.0% 4/8",
    ]


def test_every_format_has_the_same_counts(project):
    lcov = project.lcov()["src/lib/sign.c"]
    assert lcov == {"lines": SIGN_ONCE, "branches": {3: [1, 0], 5: [None, None]}, "functions": {"sign": 1}}
    file = json.loads(project.out("edgewise report --format json"))["files"][0]
    assert {line["line"]: line["count"] for line in file["lines"]} == SIGN_ONCE
    tree = xml.fromstring(project.out("edgewise report --format cobertura"))
    lines = tree.findall(".//class[@filename='lib/sign.c']/lines/line")
    assert {int(line.get("number")): int(line.get("hits")) for line in lines} == SIGN_ONCE
    assert (lines[2].get("condition-coverage"), tree.get("line-rate")) == ("50% (1/2)", "0.667")
    assert "     3           1     *1/2 |     if (n < 0)\n" in project.out("edgewise report --format annotated")
    project.run("edgewise report --format lcov -o all.info; genhtml --branch-coverage -q -o site all.info")


def test_files_never_run_or_never_linked_show_as_zero(project):
    project.write("src/unlinked.c", SIGN)
    project.write("src/unrun.c", '#include <stdlib.h>\nint main(void)\n{\n    return atoi("1");\n}\n')
    project.run(
        "cd build; edgewise-cc --coverage -c ../src/unlinked.c; edgewise-cc -O2 --coverage ../src/unrun.c -o unrun"
    )
    report = project.lcov()
    assert sorted(report) == ["src/lib/sign.c", "src/main.c", "src/unlinked.c", "src/unrun.c"]
    assert set(report["src/unlinked.c"]["lines"].values()) == set(report["src/unrun.c"]["lines"].values()) == {0}
    project.run("cd build; edgewise-cc -O2 --coverage -mllvm -system-headers-coverage ../src/unrun.c -o unrun")
    assert "stdlib.h" not in project.out("edgewise report")
    assert "stdlib.h" in project.out("edgewise report --system-headers")


def test_the_report_is_the_same_from_anywhere_and_after_a_move(project):
    expected = project.out("edgewise report")
    project.run("edgewise merge -o all.ewprof build")
    for command in (
        "cd build; edgewise report",
        "cd /; edgewise report $OLDPWD/build",
        "edgewise report . build .",
        "cd src/lib; edgewise report ../../build/edgewise-profiles",
        "edgewise report all.ewprof",
    ):
        assert project.out(command) == expected
    project.run("mkdir elsewhere; mv src elsewhere/moved")
    assert "--root" in project.fails("cd build; edgewise report")
    assert project.out("cd build; edgewise report --root ../elsewhere/moved") == expected


def test_namesakes_in_many_directories_keep_their_own_counts(work):
    for n in range(40):
        work.write(
            f"part{n}/unit.c",
            f"__attribute__((constructor)) static void f(void)\n{{\n    for (int i = 0; i < {n}; i++)\n        f;\n}}\n",
        )
    work.write("main.c", "int main(void) {}")
    work.run(
        "for d in part*; do (cd $d; edgewise-cc -w --coverage -c unit.c); done; edgewise-cc --coverage main.c */unit.o; ./a.out"
    )
    for paths in "", "part* edgewise-profiles part1/../part2 edgewise-profiles":
        report = work.lcov(paths)
        assert [report[f"part{n}/unit.c"]["lines"][3] for n in range(40)] == list(range(1, 41))


def test_recompiling_keeps_counts_and_editing_drops_them_by_name(project):
    rebuild = "cd build/lib; edgewise-cc --coverage -c ../../src/lib/sign.c; cd ..; edgewise-cc --coverage ../src/main.c lib/sign.o -o app"
    project.run(rebuild)
    assert project.lcov()["src/lib/sign.c"]["lines"] == SIGN_ONCE
    project.write("src/lib/sign.c", "\n" + SIGN)
    stale = project.run("edgewise report")
    assert "sign.c: has been edited" in stale.stderr and "sign.c" not in stale.stdout
    project.run(rebuild + "; ./app a b")
    report = project.lcov()
    assert report["src/lib/sign.c"]["lines"] == {2: 1, 3: 1, 4: 1, 5: 0, 6: 1, 7: 0, 8: 1, 9: 1}
    assert report["src/main.c"]["functions"] == {"main": 2}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["edgewise-c++", "g++"])
def test_cxx_has_only_the_branches_that_were_written(work, compiler, level):
    work.write(
        "a.cpp",
        """#include <string>
        template <class T> T twice(T value)
        {
            return value + value;
        }
        int main(int argc, char **argv)
        {
            std::string name = argv[0];
            try {
                std::string other = twice(name) + name;
                if (argc > 5)
                    throw twice(argc);
            } catch (int) {
                return 1;
            } catch (const std::exception &) {
                return 2;
            }
            return twice(0);
        }""",
    )
    work.run(f"{compiler} {level if compiler != 'g++' else '-O0'} --coverage a.cpp; ./a.out")
    ((name, file),) = work.lcov().items()
    assert {line: sorted(taken) for line, taken in file["branches"].items()} == {11: [0, 1]}
    assert file["lines"][4] == 2
    assert sorted(file["functions"].values()) == [1, 2]
    assert any("twice<" in function for function in file["functions"])


def test_the_optimization_level_does_not_change_the_report(work):
    work.copy("machine.c", "shapes.cpp")
    reports = []
    for level in "-O0", "-O2":
        work.run(
            f"rm -rf edgewise-profiles; edgewise-c++ {level} --coverage shapes.cpp -o a; edgewise-cc {level} --coverage machine.c -o b; ./a; ./b"
        )
        reports.append(work.lcov())
    assert reports[0] == reports[1]


def test_statement_lines_have_gcovs_counts(work):
    work.copy("machine.c")
    work.run(
        "edgewise-cc --coverage machine.c -o ours; ./ours; mkdir gcc; cd gcc; gcc -w --coverage ../machine.c; ./a.out"
    )
    rows = [row.split(":", 2) for row in work.out("cd gcc; gcov -t a-machine.gcno").splitlines()]
    # gcov cannot follow a second return from setjmp.
    end = next(int(number) for _, number, text in rows if "static int guarded" in text)
    theirs = {
        int(n): int(c.strip(" *").replace("#####", "0"))
        for c, n, text in rows
        if c.strip() != "-"
        and text.rstrip().endswith((";", ")", ") {"))
        and int(n) < end
        and "by_computed_goto(" not in text
    }
    ours = work.lcov("edgewise-profiles")["machine.c"]["lines"]
    assert len(theirs) > 45
    assert {number: ours.get(number) for number in theirs} == theirs


@pytest.mark.parametrize("tool", ["LCOV", "GCOVR"])
def test_markers_hold_in_every_format(work, tool):
    lines = SIGN.splitlines()
    lines[2] += f" // {tool}_EXCL_BR_LINE"
    lines[3] += f" /* {tool}_EXCL_LINE */"
    lines[4] += f" // {tool}_EXCL_START"
    lines[6] += f" // {tool}_EXCL_STOP"
    work.write("sign.c", "\n".join(lines) + f"\nint gone(void) // {tool}_EXCL_FUNCTION\n{{\n    return 1;\n}}\n")
    work.run("edgewise-cc --coverage -c sign.c")
    assert work.lcov()["sign.c"] == {"lines": {1: 0, 2: 0, 3: 0, 7: 0, 8: 0}, "branches": {}, "functions": {"sign": 0}}
    assert 'lines-valid="5"' in work.out("edgewise report -f cobertura")
    assert "of 5 lines" in work.out("edgewise report -f html -o site; cat site/index.html")
    assert len(work.lcov("--no-markers")["sign.c"]["lines"]) == 12


def test_an_unclosed_range_is_an_error(work):
    work.write("sign.c", "\n// LCOV_EXCL_START\n" + SIGN)
    work.write("old.info", "kept")
    assert "sign.c:2: EXCL_START is never closed" in work.fails(
        "edgewise-cc --coverage -c sign.c; edgewise report -f lcov -o old.info"
    )
    assert (work / "old.info").read_text() == "kept"


def test_full_and_zero_are_printed_only_when_true(work):
    body = "    v++;\n" * 3000
    work.write("most.c", f"volatile int v;\nvoid most(void)\n{{\n{body}    if (!v)\n        v--;\n}}\n")
    work.write(
        "least.c",
        f"extern volatile int v;\nvoid most(void);\nint main(void) {{ most(); }}\nvoid least(void)\n{{\n{body}}}\n",
    )
    rows = work.out("edgewise-cc --coverage most.c least.c; ./a.out; edgewise report").splitlines()
    assert [row.split()[1] for row in rows[1:3]] == ["0.1%", "99.9%"]
    work.run("edgewise report --include most.c --fail-under 100", status=3)


@pytest.mark.parametrize(
    "options, expected",
    [
        ("-x lib", ["main.c"]),
        ("-i 'src/lib/*'", ["sign.c"]),
        ("-i '*.c' -x main.c", ["sign.c"]),
        ("-x $PWD/src/lib/", ["main.c"]),
        ("-x $(basename $PWD)", ["main.c", "sign.c"]),
        ("-x ai", ["main.c", "sign.c"]),
    ],
)
def test_patterns(project, options, expected):
    assert sorted(path.split("/")[-1] for path in project.lcov(options)) == expected


def test_thresholds(project):
    project.run("edgewise report --fail-under 66.6 --fail-under-functions 100 --fail-under-regions 50")
    assert "8 of 12 lines" in project.run("edgewise report --fail-under 66.7", status=3).stderr
    assert "4 of 8 regions" in project.run("edgewise report --fail-under-regions 51", status=3).stderr
    assert "branches" in project.run("edgewise report --fail-under-branches 30", status=3).stderr
    project.run("edgewise report --fail-under lots", status=2)


@pytest.fixture
def changed(work):
    """A git project in which an edit added lines 3 to 6, and a test stopped reaching a return."""
    git = "git -c user.name=t -c user.email=t@example.org"
    work.write("my src/sign é.c", SIGN)
    work.write("main.c", MAIN)
    build = "rm -rf edgewise-profiles; edgewise-cc --coverage main.c my*/*.c; ./a.out"
    work.run(f"git init -q; git add .; {git} commit -qm first; {build}; ./a.out a; edgewise report -f lcov -o old.info")
    work.write("my src/sign é.c", SIGN.replace("{\n", "{\n    // new\n    if (n > 99)\n        return 2;\n\n"))
    work.run(build)
    return work


@pytest.mark.parametrize(
    "command",
    [
        "edgewise report --diff HEAD",
        "git diff | edgewise report --diff -",
        "git diff --no-prefix -U1 | sed 's/$/\\r/' >d; edgewise report --diff d",
        "git diff | sed 's/ $//' >d; cd my*; edgewise report .. --diff ../d",
    ],
)
def test_changed_lines_that_did_not_run(changed, command):
    assert changed.out(command).endswith(
        "changed lines that ran: 1 of 2 (50.0%); these did not:\n  my src/sign é.c: 5\n"
    )
    changed.run(f"{command} --fail-under-diff 50")
    changed.run(f"{command} --fail-under-diff 51", status=3)


def test_the_diff_gate_fails_until_a_changed_file_is_built_again(changed):
    gate = "edgewise report --diff HEAD --fail-under-diff 10"
    changed.run(f"{gate}; sed -i 's/99/98/' my*/*.c")
    assert "sign é.c has no counts since its change" in changed.run(gate, status=3).stderr
    changed.run(f"edgewise report --diff HEAD; edgewise-cc --coverage main.c my*/*.c; ./a.out; {gate}")


@pytest.mark.parametrize("format", ["", "-c", "-e"])
def test_a_diff_that_is_not_unified_is_refused(changed, format):
    changed.run(f"mkdir old; git archive HEAD | tar -xC old; diff -r {format} old/my* my* > d || true")
    assert "unified diff" in changed.fails("edgewise report --diff d --fail-under-diff 10")


def test_two_patches_to_one_file_are_refused(changed):
    assert "a second time" in changed.fails("(git diff; git diff) | edgewise report --diff -")


def test_the_conditions_gate_fails_if_none_was_measured(changed):
    assert "no condition was measured" in changed.run("edgewise report --fail-under-conditions 1", status=3).stderr


def test_lines_that_lost_coverage(changed):
    followed = changed.run("edgewise report -f lcov --baseline old.info --diff HEAD")
    assert parse_lcov(followed.stdout)
    assert followed.stderr.endswith("lines that lost coverage: 3\n  my src/sign é.c: 9-10, 12\n")
    assert "add --diff" in changed.run("edgewise report --baseline old.info").stderr


def test_bad_diffs_and_baselines_are_named(changed):
    assert "neither a file nor a revision" in changed.fails("edgewise report --diff no-such-branch")
    assert "main.c: not a unified diff" in changed.fails("edgewise report --diff main.c")
    assert "cut short" in changed.fails("git diff | head -n -2 >d; edgewise report --diff d")
    assert "main.c: not an LCOV tracefile" in changed.fails("edgewise report --baseline main.c")
    assert "cut short" in changed.fails("head -n 5 old.info >cut; edgewise report --baseline cut")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode(),
    ],
    ids=["crlf", "bom", "latin-1", "cr", "no-last-newline"],
)
def test_how_a_source_was_saved_does_not_matter(work, save):
    text = SIGN.replace("return 0;", "return 0; /* é LCOV_EXCL_LINE */")
    reports = []
    for content in text.encode(), save(text):
        work.write("a b/sign.c", content)
        reports.append(work.out("edgewise-cc --coverage -c 'a b/sign.c'; edgewise report -f annotated"))
    assert reports[0] == reports[1] and "é" in reports[0]


def test_nothing_to_report_is_an_error(work):
    assert "no coverage data" in work.fails("edgewise report")
    work.write("main.c", "int main(void) { }")
    assert "-fprofile-generate" in work.fails("edgewise-cc -fprofile-generate main.c; ./a.out; edgewise report")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_brace_that_may_destroy_counts_when_it_is_passed(work, level):
    work.write(
        "a.cpp",
        """#include <string>
        std::string name(int n)
        {
            if (n == 50) {
                return "";
            } else {
                std::string text(n, 'x');
                return text;
            } // returned in place
        }
        int main(int argc, char **argv) { return name(argc) == name(argc + 1); }""",
    )
    work.run(f"edgewise-c++ {level} --coverage a.cpp; ./a.out")
    assert work.count("a.cpp", "returned in place") == 2


def test_a_function_may_include_part_of_its_body(work):
    work.write("cases.inc", "case 1:\n    n += 5;\n    break;\ncase 2:\n    n += 7;\n")
    work.write(
        "a.c", 'int main(int n, char **argv)\n{\n    switch (n) {\n#include "cases.inc"\n    }\n    return n != 6;\n}\n'
    )
    work.run("edgewise-cc --coverage a.c; ./a.out")
    assert {name: file["lines"] for name, file in work.lcov().items()} == {
        "a.c": {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1},
        "cases.inc": {1: 1, 2: 1, 3: 1, 4: 0, 5: 0},
    }


def test_an_object_may_be_named_also_through_a_link(project):
    project.run("ln -s build/lib/sign.o link.o")
    for name in "build/lib/sign.o", "link.o":
        assert project.lcov(name)["src/lib/sign.c"]["lines"] == dict.fromkeys(SIGN_ONCE, 0)


def test_a_baseline_may_come_from_another_checkout(project):
    project.run(
        "edgewise report -f lcov | sed 's|^SF:.*/src/|SF:/elsewhere/|' >old.info; cd build; rm -r edgewise-profiles; ./app a"
    )
    assert project.out("edgewise report --baseline old.info").endswith("lines that lost coverage: 1\n  lib/sign.c: 4\n")


def test_names_may_stay_mangled_and_control_characters_are_not_printed(work):
    work.write("a.cpp", "int twice(int n) { return 2 * n; } // \033[2J\n")
    work.run("edgewise-c++ --coverage -c a.cpp")
    assert [list(work.lcov(option)["a.cpp"]["functions"]) for option in ("", "--mangled")] == [
        ["twice(int)"],
        ["_Z5twicei"],
    ]
    assert "// ?[2J" in work.out("edgewise report -f annotated")


def test_the_summary_fits_a_terminal(work):
    work.write("a.c", "volatile int sink;\nint main(void)\n{\n" + "    if (sink)\n        sink++;\n" * 50 + "}\n")
    work.run("edgewise-cc --coverage a.c; ./a.out")
    row = work.out("NO_COLOR=1 script -qO/dev/null -c 'stty cols 100; edgewise report'").splitlines()[1]
    assert len(row) <= 100 and row.endswith(" more") and "  5, 7, 9" in row


@pytest.mark.parametrize("tail", ["// a\rb", "// a\r\r", "// a\r+b\r@@"])
def test_a_stray_carriage_return_ends_no_line_of_a_diff(work, tail):
    work.write("a.c", "int main(int argc, char **argv) {\n    if (argc > 1)\n        return 1;\n}\n")
    work.write(
        "a.diff",
        f"--- a/a.c\n+++ b/a.c\n@@ -2,2 +2,2 @@\n     if (argc > 1)\n-        return 2; {tail}\n+        return 1;\n",
    )
    work.run("edgewise-cc --coverage a.c; ./a.out")
    work.run("tr -d '\\r' < a.diff > clean.diff")
    assert work.out("edgewise report --diff a.diff") == work.out("edgewise report --diff clean.diff")
