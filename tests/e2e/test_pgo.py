"""edgewise pgo and edgewise explain."""

import re
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
MAKEFILE = """CC = gcc -std=gnu11
app: machine.o\n\t$(CC) -Werror $^ -o $@ $(LAST)
clean:\n\trm -f app *.o
"""


@pytest.fixture
def project(work):
    work.copy("machine.c")
    work.write("Makefile", MAKEFILE)
    work.run("mkdir 'a \"b'; mv Makefile machine.c 'a \"b'")
    work.path /= 'a "b'
    return work


def test_one_command_goes_round_the_loop(project):
    done = project.run("edgewise pgo --build 'make clean app' --train ./app --measure './app 77' --runs 3")
    assert re.findall(r"\[(\d)/6\]", done.stderr) == list("123456") and "ThinLTO" in done.stderr
    assert re.match(r"before: \S+ s \(\S+ to \S+\)\nafter:  .*\n\S+ times as fast", done.stdout)
    assert "100.00% exact" in done.stdout
    assert project.entries("guarded", "edgewise-pgo/profile.ewprof") == 3000
    assert ".llvm.lto" in project.out("readelf -S machine.o") and "order before" in project.out("edgewise explain main")
    assert "__edgewise" not in project.out("nm app")


def test_runs_during_the_build_and_earlier_loops_are_not_training(project):
    for _ in range(2):
        project.run("edgewise pgo --no-lto --build 'make clean app; ./app' --train ./app -p kept")
    assert project.entries("guarded", "kept") == 3000
    assert ".llvm.lto" not in project.out("readelf -S machine.o")


def test_a_project_that_cannot_link_with_lto_is_built_without(project):
    done = project.run("edgewise pgo --build 'make clean app && ! readelf -S machine.o | grep llvm.lto' --train ./app")
    assert "trying without ThinLTO" in done.stderr and "100.00% exact" in done.stdout


def test_it_stops_clearly(project):
    assert "training recorded nothing" in project.fails("edgewise pgo --build 'make clean app' --train true")
    assert "compiled nothing" in project.fails("edgewise pgo --build 'make app' --train ./app")
    message = project.fails("edgewise pgo --build 'make clean app' --train 'echo no input; exit 7'")
    assert "  | no input" in message and "status 7" in message and "train.log" in message
    assert "give --build" in project.run("edgewise pgo --train ./app", status=2).stderr


def test_a_kept_profile_needs_no_training_and_can_fail_the_build(project):
    project.run("edgewise pgo --build 'make clean app' --train ./app -p kept")
    command = "edgewise pgo --build 'make clean app' -p kept --fail-under 90"
    assert "[1/1]" in project.run(command).stderr
    project.write("machine.c", "int main(void) { return 0; }")
    assert "train again" in project.run(command, status=3).stderr


def test_counts_of_an_earlier_run_go_only_when_new_training_starts(work):
    work.write("a.c", "int main(void) { return 0; }")
    work.fails("edgewise pgo --build 'cc a.c' --train './a.out; exit 1'")
    work.run("edgewise pgo --build 'cc a.c' --profile edgewise-pgo/raw")
    work.fails("edgewise pgo --build false --train ./a.out")
    assert work.entries("main", "edgewise-pgo/raw") == 1
    work.run("edgewise pgo --build 'cc a.c' --train './a.out; ./a.out'")
    assert work.entries("main", "edgewise-pgo/raw") == 2


REWRITTEN = """#include <cstdlib>
#include <cstring>
#define OUTLINE __attribute__((noinline))
volatile int sink;
char from[64], to[64];
OUTLINE void often(int) { sink = 1; }
OUTLINE void sometimes(int) { sink = 2; }
void (*volatile target)(int);
static inline void pick(int c) { if (c) often(c); else sometimes(c); }
OUTLINE void guarded_store(int c, int *p) { if (c) *p += 3; }
OUTLINE int plain_choice(int c, int a, int b) { if (c) a = b * 5; return a; }
OUTLINE void with_call(int c) { if (__builtin_unpredictable(c)) often(c); }
OUTLINE void indirect() { target(0); }
OUTLINE void sized(size_t n) { memcpy(to, from, n); }
OUTLINE void library() { sink = strlen(from); }
OUTLINE void in_context(int i) { pick(i >= 0); }
int main() {
    int sum = 0;
    for (int i = 0; i < 200000; i++) {
        int c = rand() >> 8 & 1;
        guarded_store(c, &sum), with_call(c), sum += plain_choice(c, i, sum & 7);
        target = i % 3 ? often : sometimes, indirect();
        sized(16 + (sink > 99)), library(), in_context(i), pick(i < 0);
    }
}"""
REMARKS = {
    "guarded_store": ["line 10: branch follows no pattern", "line 10: unpredictable branch removed"],
    "plain_choice": ["line 11: unpredictable branch became a select"],
    "with_call": ["line 12: unpredictable branch kept"],
    "indirect": [
        f"line 13: indirect call made direct when its target is {name}(int)" for name in ("often", "sometimes")
    ],
    "sized": ["line 14: copy, fill or comparison has code of its own for 16 bytes"],
    "library": ["line 15: call of strlen goes without the PLT"],
    "in_context": ["line 16: call of pick(int) goes to a copy with the counts of its own 200000 entries"],
}


@pytest.mark.parametrize("link", ["", "-flto=thin -fuse-ld=lld"])
def test_explain_tells_of_each_rewrite(work, link):
    work.write("a.cpp", REWRITTEN)
    work.run(f"edgewise-c++ -O2 -fprofile-generate a.cpp; ./a.out; edgewise-c++ -O2 -g {link} -fprofile-use a.cpp")
    for function, remarks in REMARKS.items():
        text = work.out(f"edgewise explain {function} a.out")
        assert [text.count(remark) for remark in remarks] == [1] * len(remarks), text
    assert REMARKS["library"][0] in work.out("edgewise explain library a.out --format dot")


def test_explain_shows_the_graph_the_orders_and_the_loops(work):
    work.copy("shapes.cpp")
    work.run(
        "edgewise-c++ -O2 -fprofile-generate shapes.cpp; ./a.out; edgewise-c++ -O2 -g -fprofile-use -c shapes.cpp; edgewise-c++ shapes.o"
    )
    text = work.out("edgewise explain measure")
    assert text.count("order before") == 1 and re.match(r"measure\(.* in ./", text)
    before, after, cold = (
        re.search(rf"{row}: +(.*)", text)[1].split() for row in ("order before", "order after", "cold part")
    )
    assert sorted(before) == sorted(after + cold) and cold
    assert re.search(r"(?m)^ +0 +\d+ +\d+ +\d+ +1 +to \d+: [\d.]+%", text)
    assert re.search(r"loop at line \d+ of \d+ blocks?, [\d.]+ trips for each of \d+ entries: (not )?rotated: \w", text)

    picture = ElementTree.fromstring(work.out("edgewise explain measure --format dot | dot -Tsvg"))
    words = [node.text for node in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert text.split(" in ./")[0] in words  # with its < > and &
    assert sum(word.startswith("block ") for word in words) == len(before)
    assert "no function named 'absent'" in work.fails("edgewise explain absent")
    work.run("edgewise-c++ -O2 -fprofile-use -fno-edgewise-journal shapes.cpp")
    assert "holds no code that was built with" in work.fails("edgewise explain measure a.out")


def test_progress_is_redrawn_on_a_terminal_and_verbose_shows_the_output(project):
    command = 'edgewise pgo --build "make clean app; sleep 0.3" --train ./app'
    assert re.search(
        r"building for training: \d+ s, compiler runs: 2", project.out(f"script -eqO/dev/null -c '{command}'")
    )
    assert "-Werror machine.o" in project.out(f"{command} --verbose")
