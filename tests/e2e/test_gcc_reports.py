"""In a report on g++'s files, the branches are the source's: all of them, and none that g++ made up.

tests/golden/gcc/generated.gcno and .gcda are from g++ 14 with --coverage -fcondition-coverage."""

import json
import re
import shutil

import pytest
from conftest import TESTS

GOLDEN = TESTS / "golden" / "gcc"
SOURCE = (GOLDEN / "generated.cpp").read_text()
NOTES = {number: text.partition(" // ")[2] for number, text in enumerate(SOURCE.splitlines(), 1)}
WRITTEN = {number: int(note[0]) for number, note in NOTES.items() if note[:1].isdigit()}


def build(work, compiler):
    for name in "generated.cpp", "generated.h", "far.h":
        shutil.copy(GOLDEN / name, work.path)
    if compiler:
        work.run(f"{compiler} -w --coverage generated.cpp -o generated; ./generated")
    else:
        work.run(f"cp {GOLDEN}/generated.gc?? .")


def lines_of(work, name="generated.cpp"):
    files = json.loads(work.out("edgewise report -f json --root ."))["files"]
    (file,) = [file for file in files if file["path"].endswith(f"/{name}")]
    return {line["line"]: line for line in file["lines"]}


def outcomes(lines):
    return {number: len(line["branches"]) for number, line in lines.items() if line.get("branches")}


def number_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


@pytest.mark.parametrize("compiler", ["g++-11", "g++", None], ids=["11", "12", "14"])
def test_only_what_the_source_says_can_be_missed(work, compiler):
    build(work, compiler)
    lines = lines_of(work)
    assert outcomes(lines) == WRITTEN
    assert {n for n, line in lines.items() if line["count"] == 0} == {n for n in NOTES if "missed" in NOTES[n]}
    if not compiler:
        assert {number for number, line in lines.items() if line.get("conditions")} == set(WRITTEN)


def test_the_outcomes_that_stay_are_the_written_ones(work):
    """Those of g++'s own tests on these lines are [1, 1] or [0, 1]."""
    work.write(
        "a.cpp",
        """struct A { ~A(); }; A::~A() {}
        int id(int n) { return n; }
        void f(int n, A *a) {
            static int m = n < 0 ? id(1) : id(2);
            if (n < 3) delete a;
        }
        int main() { for (int n = 0; n < 8; n++) f(n, new A); }""",
    )
    work.run("g++ --coverage a.cpp; ./a.out")
    branches = work.lcov()["a.cpp"]["branches"]
    assert (branches[4], branches[5]) == ([0, 1], [3, 5])


def test_optimized_code_keeps_its_decisions(work):
    """Inlining puts the test on the callee's line, and the null test is folded into the `if`."""
    work.write(
        "a.cpp",
        """struct A { ~A(); int n; }; int level; void note();
        static inline int size(A *a);
        void f(A *a) {
            if (size(a) > 3)
                note();
        }
        void g(A *a) {
            if (a) delete a;
        }
        static inline int size(A *a) { return a->n + level; }""",
    )
    work.run("g++ -O2 --coverage -c a.cpp")
    found = outcomes(lines_of(work, "a.cpp"))
    assert (found.pop(8), sum(found.values())) == (2, 2)


@pytest.mark.parametrize("edit", ["sed -i 1d", "rm", "sed -i '$a #line 7'"])
def test_a_source_that_may_not_fit_the_notes_takes_nothing_away(work, edit):
    build(work, None)
    work.run(f"{edit} generated.cpp")
    found = outcomes(lines_of(work))
    assert found[number_of("static const Text name")] == 4
    assert found[number_of("return a < b")] == 4


def test_edgewise_gcov_still_shows_every_branch(work):
    build(work, None)
    assert re.search(r"Text name = .*\nbranch  0", work.out("edgewise-gcov -bt generated.gcda"))


COROUTINE = """#include <coroutine>
struct Task {
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int) { return {}; }
        static Task get_return_object_on_allocation_failure();
        static void *operator new(std::size_t size) noexcept { return __builtin_malloc(size); }
        static void operator delete(void *frame) { __builtin_free(frame); }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};
Task count(int n)
{
    co_yield n;
    co_await std::suspend_always{};
}
Task Task::promise_type::get_return_object_on_allocation_failure() { return {}; }
int main() { count(1).handle.destroy(); }
"""


@pytest.mark.parametrize("compiler", ["g++-11", "g++"])
def test_a_coroutines_machinery_has_no_branches(work, compiler):
    work.write("a.cpp", COROUTINE)
    work.run(f"{compiler} -std=c++20 --coverage a.cpp -o a; ./a")
    assert "branch" in work.out("edgewise-gcov -bt a.gcda")
    assert outcomes(lines_of(work, "a.cpp")) == {}
