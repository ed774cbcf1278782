"""gcov's ecosystem, both ways, judged by gcov, llvm-cov, lcov and gcovr themselves."""

import gzip
import json
import os
import re

import pytest
from conftest import TESTS, Workspace, llvm, needs_llvm, parse_lcov

INSTANCES = "".join(f"    total += larger(Number<{i}>{{argc}}, Number<{i}>{{{i % 3}}}).value;\n" for i in range(40))
TEMPLATES = f"""#include "larger.h"
template <int n> struct Number {{ int value; bool operator<(Number other) const {{ return value < other.value; }} }};
int from_other(int argc)
{{
    int total = 0;
{INSTANCES}    return total + larger(1, argc);
}}
"""
LARGER = "template <class T> T larger(T a, T b)\n{\n    if (a < b)\n        return b;\n    return a;\n}\n"


def build(work, cc="gcc", cxx="g++", flags=""):
    work.copy("machine.c", "shapes.cpp")
    work.write("inc/larger.h", LARGER)
    work.write("other.cpp", TEMPLATES)
    work.write(
        "third.cpp", '#include "inc/larger.h"\nint from_other(int);\nstatic int early = from_other(larger(2, 1));\n'
    )
    work.run(
        f"""{cc} -w {flags} --coverage -c machine.c; {cc} --coverage machine.o -o machine; ./machine
        {cxx} {flags} --coverage -I./inc/../inc -c shapes.cpp other.cpp third.cpp
        {cxx} --coverage shapes.o other.o third.o -o shapes; ./shapes 500"""
    )


@pytest.fixture(scope="module")
def gcc_tree(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("gcc"))
    build(work)
    return work


def counts_by_gcov(work, tool):
    """{path: {line: count}} from .gcov text, summed over the objects."""
    files = {}
    for notes in sorted(work.path.rglob("*.gcno")):
        seen = set()
        for row in work.out(f"cd {notes.parent}; {tool} -t {notes.name}").splitlines():
            if found := re.match(r" +-: +0:Source:(.*)", row):
                name = os.path.relpath(notes.parent / found[1], work.path)
            elif (found := re.match(r" *(\d+|#####|=====)\*?: *(\d+):", row)) and (name, found[2]) not in seen:
                seen.add((name, found[2]))
                lines = files.setdefault(name, {})
                lines[int(found[2])] = lines.get(int(found[2]), 0) + (int(found[1]) if found[1].isdigit() else 0)
    return {name: lines for name, lines in files.items() if not name.startswith("..")}


def line_counts(report):
    return {name: file["lines"] for name, file in report.items()}


def lcov_counts(work, options=""):
    work.run(f"lcov -q -c -d . --no-external --rc lcov_branch_coverage=1 {options} -o out.info")
    return {
        os.path.relpath(path, work.path): file for path, file in parse_lcov((work / "out.info").read_text()).items()
    }


def gcovr_counts(work, tool):
    files = json.loads(work.out(f"gcovr --gcov-executable '{tool}' --json"))["files"]
    return {
        f["file"]: {line["line_number"]: line["count"] for line in f["lines"] if not line.get("gcovr/noncode")}
        for f in files
    }


@pytest.mark.parametrize(
    "flags", ["", "-b", "-abcfmu", "-abuwH", "-kq -b", "-p -l", "-x -r", "-n -f", "-t -d", "-s /usr/include -r"]
)
@pytest.mark.parametrize("inputs", ["machine.c", "other.gcda", "shapes.o other.cpp third.gcno machine.c"])
def test_edgewise_gcov_prints_the_same_bytes(gcc_tree, flags, inputs):
    results = []
    for tool in "gcov", "edgewise-gcov":
        printed = gcc_tree.out(f"rm -f *.gcov; {tool} {flags} {inputs}")
        results.append((printed, {path.name: path.read_bytes() for path in gcc_tree.path.glob("*.gcov")}))
    assert results[0] == results[1]


@pytest.mark.parametrize("flags", ["-j", "-i -b -x", "--json-format --branch-prob -p"])
def test_edgewise_gcov_writes_the_same_json(gcc_tree, flags):
    def load(path):
        return json.loads(gzip.decompress(path.read_bytes()))

    results = []
    for tool in "gcov", "edgewise-gcov":
        printed = gcc_tree.out(f"rm -f *.gz; {tool} machine.c $PWD/other.gcda shapes.o {flags}")
        results.append((printed, {path.name: load(path) for path in gcc_tree.path.glob("*.gz")}))
    assert len(results[0][1]) == 3
    assert results[0] == results[1]


def test_edgewise_gcov_stands_in_under_lcov_and_gcovr(gcc_tree):
    assert lcov_counts(gcc_tree, "--gcov-tool edgewise-gcov") == lcov_counts(gcc_tree) != {}
    assert gcovr_counts(gcc_tree, "edgewise-gcov") == gcovr_counts(gcc_tree, "gcov") != {}


@pytest.fixture
def gcc_14_tree(work):
    work.run(f"cd {TESTS}/golden/gcc; cp *.cpp *.h {work}; cp generated.gc?? {work}")
    return work


def test_edgewise_gcov_prints_the_bytes_of_gcov_14(gcc_14_tree):
    """generated.printed.gz maps flags to what gcov 14.4 printed with them."""
    printed = json.loads(gzip.decompress((TESTS / "golden/gcc/generated.printed.gz").read_bytes()))
    assert {flags: gcc_14_tree.out(f"edgewise-gcov {flags} generated.gcda") for flags in printed} == printed != {}


def test_gcc_14s_files_still_get_the_text_that_gcovr_5_can_parse(gcc_14_tree):
    assert "never executed (fallthrough)" in gcc_14_tree.out("edgewise-gcov -gbt generated.gcda")
    assert 0 in gcovr_counts(gcc_14_tree, "edgewise-gcov")["generated.cpp"].values()


@pytest.mark.parametrize(
    "flags, version",
    [
        ("--json-format --stdout --branch-probabilities", "1"),  # fastcov
        ("-b -c -x -i", "1"),  # lcov
        ("-b -c -x -i --conditions", "2"),  # lcov 2.3
        ("--branch-counts --all-blocks --json-format --hash-filenames", "2"),  # gcovr 8.0
        ("--json-format --condition", "2"),  # gcovr 8.3
    ],
)
def test_each_caller_gets_the_json_that_it_reads(gcc_tree, flags, version):
    document = json.loads(gcc_tree.out(f"edgewise-gcov -t {flags} machine.gcda"))
    assert document["format_version"] == version
    assert ("conditions" in document["files"][0]["lines"][0]) == (version == "2")


def test_callers_can_tell_that_conditions_are_supported(work):
    assert re.search(r"(?m)^ +-g, --conditions ", work.out("edgewise-gcov --help"))
    assert work.out("edgewise-gcov --version").startswith("gcov (Edgewise) 12.2.0\nJSON format version: 2\n")


def test_inlined_copies_in_gccs_optimized_code_are_all_summed(work):
    build(work, flags="-O2")  # gcov drops the copies in which the line owns no block
    work.run("mkdir plain; cd plain; gcc --coverage ../machine.c; ./a.out")
    assert work.count("machine.c", "value < low", "machine.gcno") == work.count("machine.c", "value < low", "plain")


@pytest.mark.parametrize("version", ["", "-11"])
def test_the_report_has_gcovs_counts(work, version):
    build(work, f"gcc{version}", f"g++{version}")
    assert line_counts(work.lcov()) == counts_by_gcov(work, f"gcov{version}")


@needs_llvm
def test_the_report_has_llvm_covs_counts(work):
    build(work, llvm("clang"), llvm("clang++"))
    assert line_counts(work.lcov())["machine.c"] == counts_by_gcov(work, f"{llvm('llvm-cov')} gcov")["machine.c"]


@needs_llvm
def test_one_tree_may_mix_compilers(work):
    work.copy("machine.c")
    for number, cc in enumerate(["gcc", "gcc-11", llvm("clang"), "edgewise-cc"]):
        work.run(f"mkdir {number}; cd {number}; {cc} -w --coverage ../machine.c; ./a.out")
    assert work.count("machine.c", "total += guarded") == 4 * 3000


@needs_llvm
def test_every_tool_reads_our_export_with_our_counts(work):
    build(work, "edgewise-cc", "edgewise-c++", "-O2")
    ours = work.lcov()
    assert "4 .gcno and .gcda pairs" in work.out("edgewise export --format gcov")
    assert work.lcov() == ours  # and is not counted a second time
    for tool in "gcov", f"{llvm('llvm-cov')} gcov", "edgewise-gcov":
        assert counts_by_gcov(work, tool) == line_counts(ours), tool
    captured = lcov_counts(work)
    assert line_counts(captured) == line_counts(ours)
    assert captured["machine.c"]["functions"] == ours["machine.c"]["functions"]
    taken = [
        {line: [n or 0 for n in each] for line, each in r["machine.c"]["branches"].items()} for r in (captured, ours)
    ]
    assert taken[0] == taken[1]
    assert gcovr_counts(work, "gcov")["machine.c"] == ours["machine.c"]["lines"]
    work.run("genhtml -q --branch-coverage -o site out.info")

    work.run("edgewise export --gcov-tool gcov-11")
    assert counts_by_gcov(work, "gcov-11") == line_counts(ours)
    assert "cannot write for gcov '7.1'" in work.fails("edgewise export --gcov-version 7.1")


@needs_llvm
def test_a_program_without_objects_is_exported_too(work):
    work.copy("machine.c")
    work.run("edgewise-cc --coverage machine.c; ./a.out; edgewise export")
    assert counts_by_gcov(work, "gcov") == line_counts(work.lcov())


def test_damaged_and_foreign_files_are_errors_that_name_them(work):
    work.copy("machine.c")
    work.run("gcc -w --coverage -c machine.c; gcc --coverage machine.o; ./a.out")
    for name in "machine.gcda", "machine.gcno":
        whole = (work / name).read_bytes()
        for content in [whole[:size] for size in range(0, len(whole), len(whole) // 40)] + [b"#!/bin/sh\n" * 9]:
            work.write(name, content)
            assert "machine.gc" in work.fails("edgewise report")
            assert "machine.gc" in work.run("edgewise-gcov -n machine.c", status=4).stderr
        work.write(name, whole)
    work.run("gcc -w -O1 --coverage -c machine.c")
    assert "machine.gcda: does not match" in work.fails("edgewise report")
    assert "machine.gcda: has no .gcno" in work.fails("rm machine.gcno; edgewise report")
    assert "cannot open notes file" in work.run("edgewise-gcov machine.c", status=1).stderr


def test_a_moved_gcc_tree_is_found_again(work):
    work.write("old/src/a.c", "int main(void)\n{\n    return 0;\n}\n")
    work.run("mkdir old/build; cd old/build; gcc --coverage $PWD/../src/a.c; ./a.out; cd ../..; mv old new")
    assert line_counts(work.lcov()) == line_counts(work.lcov("--root new")) == {"new/src/a.c": {1: 1, 3: 1}}
    assert "source not found" in work.run("mkdir far; mv new/src far; edgewise report").stderr
    assert line_counts(work.lcov("--root far")) == {"far/src/a.c": {1: 1, 3: 1}}


@pytest.mark.parametrize("version", [9, 14, 16])
def test_files_of_other_gcc_versions(work, version):
    """tests/golden/gcc holds what each wrote for choice.c, and the text of its own gcov."""
    golden = TESTS / "golden" / "gcc"
    (file,) = json.loads(work.out(f"edgewise report -f json --root {golden} {golden}/{version}.gcno"))["files"]
    rows = re.findall(r"(?m)^ *(\d+|#####)\*?: *(\d+):", (golden / f"{version}.gcov").read_text())
    assert {line["line"]: line["count"] for line in file["lines"]} == {
        int(n): int(c.replace("#####", "0")) for c, n in rows
    }
    outcomes = re.findall(r"condition outcomes covered (\d+)/(\d+)", (golden / f"{version}.gcov").read_text())
    assert file["totals"]["conditions"] == {
        "hit": sum(int(o[0]) for o in outcomes),
        "total": sum(int(o[1]) for o in outcomes),
    }
    assert bool(outcomes) == (version >= 14)
    if outcomes:
        work.run(f"for d in a b; do mkdir $d; cp {golden}/{version}.gc?? $d; done")
        (twice,) = json.loads(work.out(f"edgewise report -f json --root {golden}"))["files"]
        assert twice["totals"] == file["totals"]
        annotated = work.out(f"edgewise report -f annotated --root {golden}")
        assert [pair for pair in re.findall(r"(?m)^.{27} +\*?(\d+)/(\d+) \|", annotated)] == outcomes


@pytest.mark.parametrize(
    "change, arguments",
    [
        ("rm machine.gcda", "machine.c"),
        ("touch -d tomorrow machine.c", "machine.c"),
        ("rm machine.c", "machine.gcno"),
        (":", "machine.c machine.o"),
        ("mkdir sub; mv machine.gc* sub", "-o sub/machine.o machine.c"),
        ("mkdir sub; cd sub; gcc -w --coverage -c ../machine.c", "-p machine.o"),
    ],
)
def test_edgewise_gcov_says_the_same_of_a_tree_in_disorder(work, change, arguments):
    work.copy("machine.c")
    work.run("gcc -w --coverage -c machine.c; gcc --coverage machine.o; ./a.out")
    results = []
    for tool in "gcov", "edgewise-gcov":
        done = work.run(
            f"mkdir {tool}; cp -p machine.* {tool}; cd {tool}; {change}; {tool} {arguments}; tail -vn+1 *.gcov"
        )
        results.append(
            (done.stdout, set(done.stderr.splitlines()) - {"(the message is displayed only once per source file)"})
        )
    assert results[0] == results[1]


def test_a_source_newer_than_gccs_notes_is_named(work):
    work.copy("machine.c")
    assert (
        "machine.c: is newer"
        in work.run("gcc -w --coverage -c machine.c; touch -d tomorrow machine.c; edgewise report").stderr
    )
