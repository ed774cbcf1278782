"""Recording counts under the names of tests, and asking about them."""

import itertools
import os
import subprocess

import pytest
from conftest import BIN, TESTS, needs_llvm

pytestmark = needs_llvm
NAME_TESTS = TESTS.parent / "share" / "EdgewiseNameTests.cmake"


@pytest.fixture
def named(work):
    work.copy("named.c")
    work.run("edgewise-cc --coverage named.c -o p")
    return work


def names(work, words=""):
    return work.out(f"edgewise tests {words}").splitlines()


def counts(work, pattern=None, path=""):
    """Of the three functions, for some tests or in the ordinary report."""
    functions = work.lcov(f"--test '{pattern}' {path}" if pattern else path)["named.c"]["functions"]
    return [functions[name] for name in ("first", "second", "third")]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_counts_are_exact_through_threads_children_and_deaths(work, level):
    work.copy("named.c")
    script = """./p 3
        EDGEWISE_TEST=threads ./p threads & EDGEWISE_TEST=children ./p children 3 &
        EDGEWISE_TEST=script sh -c './p 1; ./p 2 "!./p 2"' &
        EDGEWISE_TEST=crash ./p 1 3 abort || true; EDGEWISE_TEST=kill ./p 2 kill || true; wait; ./p 3"""
    work.run(f"edgewise-cc {level} --coverage named.c -o p; {script}")
    expected = {"children": [0, 50, 1], "crash": [1, 0, 1], "kill": [0, 1, 0], "script": [1, 2, 0]}
    expected["threads"] = [400000, 0, 0]
    assert {name: counts(work, name) for name in names(work)} == expected
    work.run("EDGEWISE_TEST=later ./p; edgewise merge . -o all.ewprof")  # it takes over the slabs of the dead
    assert {name: counts(work, name, "all.ewprof") for name in expected} == expected
    report = work.lcov()
    work.run("edgewise reset; rm all.ewprof; " + script.replace("EDGEWISE_TEST", "OTHER") + "; ./p")
    assert work.lcov() == report
    assert "found no records of tests" in work.fails("edgewise tests")


def test_a_place_is_a_line_a_range_a_function_or_a_file(named):
    named.run("for n in 1 2 3; do EDGEWISE_TEST=t$n ./p $n; done; EDGEWISE_TEST=both ./p 1 2")
    line = named.out("grep -n 'in second' named.c | cut -d: -f1").strip()
    assert names(named, f"named.c:{line}") == names(named, "second") == ["both", "t2"]
    assert names(named, "named.c:'th*d'") == ["t3"]
    assert names(named, f"named.c:1-{line}") == names(named, "first second edgewise-profiles") == ["both", "t1", "t2"]
    assert names(named, "named.c") == names(named) == ["both", "t1", "t2", "t3"]
    assert names(named, "run_threads") == []
    assert names(named, "--minimal") == ["both", "t3"]
    assert named.lcov("--test both --test t3")["named.c"]["lines"].keys() == named.lcov()["named.c"]["lines"].keys()
    assert "has no code" in named.fails("edgewise tests named.c:1")
    assert "no code from such a file or function" in named.fails("edgewise tests fourth")
    assert "no test matches 'x*'" in named.fails("edgewise report --test 'x*'")
    assert "has been edited" in named.fails(f"sed -i 1d named.c; edgewise tests named.c:{line}")


def test_a_later_run_replaces_the_record_and_takes_no_room(named):
    named.run("EDGEWISE_TEST=a ./p 1; EDGEWISE_TEST=b ./p 1; EDGEWISE_TEST=a ./p 2; true")
    assert (counts(named, "a"), names(named, "first"), counts(named)) == ([0, 1, 0], ["b"], [2, 1, 0])
    (log,) = named.path.rglob("*.ewtests")
    size = log.stat().st_size
    named.run("for i in $(seq 30); do EDGEWISE_TEST=a ./p 3; done; true")
    assert names(named, "third") == ["a"] and log.stat().st_size <= size
    assert (counts(named, "a"), counts(named, "b")) == ([0, 0, 1], [1, 0, 0])


def test_tests_in_one_process_share_what_runs_outside_them(named):
    named.run("EDGEWISE_TEST=whole ./p 3 =a 1 threads =b '!./p 2' children = 3 =c 1 kill || true")
    expected = {"a": [400001, 0, 2], "b": [0, 51, 2], "c": [1, 0, 2], "whole": [400002, 51, 2]}
    assert {name: counts(named, name) for name in names(named)} == expected
    named.run("./p 2 =a 3; true")
    assert (counts(named, "a"), counts(named, "b")) == ([0, 1, 1], expected["b"])
    named.run("edgewise reset; ./p switch")
    assert counts(named, "busy*") == counts(named) == [100000, 0, 0]


def test_libraries_follow_the_name(named):
    named.write("library.c", "void in_library(void)\n{\n}\n")
    named.run("edgewise-cc --coverage -fPIC -shared library.c -o l.so; ./p =a 1 =b @./l.so =c =d @./l.so")
    assert names(named, "in_library") == ["b", "d"]


def test_equal_names_in_two_programs_do_not_replace_each_other(named):
    named.run("cp p q; ./p =same 1; ./q =same 2; true")
    assert counts(named, "same") == [1, 1, 0]


def test_a_daemon_does_not_replace_the_test_that_started_it(named):
    named.write("daemon", "while [ ! -e go ]; do sleep 0.01; done; exec ./p 2 '!touch done'")
    script = "./p 1; (sh daemon &); touch go; while [ ! -e done ]; do sleep 0.01; done"
    named.run(f"EDGEWISE_TEST=t setsid -w sh -c '{script}'; true")
    assert counts(named, "t") == [1, 1, 0]


def test_names_are_any_text(named):
    odd = [b"../../x", b"a b\t'\"", b"\xe9\xff", b"*", b"long" * 20000, b'"quoted"', b"two\nlines\\"]
    for name in odd:
        subprocess.run(["./p", "1"], cwd=named.path, env={**os.environb, b"EDGEWISE_TEST": name}, check=True)
    listed = subprocess.check_output(["edgewise", "tests", "-f", "null", "first"], cwd=named.path)
    assert listed.split(b"\0")[:-1] == sorted(odd)
    assert {path.parent.name for path in named.path.rglob("*.ew*")} == {"edgewise-profiles"}
    named.run("edgewise tests > all; edgewise tests --among all first | cmp - all")
    assert named.out("wc -l < all") == f"{len(odd)}\n"


def test_shards_merge_in_any_order(named):
    for shard, script in {"x": "T=a ./p 1; T=b ./p 2 kill", "y": "./p 3 =c 1 =d 2", "z": "T=a ./p 3"}.items():
        named.run(f"export EDGEWISE_PROFILE_DIR={shard}; " + script.replace("T=", "EDGEWISE_TEST=") + " || true")
    for n, (one, two, three) in enumerate(itertools.permutations("xyz")):
        named.run(f"edgewise merge {one} {two} -o part; edgewise merge {three} part -o {n}; cmp 0 {n}")
    named.run("rm -r x y z p")
    expected = {"a": [0, 0, 1], "b": [0, 1, 0], "c": [1, 0, 1], "d": [0, 1, 1]}
    assert {name: counts(named, name, "0") for name in names(named, "0")} == expected
    assert "left out" in named.run("edgewise merge --text 0 -o text").stderr


def test_records_outlast_a_rebuild(named):
    named.run(
        """EDGEWISE_TEST=old ./p 1; EDGEWISE_TEST=again ./p 1; edgewise-cc -O1 --coverage named.c -o p
        EDGEWISE_TEST=again ./p 2; edgewise-cc -O1 --coverage named.c -o p"""
    )
    assert len(list(named.path.rglob("*.ewarchive"))) == len(list(named.path.rglob("*.ewtests"))) == 1
    assert (names(named, "first"), names(named, "second")) == (["old"], ["again"])


@pytest.mark.parametrize("file", ["edgewise-profiles/*.ewtests", "all.ewprof"])
def test_damaged_records_are_refused(named, file):
    named.run("EDGEWISE_TEST=a ./p 1; edgewise merge . -o all.ewprof")
    (path,) = named.path.glob(file)
    sound = path.read_bytes()
    for damaged in sound[:-1], sound[:-3] + bytes([sound[-3] ^ 1]) + sound[-2:]:
        path.write_bytes(damaged)
        assert f"{path.name}: damaged" in named.fails(f"edgewise tests first {file}")


def test_what_a_killed_writer_left_in_the_log_is_overwritten(named):
    named.run("EDGEWISE_TEST=a ./p 1; echo torn >> edgewise-profiles/*.ewtests")
    assert names(named) == ["a"]
    named.run("EDGEWISE_TEST=b ./p 2")
    assert (names(named, "first"), names(named, "second")) == (["a"], ["b"])


def test_golden_records_open(work):
    golden = TESTS / "golden" / "3"
    for records in golden / "tests", golden / "tests.ewprof":
        assert names(work, f"{records}") == ["inner", "killed", "outer"]
        assert names(work, f"named.c:second {records}") == ["inner", "outer"]
        assert names(work, f"third {records}") == ["killed"]


# ---- Real runners: record, edit, and see which tests the runner then runs


def edit_second(work):
    work.run("sed -i 's/sink = 2;/sink = 4;/' named.c")


def commit(work):
    work.run("git init -q; git add .; git -c user.name=n -c user.email=e commit -qm sources")


def test_ctest(work):
    work.copy("named.c")
    work.write(
        "CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(p C)\nenable_testing()\nadd_subdirectory(t)"
    )
    tests = {"one (x)": "1", "one": "2", "it's; a+b": "3", "new": "1"}
    lines = [f'add_test(NAME "{name}" COMMAND p "" "a;b" {word})\n' for name, word in tests.items()]
    lines.append("set_tests_properties(one PROPERTIES ENVIRONMENT A=b)")
    work.write("t/CMakeLists.txt", "add_executable(p ../named.c)\n" + "".join(lines))
    commit(work)
    work.run(
        f"""CC=edgewise-cc CFLAGS=--coverage cmake -GNinja -B build -DCMAKE_PROJECT_INCLUDE={NAME_TESTS}
        ninja -C build; ctest --test-dir build -j3 -E new"""
    )
    assert names(work) == ["it's; a+b", "one", "one (x)"]
    chosen = "edgewise tests --diff HEAD -f ctest | xargs ctest --test-dir build -N | sed -n 's/.*#[0-9]: //p'"
    assert work.out(chosen) == "new\n"
    edit_second(work)
    assert work.out(chosen) == "one\nnew\n"
    work.run("echo >> CMakeLists.txt")
    assert work.out(chosen).splitlines() == list(tests)


def test_the_cmake_package_names_discovered_tests(work):
    work.copy("named.c")
    work.write("later.cmake", "add_test(discovered ./p 2)")
    work.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.22)
        project(p NONE)
        find_package(Edgewise REQUIRED)
        edgewise_name_tests()
        enable_testing()
        set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES later.cmake)""",
    )
    work.run(f"edgewise-cc --coverage named.c -o p; cmake . -DEdgewise_DIR={NAME_TESTS.parent}; ctest")
    assert names(work, "second") == ["discovered"]


def test_ctest_takes_the_longest_expression(named):
    all_names = [f"suite.case_{n}" for n in range(3000)]
    named.write("b/CTestTestfile.cmake", "".join(f"add_test({name} true)\n" for name in all_names))
    named.run("./p " + " ".join(f"={name}" for name in all_names))
    done = named.run("edgewise tests first -f ctest | xargs ctest --test-dir b -N | tail -1")
    left = int(done.stdout.split()[-1])
    assert 0 < left < 2500 and f"{left} more tests will run" in done.stderr


def test_meson(work):
    work.copy("named.c")
    work.write(
        "meson.build",
        """project('p', 'c')
        p = executable('p', 'named.c')
        test('one', p, args: '1')
        test('b\\'s c', p, args: ['1', '2'])
        test('by variable', p, args: '1', env: ['A=b'])
        test('new', p, args: '3')""",
    )
    commit(work)
    wrapped = 'meson test -C build --wrapper "edgewise tests --meson-wrapper $PWD/build --"'
    work.run(f"CC=edgewise-cc meson setup build -Db_coverage=true; {wrapped} one \"b's c\" 'by variable'")
    assert names(work, "first") == ["b's c", "by variable", "one"]
    chosen = "edgewise tests --diff HEAD -f meson build | xargs meson test -C build --no-rebuild --list"
    assert work.out(chosen) == "new\n"
    work.run(f"{wrapped} new")
    assert work.out(chosen.replace(" --list", "")) == "No suitable tests defined.\n"
    edit_second(work)
    assert work.out(chosen) == "b's c\n"


def test_automake(work):
    work.copy("named.c")
    work.write("configure.ac", "AC_INIT(p,1)\nAM_INIT_AUTOMAKE(foreign)\nAC_CONFIG_FILES(Makefile)\nAC_OUTPUT\n")
    work.write("Makefile.am", "TESTS = a.test b.sh\nAM_TESTS_ENVIRONMENT = export EDGEWISE_TEST=$$f;\n")
    work.write("a.test", "#!/bin/sh\n./p 1; ./p 3\n").chmod(0o755)
    work.write("b.sh", "#!/bin/sh\n./p 2; ./p 3\n").chmod(0o755)
    work.run("edgewise-cc --coverage named.c -o p; autoreconf -i; ./configure; make -j2 check")
    assert (names(work, "first"), names(work, "third")) == (["a.test"], ["a.test", "b.sh"])
    assert "# TOTAL: 1" in work.out('make check TESTS="$(edgewise tests second | xargs)"')


HALVES = "int half(int n)\n{\n    if (n % 2)\n        return -1;\n    return n / 2;\n}\n"


def test_googletest(work):
    work.write("half.cpp", HALVES)
    work.write(
        "t.cpp",
        """#include <edgewise_gtest.h>
        int half(int);
        TEST(Half, Odd) { EXPECT_EQ(half(3), -1); }
        TEST(Half, New) { EXPECT_EQ(half(4), 2); }
        struct Even : testing::TestWithParam<int> {};
        TEST_P(Even, Exact) { EXPECT_EQ(2 * half(GetParam()), GetParam()); }
        INSTANTIATE_TEST_SUITE_P(Small, Even, testing::Values(0, 2));""",
    )
    commit(work)
    work.run("edgewise-c++ --coverage half.cpp t.cpp -lgtest -lgtest_main -o t; ./t --gtest_filter=-*New")
    assert names(work, "half.cpp:5") == ["Small/Even.Exact/0", "Small/Even.Exact/1"]
    assert set(work.lcov()) == {"half.cpp", "t.cpp"}
    chosen = "edgewise tests --diff HEAD -f gtest | xargs ./t | awk '/ OK /{print $4}'"
    chosen = f"export EDGEWISE_PROFILE_DIR=$(mktemp -d); {chosen.replace('gtest |', 'gtest . |')}"
    assert work.out(chosen) == "Half.New\n"
    work.run("sed -i s/-1/-2/ half.cpp")
    assert work.out(chosen) == "Half.Odd\nHalf.New\n"


def test_catch2(work):
    work.write("half.cpp", HALVES)
    work.write(
        "t.cpp",
        """#define CATCH_CONFIG_MAIN
        #include <catch2/catch.hpp>
        #include <edgewise_catch2.h>
        int half(int);
        TEST_CASE("odd, numbers") { SECTION("three") { CHECK(half(3) == -1); } }
        TEST_CASE("even") { CHECK(half(4) == 2); }""",
    )
    work.run(
        f"edgewise-c++ -I{BIN.parent}/lib/edgewise/include -c t.cpp; edgewise-c++ --coverage half.cpp t.o -o t; ./t"
    )
    assert (names(work, "half.cpp:4"), names(work, "half.cpp:5")) == (["odd, numbers"], ["even"])


def test_cmocka(work):
    work.write("half.c", HALVES)
    work.write(
        "t.c",
        """int half(int);
        static int three = 3, four = 4;
        static int give_four(void **state) { assert_null(*state); *state = &four; return 0; }
        static int check_four(void **state) { assert_ptr_equal(*state, &four); return 0; }
        static void odd(void **state) { assert_int_equal(half(*(int *)*state), -1); }
        static void even(void **state) { assert_int_equal(half(*(int *)*state), 2); }
        static void shared(void **state) { assert_ptr_equal(*state, &four); }
        static void skipped(void **state) { fail(); }
        int main(void)
        {
            const struct CMUnitTest own[] = {cmocka_unit_test(skipped), cmocka_unit_test_prestate(odd, &three),
                                             cmocka_unit_test_setup_teardown(even, give_four, check_four)};
            const struct CMUnitTest group[] = {cmocka_unit_test(shared)};
            cmocka_set_skip_filter("skipped");
            return cmocka_run_group_tests(own, NULL, NULL) + cmocka_run_group_tests(group, give_four, check_four);
        }""",
    )
    work.run("edgewise-cc -Wall -Werror --coverage -include edgewise_cmocka.h half.c t.c -lcmocka -o t; ./t")
    assert (names(work), names(work, "half.c:4"), names(work, "half.c:5")) == (
        ["even", "odd", "shared"],
        ["odd"],
        ["even"],
    )
    assert set(work.lcov()) == {"half.c", "t.c"}
