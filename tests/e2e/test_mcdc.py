"""MC/DC beyond what tests/e2e/test_decisions.py generates: its formats, its gate, its limits, and many threads."""

import json

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
DECIDE = "int decide(int a, int b, int c)\n{\n    return (a || b) && c;\n}\n"
CALLER = """#include <stdlib.h>
int decide(int, int, int);
int main(int argc, char **argv) { decide(atoi(argv[1]), atoi(argv[2]), atoi(argv[3])); }
"""


def line_with_conditions(work, options=""):
    files = json.loads(work.out(f"edgewise report -f json {options}"))["files"]
    (line,) = [line for file in files for line in file["lines"] if "conditions" in line]
    return line


def shown(work):
    return [condition["true"] for condition in line_with_conditions(work)["conditions"]]


@pytest.fixture
def decide(work):
    work.write("decide.c", DECIDE)
    work.write("main.c", CALLER)
    work.run("edgewise-cc -O2 --coverage -fcoverage-mcdc decide.c main.c")
    return work


def test_running_the_vectors_that_a_report_names_passes_the_gate(decide):
    decide.run("./a.out 1 0 1")
    assert "0 of 3 conditions" in decide.run("edgewise report --fail-under-conditions 1", status=3).stderr
    for condition in line_with_conditions(decide)["conditions"]:
        for vector in condition["needs"]:
            decide.run("./a.out " + " ".join("1" if value == "T" else "0" for value in vector["values"]))
    decide.run("edgewise report --fail-under-conditions 100")


def test_every_format_has_the_conditions(decide):
    decide.run("./a.out 1 0 1; ./a.out 0 0 1; edgewise report -f html -o site")
    assert shown(decide) == [True, False, False]
    assert "33.3% 1/3" in decide.out("edgewise report")
    advice = "to show it independent, test [a] false, [b] true, [c] true"
    assert f"3:18 [b]: {advice}" in decide.out("edgewise report -f annotated")
    assert advice in decide.out("cat site/files/*")
    assert "MCDC:3,3,t,1,0,a\nMCDC:3,3,f,1,0,a\nMCDC:3,3,t,0,1,b\n" in decide.out("edgewise report -f lcov2")


def test_a_pair_may_come_from_two_shards_or_builds(decide):
    decide.run(
        """EDGEWISE_PROFILE_DIR=one ./a.out 1 0 1; edgewise merge one -o one.ewprof
        edgewise-cc -O0 --coverage -fcondition-coverage decide.c main.c
        EDGEWISE_PROFILE_DIR=two ./a.out 1 0 0; edgewise merge two -o two.ewprof"""
    )
    conditions = line_with_conditions(decide, "one.ewprof two.ewprof")["conditions"]
    assert [condition["true"] for condition in conditions] == [False, False, True]


def test_vectors_are_exact_through_threads_forks_and_a_kill(work):
    work.write("decide.c", DECIDE)
    work.write(
        "main.c",
        """#include <pthread.h>
        #include <signal.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int decide(int, int, int);
        static void *run(void *unused)
        {
            for (int i = 0; i < 800000; i++)
                decide(i & 1, i & 2, i & 4);
            return unused;
        }
        int main(void)
        {
            pthread_t threads[4];
            run(0), fork();
            for (int i = 0; i < 4; i++)
                pthread_create(&threads[i], 0, run, 0);
            for (int i = 0; i < 4; i++)
                pthread_join(threads[i], 0);
            wait(0), raise(SIGKILL);
        }""",
    )
    work.run("edgewise-cc -O2 --coverage -fcoverage-mcdc decide.c main.c; ./a.out || true")
    counts = {vector["values"]: vector["count"] / 900000 for vector in line_with_conditions(work)["vectors"]}
    assert counts == {"T-T": 2, "T-F": 2, "FTT": 1, "FTF": 1, "FF-": 2}


def pairs(work, count):
    """A decision of pairs `(a || b) && ...`. Each argument names the conditions that are false in one call."""
    decision = " && ".join(f"(!off[{2 * i}] || !off[{2 * i + 1}])" for i in range(count))
    work.write("decide.c", f"int decide(const char *off)\n{{\n    return {decision};\n}}\n")
    work.write(
        "main.c",
        """#include <stdlib.h>
        int decide(const char *);
        int main(int argc, char **argv)
        {
            static char off[2000];
            while (--argc)
                off[atoi(argv[argc])] = 1;
            decide(off);
        }""",
    )
    work.run("edgewise-cc -O1 --coverage -fcoverage-mcdc decide.c main.c")


@pytest.mark.parametrize("count", [8, 40])
def test_a_decision_with_too_many_vectors_is_still_judged(work, count):
    pairs(work, count)
    work.run("./a.out; ./a.out 6 7")
    assert [k for k, is_shown in enumerate(shown(work)) if is_shown] == [6]
    for vector in line_with_conditions(work)["conditions"][9]["needs"]:
        work.run("./a.out " + " ".join(str(k) for k, value in enumerate(vector["values"]) if value == "F"))
    assert shown(work)[9]
    work.run(f"for i in $(seq 0 2 {2 * count - 1}); do ./a.out $i; ./a.out $i $((i + 1)); done")
    work.run("edgewise report --fail-under-conditions 100")


def test_a_decision_beyond_the_limit_does_not_pass_the_gate(work):
    pairs(work, 513)
    work.run("./a.out; ./a.out 0 1")
    assert "0 of 1026 conditions" in work.run("edgewise report --fail-under-conditions 1", status=3).stderr


def test_conditions_need_a_coverage_build(work):
    work.write("decide.c", DECIDE)
    assert "--coverage" in work.fails("edgewise-cc -fcoverage-mcdc -c decide.c")
