"""The first report on a tree as build systems, tests and people leave it."""

import pytest
from conftest import needs_llvm, parse_lcov

MAIN = "int main(int argc, char **argv)\n{\n    if (argc > 1)\n        return 0;\n    return argc - 1;\n}\n"
COMPILERS = ["gcc", pytest.param("edgewise-cc", marks=needs_llvm)]


def runs(work, options=""):
    ((_, file),) = work.lcov(options).items()
    return file["functions"]["main"]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("system", ["cmake", "meson", "autoconf"])
def test_probes_of_the_compiler_are_not_sources(work, compiler, system):
    work.write("a.c", MAIN)
    work.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.16)
        project(a C)
        include(CheckCSourceRuns)
        check_c_source_runs("int main(void) { return 0; }" RUNS)
        add_executable(a a.c)""",
    )
    work.write("meson.build", "project('a', 'c')\nexecutable('a', 'a.c')\n")
    work.write("configure.ac", "AC_INIT([a], [1])\nAC_PROG_CC\nAC_RUN_IFELSE([AC_LANG_PROGRAM()])\n")
    build = {
        "cmake": "cmake -B b -G Ninja; ninja -C b",
        "meson": "meson setup b; ninja -C b",
        "autoconf": "autoconf; mkdir b; (cd b; ../configure; $CC $CFLAGS ../a.c -o a)",
    }[system]
    work.run(f"export CC={compiler} CFLAGS=--coverage; {build}; b/a")
    done = work.run("edgewise report --fail-under 1")
    assert ([row.split()[0] for row in done.stdout.splitlines()], done.stderr) == (["file", "a.c", "total"], "")


def test_a_projects_own_conftest_is_a_source(work):
    work.write("conftest.c", MAIN)
    work.run("touch config.log; gcc --coverage -c conftest.c; gcc --coverage conftest.o; ./a.out")
    assert runs(work) == 1


@needs_llvm
def test_each_run_counts_once_though_its_directory_was_copied(work):
    work.write("a.c", MAIN)
    work.run("edgewise-cc --coverage a.c; ./a.out; ./a.out")
    work.run("cp -r edgewise-profiles copy; cp -al edgewise-profiles linked; ln -s edgewise-profiles link")
    assert runs(work) == runs(work, "copy link linked") == 2
    work.run("rm -r linked; ./a.out more; edgewise merge . -o all.ewprof")
    assert runs(work) == runs(work, "all.ewprof") == work.entries("main", "all.ewprof") == 3
    work.run("EDGEWISE_PROFILE_DIR=copy ./a.out")
    assert runs(work) == 6 and "programs ran in both" in work.run("edgewise report").stderr


@needs_llvm
def test_equal_runs_that_are_not_copies_all_count(work):
    work.write("a.c", MAIN)
    work.run("edgewise-cc --coverage a.c; ./a.out; EDGEWISE_PROFILE_DIR=other ./a.out")
    work.run("cp -r other kept; edgewise reset other; EDGEWISE_PROFILE_DIR=other ./a.out")
    assert runs(work) == 3


def test_a_copy_of_gccs_build_counts_once(work):
    work.write("a.c", MAIN)
    work.run("mkdir b; (cd b; gcc --coverage ../a.c; ./a.out); cp -r b copy; cp -r copy b/inner")
    assert runs(work) == 1
    work.run("b/a.out more")
    assert runs(work) == 2


def test_equal_shards_of_gccs_build_all_count(work):
    work.write("a.c", MAIN)
    work.run("mkdir b; cd b; gcc --coverage ../a.c; for s in 1 2; do ./a.out; cp -r . ../shard$s; rm *.gcda; done")
    assert runs(work) == 2


@pytest.mark.parametrize(
    "flags, environment",
    [
        ("", "GCOV_PREFIX=$PWD/data"),
        ("", "GCOV_PREFIX=$PWD/data/$d GCOV_PREFIX_STRIP=99"),
        ("-fprofile-dir=$PWD/../data", ""),
    ],
)
def test_gcda_files_find_their_notes(work, flags, environment):
    for directory in "one", "two":
        work.write(f"{directory}/a.c", MAIN)
    work.run(
        f"""for d in one two; do (cd $d; gcc --coverage {flags} -c a.c; gcc --coverage a.o); done
        for d in one two two; do {environment} $d/a.out; done"""
    )
    assert not list(work.path.glob("one/*.gcda"))
    assert {name: file["functions"]["main"] for name, file in work.lcov().items()} == {"one/a.c": 1, "two/a.c": 2}
    assert "from another compilation" in work.fails("(cd one; gcc --coverage -O1 -c a.c); edgewise report")


def test_the_gcda_files_of_shards_add_up(work):
    work.write("b/a.c", MAIN)
    work.run("cd b; gcc --coverage a.c; ./a.out; for s in 1 2; do GCOV_PREFIX=../shard$s ./a.out; done")
    assert (runs(work), runs(work, "shard1")) == (3, 1)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    "flag", ["-fdebug-prefix-map={}=/usr/src/p", "-ffile-prefix-map={}=.", "-ffile-prefix-map={}/src=/src"]
)
def test_sources_are_found_through_prefix_maps(work, compiler, flag):
    work.write("src/a.c", MAIN.replace("return 0;", "return 0; // LCOV_EXCL_LINE"))
    work.run(f"mkdir b; cd b; {compiler} -g --coverage {flag.format(work)} {work}/src/a.c; ./a.out")
    done = work.run("cd b; edgewise report -f lcov --fail-under 100")
    assert f"SF:{work}/src/a.c\n" in done.stdout and done.stderr == ""


def test_a_deleted_source_is_not_taken_for_its_namesake(work):
    work.write("lib/a.c", MAIN)
    work.write("a.c", MAIN)
    assert "lib/a.c: source not found" in work.run("gcc --coverage -c $PWD/lib/a.c; rm -r lib; edgewise report").stderr


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_generators_input_is_found_through_line_directives(work, compiler):
    work.write("src/grammar/g.y", MAIN)
    work.write("src/grammar/g.c", '#line 1 "g.y"\n' + MAIN)
    done = work.run(f"mkdir b; cd b; {compiler} --coverage ../src/grammar/g.c; ./a.out; cd ..; edgewise report")
    assert done.stderr == "" and next(iter(work.lcov())).startswith("src/grammar/g.")


AMALGAM = """/* #line 1 "main.c" */
#line 10 "lib/sign.c"
int sign(int x)
{
    if (x < 0)
        return -1;
    return 1;
}
#line 1 "main.c"
int main(void) { return sign(1) - 1; }
"""


@pytest.mark.parametrize(
    "build, options",
    [
        ("gcc --coverage ../far/all.c", "--root ../far"),
        ("gcc --coverage -g -c ../far/all.c; gcc --coverage all.o", ""),
        ("gcc --coverage -c ../far/all.c -o far_all.c.o; gcc --coverage *.o", ".."),
        pytest.param("edgewise-cc --coverage ../far/all.c", "", marks=needs_llvm),
    ],
)
def test_an_amalgamation_is_shown_in_place_of_the_files_that_it_names(work, build, options):
    work.write("far/all.c", AMALGAM)
    done = work.run(f"mkdir b; cd b; {build}; ./a.out; edgewise report -f lcov {options}")
    ((path, file),) = parse_lcov(done.stdout).items()
    assert path == f"{work}/far/all.c" and done.stderr == ""
    assert [file["lines"][number] for number in (3, 5, 6, 7, 10)] == [1, 1, 0, 1, 1] and list(file["branches"]) == [5]


def test_a_line_with_two_places_in_an_amalgamation_is_put_at_neither(work):
    work.write("all.c", AMALGAM + '#line 1 "main.c"\nint other(void) { return 0; }\n')
    assert "main.c: source not found" in work.run("gcc --coverage all.c; ./a.out; edgewise report").stderr
    assert {name: list(file["lines"]) for name, file in work.lcov().items()} == {"all.c": [3, 5, 6, 7], "main.c": [1]}
