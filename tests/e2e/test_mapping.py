"""Coverage that is true to the source.

Comments in tests/source say what a line has: `count N`, `calls N`, `outcomes N...` or `no code`."""

import json
import re

import llvm_cov
import pytest
from conftest import TESTS, llvm, needs_llvm

pytestmark = needs_llvm
BUILDS = [
    "-O0",
    "-O2",
    "-O1 -g -fsanitize=address,undefined",
    "-O2 -fcoverage-mcdc -fsanitize=undefined -fsanitize-trap=all",
]


def compiler(name):
    return "edgewise-c++ -w -std=c++20" if name.endswith(".cpp") else "edgewise-cc -w"


def report(work, options=""):
    return {file["name"]: file for file in json.loads(work.out(f"edgewise report -f json {options}"))["files"]}


@pytest.mark.parametrize("source", sorted(TESTS.glob("source/[a-z]*")), ids=lambda path: path.name)
def test_lines_have_what_their_comments_say_in_every_build(work, source):
    work.write(source.name, source.read_text())
    reports = []
    for flags in BUILDS:
        work.run(f"rm -rf edgewise-profiles; {compiler(source.name)} --coverage {flags} {source.name}; ./a.out")
        reports.append(work.out("edgewise report -f lcov2 | grep -v ^MC"))
        reports.append(report(work)[source.name]["regions"])
    file = report(work)[source.name]
    lines = {line["line"]: line for line in file["lines"]}
    said, found = {}, {}
    for number, text in enumerate(source.read_text().splitlines(), 1):
        line = lines.get(number, {})
        facts = {
            "count": [line.get("count")],
            "calls": [function["count"] for function in file["functions"] if function["line"] == number],
            "outcomes": line.get("branches", []),
            "no code": [*line],
        }
        for word, values in re.findall(r"(?://|;) (count|calls|outcomes|no code)([ \d]*)(?=;|$)", text):
            said[number, word], found[number, word] = [int(value) for value in values.split()], facts[word]
    assert said and found == said
    assert reports == reports[:2] * len(BUILDS)


@pytest.mark.parametrize("name", ["machine.c", "conditions.c"])
def test_the_report_is_llvm_covs(work, name):
    if int(work.out("edgewise-cc -dumpversion").split(".")[0]) < 22:
        pytest.skip("the reader knows only how llvm-cov 22 exports MC/DC")
    (source,) = TESTS.glob(f"*/{name}")
    work.write(name, source.read_text())
    work.run(f"{compiler(name)} --coverage -fcoverage-mcdc {name}; ./a.out")
    ours = llvm_cov.read_ours(json.loads(work.out("edgewise report -f json")))
    dump = work.out(
        f"""{llvm('clang')} -w -fcoverage-mcdc {' '.join(llvm_cov.FLAGS)} -Xclang -dump-coverage-mapping {name} -o program
        LLVM_PROFILE_FILE=%ctheirs.profraw ./program >&2; {llvm('llvm-profdata')} merge theirs.profraw -o profile"""
    )
    theirs = llvm_cov.read(llvm("llvm-cov"), work.path, dump)
    theirs.facts.update(llvm_cov.read_conditions(llvm("llvm-cov"), work.path, dump))
    compared, judge = llvm_cov.compare(ours, theirs), llvm_cov.Judge(ours, theirs, cut_short=["guarded", "check"])
    assert {key[0] for key, a, b in compared if a == b} == set(llvm_cov.MEASURES)
    assert sum(a == b for _, a, b in compared) > 0.9 * len(compared)
    assert [each for each in compared if judge.kind(*each) == llvm_cov.UNEXPLAINED] == []


def test_outcomes_have_places_and_names_in_every_format(work):
    work.write(
        "a.c",
        """#define ODD(n) ((n) % 2 ? 1 : 0)
int main(int argc, char **argv)
{
    switch (argc) {
    case '<':
        return ODD(argc);
    }
    return argc > 5 && argv[1][0] == '&';
}
""",
    )
    work.run("edgewise-cc --coverage a.c; ./a.out")
    missed = ["case '<'", "6:16 true in ODD: (n) % 2", "8:12 true", "8:24 false"]
    records = [row.split(",", 2)[2] for row in work.out("edgewise report -f lcov2").splitlines() if "BRDA" in row]
    assert {name.rsplit(",", 1)[0] for name in records if name.endswith(",1")} == {"default", "8:12 false"}
    annotated = work.out("edgewise report -f annotated")
    for name in missed:
        assert any(record.startswith(name + ",") for record in records)
    assert "never taken: case '<'" in annotated and "never taken: 8:12 true" in annotated
    code, marks = re.search(r"(.*argv\[1\].*)\n(.*)", annotated).groups()
    assert "".join(letter for letter, mark in zip(code, marks) if mark == "^") == "argv[1][0] == '&'"


def test_macros_can_be_left_out_by_name(work):
    work.write(
        "a.c",
        """#include <assert.h>
#include <stdlib.h>
#define CHECK_POSITIVE(n) do { if ((n) <= 0) abort(); } while (0)
#define BOTH(n) do { CHECK_POSITIVE(n); if (n > 1) return 1; } while (0)
int main(int argc, char **argv)
{
    assert(argc > 0 && argv);
    CHECK_POSITIVE(argc);
    BOTH(argc);
}
""",
    )
    work.run("edgewise-cc --coverage -fcoverage-mcdc a.c; ./a.out")
    assert sorted(work.lcov()["a.c"]["branches"]) == [7, 8, 9]
    options = "--exclude-macro assert --exclude-macro 'CHECK_*'"
    assert work.lcov(options)["a.c"]["branches"] == {9: [0, 1]}
    assert work.lcov(options)["a.c"]["lines"] == work.lcov()["a.c"]["lines"]
    work.run(f"edgewise report {options} --exclude-macro BOTH --fail-under-regions 100")
    assert report(work, options)["a.c"]["totals"]["conditions"]["total"] == 0


SCANNER = """int n;
int scan(int rule)
{
    switch (rule) {
    case 1:
#line 2 "scan.l"
{ n++; }
#line 9 "scan.c"
        break;
    case 2:
#line 3 "scan.l"
{ n += rule > 1 ? 1 : 2; }
#line 14 "scan.c"
        break;
    case 3:
# 4 "scan.l"
{
    return 3; }
#line 20 "scan.c"
    }
    return 0;
}
#line 8 "scan.l"
int main(void)
{
    return scan(2);
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_generated_code_counts_in_the_file_that_it_names(work, level):
    work.write("scan.c", SCANNER)
    work.write(
        "scan.l",
        "%%\na    { n++; }\nbb   { n += rule > 1 ? 1 : 2; }\nc {\n  return 3; }\n%%\n\nint main(void)\n{\n    return scan(2);\n}\n",
    )
    work.run(f"edgewise-cc {level} --coverage scan.c; ./a.out")
    assert work.lcov()["scan.l"] == {
        "lines": {2: 0, 3: 1, 4: 0, 5: 0, 8: 1, 9: 1, 10: 1, 11: 1},
        "branches": {3: [1, 0]},
        "functions": {"main": 1},
    }
    work.run(f"rm -r scan.l edgewise-profiles; edgewise-cc {level} --coverage scan.c; ./a.out")
    assert [work.count("scan.c", text) for text in ("{ n++; }", "n += rule", "return scan")] == [0, 1, 1]


@pytest.mark.parametrize(
    "compile",
    [
        "(cd $d; $CC -c a.c)",
        "$CC -c $d/a.c -o $d/a.o",
        "(cd $d; $CC -c $PWD/a.c -ffile-prefix-map=$PWD=.)",
        "(mkdir $d/out; cd $d/out; $CC -c ../a.c; mv a.o ..)",
    ],
)
def test_two_files_with_one_text_stay_two(work, compile):
    for name in "xy":
        work.write(f"{name}/a.c", '#include "name.h"\nint NAME(void)\n{\n    return 0;\n}\n')
        work.write(f"{name}/name.h", f"#define NAME in_{name}\n")
    work.write("main.c", "int in_y(void);\nint main(void) { return in_y(); }\n")
    work.run(f"CC='edgewise-cc --coverage'; for d in x y; do {compile}; done; $CC main.c ?/a.o; ./a.out")
    assert [work.lcov()[f"{name}/a.c"]["lines"][4] for name in "xy"] == [0, 1]


def test_equal_programs_that_share_a_profile_directory_get_a_warning(work):
    for name in "one", "two":
        work.write(f"{name}/main.c", "int main(void) { return 0; }\n")
        work.run(f"cd {name}; edgewise-cc --coverage -c main.c; edgewise-cc --coverage main.o")
    assert work.run("one/a.out; edgewise report").stderr == ""
    work.run("rm -r one/edgewise-profiles; export EDGEWISE_PROFILE_DIR=$PWD/both; one/a.out; two/a.out")
    assert re.search("two/a.out: .*one/a.out .* has the counts of both", work.run("edgewise report").stderr)


def test_twin_programs_keep_their_own_counts(work):
    for name in "xy":
        work.write(f"{name}/main.c", "int main(void)\n{\n    return 0;\n}\n")
    work.run("for d in x y; do (cd $d; edgewise-cc --coverage main.c); done; x/a.out; y/a.out; y/a.out")
    assert [work.lcov()[f"{name}/main.c"]["lines"][3] for name in "xy"] == [1, 2]


@pytest.mark.parametrize("name", ["conditions.c", "functions.cpp"])
def test_a_mapping_survives_merging_and_text(work, name):
    work.write(name, (TESTS / "source" / name).read_text())
    work.run(
        f"""{compiler(name)} --coverage -fcoverage-mcdc {name}; ./a.out; edgewise merge edgewise-profiles -o a.ewprof
        edgewise merge --text a.ewprof -o a.txt; edgewise merge a.txt -o b.ewprof; cmp a.ewprof b.ewprof"""
    )
    assert report(work, "b.ewprof") == report(work, "edgewise-profiles")


def test_a_coverage_profile_serves_an_optimized_build(work):
    work.copy("machine.c")
    work.run("edgewise-cc -O2 --coverage -fcoverage-mcdc machine.c; ./a.out; edgewise merge . -o all.ewprof")
    work.run("edgewise-cc -O2 -Werror -fprofile-use=all.ewprof machine.c -o fast; ./fast")
    work.run("edgewise show all.ewprof --match --fail-under 100")
