"""LCOV files and LLVM's source-based coverage as inputs, judged by lcov and llvm-cov."""

import json
import os

import pytest
from conftest import llvm, needs_llvm, parse_lcov

SOURCE_BASED = "-w -fprofile-instr-generate -fcoverage-mapping"
CHOICE = "int main(int n, char **v)\n{\n    if (n > 1)\n        return 0;\n    return n - 1;\n}\n"


def exported(work, tools, binary):
    profdata, cov = tools("llvm-profdata"), tools("llvm-cov")
    work.run(f"{profdata} merge *.profraw -o all.profdata")
    text = work.out(f"{cov} export -format=lcov -instr-profile=all.profdata {binary} | tee theirs.info")
    return {os.path.relpath(path, work.path): file for path, file in parse_lcov(text).items()}


def version_14(tool):
    return f"{tool}-14"


@pytest.mark.parametrize("tools", [version_14, pytest.param(llvm, marks=needs_llvm)], ids=["14", "ours"])
@pytest.mark.parametrize("name, driver", [("machine.c", ""), ("shapes.cpp", "--driver-mode=g++ -std=c++17")])
def test_source_based_coverage_has_llvm_covs_counts(work, tools, name, driver):
    work.copy(name)
    work.run(f"{tools('clang')} {driver} {SOURCE_BASED} {name}; ./a.out")
    theirs = exported(work, tools, "a.out")[name]
    source = (work / name).read_text().splitlines()
    in_macros = {n for n, text in enumerate(source, 1) if text.startswith("#define") or source[n - 2].endswith("\\")}
    wanted = {n: count if count < 2**63 else 0 for n, count in theirs["lines"].items() if n not in in_macros}
    for paths in "", "a.out default.profraw", "all.profdata a.out", ". all.profdata":
        assert work.lcov(paths)[name]["lines"] == wanted
    assert work.lcov("theirs.info")[name]["lines"].keys() == theirs["lines"].keys()


def test_rustcs_coverage_has_llvm_covs_counts(work):
    if work.run("rustc -vV | grep -E 'LLVM version: (1[4-9]|2[0-2])'", status=None).returncode:
        pytest.skip("needs rustc")
    work.write(
        "a.rs",
        """fn unused() {}
        fn sign(n: i32) -> i32 {
            if n < 0 {
                return -1;
            }
            1
        }
        fn main() {
            for n in 0..3 {
                println!("{}", sign(n));
            }
        }""",
    )
    if work.run("rustc -A dead_code -C instrument-coverage a.rs", status=None).returncode:
        pytest.skip("this rustc has no profiler runtime")
    work.run("./a")
    ((name, file),) = work.lcov().items()
    assert (name, file["functions"]) == ("a.rs", {"a::unused": 0, "a::sign": 3, "a::main": 1})
    assert [file["lines"][n] for n in (1, 3, 4, 6, 10)] == [0, 3, 0, 3, 3]


@pytest.mark.parametrize("tools", [version_14, pytest.param(llvm, marks=needs_llvm)], ids=["14", "ours"])
def test_labels_macros_and_unused_instances_add_nothing(work, tools):
    work.write(
        "a.cpp",
        """#include <stddef.h>
        #define NOTHING() take(NULL, NULL, NULL)
        int take(void *, void *, void *) { return 0; }
        template <class T> struct Box {
            int get(int n) {
                // no code
                switch (n) {
                case 5:
                    return 1;
                default:
                    return NOTHING();
                }
            }
        };
        inline int unused() { return Box<long>().get(2); }
        int main(int n, char **v) { return Box<int>().get(n); }""",
    )
    work.run(f"{tools('clang')} {SOURCE_BASED} a.cpp; ./a.out")
    file = work.lcov()["a.cpp"]
    assert [file["lines"].get(n) for n in (6, 8, 11, 15)] == [None, 0, 1, 0]
    assert file["branches"] == {8: [0], 10: [1]}
    exported(work, tools, "a.out")
    assert work.lcov("theirs.info")["a.cpp"]["lines"][8] == 0


def test_a_function_in_several_binaries_counts_once(work):
    work.write("a.c", CHOICE)
    work.run(f"clang-14 {SOURCE_BASED} -c a.c; clang-14 {SOURCE_BASED} a.o; cp a.out twin; ./a.out")
    assert work.lcov()["a.c"]["functions"] == {"main": 1}
    assert work.lcov()["a.c"]["branches"] == {3: [0, 1]}


def test_a_profile_of_other_code_gives_no_counts(work):
    work.write("a.c", CHOICE)
    work.run(f"clang-14 {SOURCE_BASED} a.c; ./a.out")
    assert "has counts for none of the binaries" in work.fails("edgewise report default.profraw")
    work.write("a.c", CHOICE.replace("if", "while"))
    assert "1 functions have changed" in work.run(f"clang-14 {SOURCE_BASED} a.c; edgewise report").stderr
    assert work.lcov()["a.c"]["functions"] == {"main": 0}
    assert "-fprofile-generate" in work.fails(
        "clang-14 -fprofile-generate a.c -o b; LLVM_PROFILE_FILE=ir ./b; edgewise report ir a.out"
    )


@needs_llvm
def test_all_kinds_join_in_a_report_and_in_a_merge(work):
    work.write("a.c", CHOICE)
    for name, cc in ("e", "edgewise-cc --coverage"), ("g", "gcc --coverage"), ("l", f"clang-14 {SOURCE_BASED}"):
        work.run(f"mkdir {name}; cd {name}; {cc} ../a.c; ./a.out {'more' if name == 'l' else ''}")
    work.run("lcov -q -c -d g -o g.info; edgewise report e -f lcov2 -o e.info")
    assert work.lcov("e l e.info")["a.c"]["branches"] == {3: [1, 2]}
    joint = work.lcov("e g l g.info")["a.c"]
    assert (joint["functions"], [joint["lines"][n] for n in (3, 4, 5)]) == ({"main": 4}, [4, 1, 3])
    work.run("edgewise merge e g l g.info -o all.info")
    assert work.lcov("all.info")["a.c"] == joint
    assert "weights" in work.fails("edgewise merge --weighted-input 2,g.info -o all.info")


def test_tracefiles_add_up_as_in_lcov(work):
    work.copy("machine.c")
    branches = "--rc lcov_branch_coverage=1"
    work.run(
        f"""gcc -w --coverage machine.c
        for n in 1 2; do rm -f *.gcda; ./a.out $n; lcov -q {branches} -c -d . -o $n.info; done
        lcov -q {branches} -a 1.info -a 2.info -o theirs.info; edgewise merge 1.info 2.info -o ours.info"""
    )
    ours, theirs = (parse_lcov((work / name).read_text()) for name in ("ours.info", "theirs.info"))
    assert ours == theirs != {}


def test_numbered_outcomes_of_different_builds_are_not_added_up(work):
    work.write("a.c", CHOICE)
    work.write("1.info", "SF:a.c\nDA:3,1\nDA:5,1\nBRDA:3,0,0,0\nBRDA:3,0,1,1\nend_of_record\n")
    work.write("2.info", "SF:a.c\nDA:2,1\nDA:3,1\nDA:5,1\nBRDA:3,0,0,1\nBRDA:3,0,1,0\nend_of_record\n")
    assert sorted(work.lcov("1.info 2.info")["a.c"]["branches"][3]) == [0, 0, 1, 1]


TRACEFILE = """# from lcov 2
TN:one
SF:a b.c
FNL:0,1,6
FNA:0,2,main
FNA:0,1,alias
BRDA:3,0,a, b,3
BRDA:3,0,!(a, b),-
BRDA:3,e1,0,0
MCDC:3,1,t,1,0,a
MCDC:3,1,f,0,0,a
DA:3,3,checksum
DA:4,-1
DA:5,1e+20
end_of_record
"""


@pytest.mark.parametrize("text", [TRACEFILE, "\ufeff" + TRACEFILE.replace("\n", " \r\n\r\n")])
def test_the_records_of_lcov_2(work, text):
    work.write("a b.c", CHOICE)
    work.write("in.info", text)
    (file,) = json.loads(work.out("edgewise report -f json in.info"))["files"]
    assert (file["name"], file["functions"]) == ("a b.c", [{"name": "main", "line": 1, "count": 3}])
    assert [(line["count"], line.get("branches")) for line in file["lines"]] == [
        (3, [3, 0]),
        (0, None),
        (2**64 - 1, None),
    ]
    assert file["totals"]["conditions"] == {"hit": 1, "total": 2}


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("DA:4,-1", "DA:4,x", "in.info:13: malformed"),
        ("FNA:0,2", "FNA:7,2", "in.info:5: malformed"),
        ("DA:4,-1", "SF:b.c", "in.info:13: malformed"),
        ("end_of_record", "", "cut short"),
    ],
)
def test_a_damaged_tracefile_is_named(work, old, new, message):
    work.write("in.info", TRACEFILE.replace(old, new))
    assert message in work.fails("edgewise report in.info")
