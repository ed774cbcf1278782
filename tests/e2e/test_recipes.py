"""The recipes of docs/recipes.md, with an installation that has been moved."""

import os
import re

import pytest
from conftest import BIN, Workspace, needs_llvm

pytestmark = needs_llvm
LIBRARY = """int sign(int n)
{
    if (n < 0)
        return -1; /* negative */
    return n > 0; /* other */
}
"""
MAIN = """#include <stdlib.h>
int sign(int);
int main(int argc, char **argv)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += sign(argc > 1 ? atoi(argv[1]) : i);
    return sum == 0;
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    place = Workspace(tmp_path_factory.mktemp("installed"))
    place.run(f"make -s -C {BIN.parent} install prefix=$PWD/first; mv first moved")
    return place / "moved"


@pytest.fixture
def project(work, prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH'].replace(str(BIN), '/none')}")
    work.write("sign.c", LIBRARY)
    work.write("main.c", MAIN)
    return work


def assert_counted(project, options=""):
    assert sorted(project.lcov(options)) == ["main.c", "sign.c"]
    assert [project.count("sign.c", marker, options) for marker in ("negative", "other")] == [0, 1000]
    assert project.run(f"edgewise report {options}").stderr == ""


def assert_optimized(project, program, profile):
    assert project.out(f"edgewise show --match={program} {profile}").startswith("profile weight: 100.00% exact")


@pytest.mark.parametrize("linking", ["--disable-static", "--disable-shared"])
def test_autotools_with_libtool(project, linking):
    project.write(
        "configure.ac",
        """AC_INIT([p], [1]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC LT_INIT
        AC_CHECK_SIZEOF([long]) AC_CONFIG_FILES([Makefile]) AC_OUTPUT""".replace(
            ") ", ")\n"
        ).replace(
            "CC ", "CC\n"
        ),
    )
    project.write(
        "Makefile.am",
        "lib_LTLIBRARIES = libsign.la\nlibsign_la_SOURCES = sign.c\n"
        "bin_PROGRAMS = app\napp_SOURCES = main.c\napp_LDADD = libsign.la\nTESTS = app\n",
    )
    project.run(f"autoreconf -i; ./configure {linking} CC=edgewise-cc CFLAGS='-O2 -Werror --coverage'; make -j4 check")
    assert_counted(project)
    assert "conftest" not in project.out("edgewise show --json -f '*' .")
    done = project.run(f"edgewise pgo --build './configure {linking} && make clean && make' --train 'make check'")
    assert "100.00% exact" in done.stdout and "trying without" not in done.stderr


def test_a_projects_own_conftest_is_counted(project):
    project.run("mv sign.c conftest.c; edgewise-cc --coverage main.c conftest.c; ./a.out")
    assert project.count("conftest.c", "other") == 1000


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake(project, generator):
    project.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
        project(p C)
        find_package(Edgewise REQUIRED)
        add_executable(app main.c sign.c)
        target_precompile_headers(app PRIVATE <stdlib.h>)
        enable_testing()
        add_test(NAME app COMMAND app)
        if(COVERAGE)
          target_link_libraries(app PRIVATE Edgewise::coverage)
          edgewise_coverage_target(coverage COMMAND ctest DEPENDS app REPORT --format html -o report)
        endif()
        edgewise_pgo_target(pgo TRAIN "./app 5" MEASURE ./app)""",
    )
    project.run(
        f"CC=edgewise-cc cmake -B build -G '{generator}' -DCOVERAGE=ON; for i in 1 2; do cmake --build build -t coverage; done"
    )
    assert (project / "build/report/index.html").exists()
    assert_counted(project)
    assert "times as fast" in project.out("cmake --build build -t pgo")
    assert_optimized(project, "build/pgo-build/app", "build/pgo-build/edgewise-pgo/profile.ewprof")


def test_pgo_archives_bitcode_with_its_own_llvm(project):
    project.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
        project(p C)
        add_library(sign STATIC sign.c)
        add_executable(app main.c)
        target_link_libraries(app sign)""",
    )
    done = project.run(
        """mkdir older; ln -s /bin/false older/llvm-ar
        PATH=$PWD/older:$PATH edgewise pgo --build 'rm -rf build; cmake -B build -G Ninja && ninja -C build' --train build/app"""
    )
    assert "trying without" not in done.stderr


def test_meson(project):
    project.write(
        "meson.build", "project('p', 'c')\ntest('t', executable('app', 'main.c', link_with: library('sign', 'sign.c')))"
    )
    project.run("CC=edgewise-cc meson setup build -Db_coverage=true --werror; meson test -C build")
    assert_counted(project, "build")
    assert re.search(
        r"sign.c +6 +5 ",
        project.out("edgewise export build; ninja -C build coverage-text; cat build/meson-logs/coverage.txt"),
    )
    project.run(
        """CC=edgewise-cc meson setup fast --buildtype=release -Db_pgo=generate --werror; meson test -C fast
        meson configure fast -Db_pgo=use; ninja -C fast"""
    )
    assert_optimized(project, "fast", "fast/edgewise-profiles")


@pytest.mark.parametrize(
    "generate, run, raw",
    [
        ("-fprofile-instr-generate", "LLVM_PROFILE_FILE=code-%p.profclangr", "*.profclangr"),
        ("-fprofile-instr-generate", "", "default.profraw"),
        ("-fprofile-instr-generate=out/%4m.profraw", "", "out"),
        ("-fprofile-generate", "LLVM_PROFILE_FILE=$PWD/out/a%c-%h.profraw", "out/*.profraw"),
    ],
)
def test_a_script_written_for_clang(project, generate, run, raw):
    train = f"for i in 1 2 3 4; do {run} ./a.out & done; wait"
    project.run(
        f"edgewise-clang -O2 {generate} main.c sign.c; {train}; find . -name '*.prof*' -exec rm -f {{}} +; {train}"
    )
    project.run(
        f"edgewise merge -output=default.profdata {raw}; edgewise-clang -O2 -Werror -fprofile-instr-use main.c sign.c"
    )
    assert project.entries("sign", "default.profdata") == 4000
    assert_optimized(project, "a.out", "default.profdata")


@pytest.mark.parametrize("mcdc", ["", "-fcoverage-mcdc"])
def test_a_script_written_for_llvm_cov(project, mcdc):
    project.run(
        f"""edgewise-clang -fprofile-instr-generate -fcoverage-mapping {mcdc} main.c sign.c -o app
        for i in 1 2; do LLVM_PROFILE_FILE=app-%p.profraw ./app; done
        edgewise merge -sparse *.profraw -o app.profdata"""
    )
    assert project.lcov("app.profdata")["sign.c"]["functions"] == {"sign": 2000}


@pytest.mark.parametrize("setting", ["LLVM_PROFILE_FILE=%p.profraw", "EDGEWISE_PROFILE_DIR=0.profraw"])
def test_a_library_loaded_in_a_scratch_directory_counts_with_its_program(project, setting):
    project.write(
        "loader.c",
        """#include <dlfcn.h>
        #include <unistd.h>
        int main(void) { return chdir("scratch") || ((int (*)(int))dlsym(dlopen("../sign.so", RTLD_NOW), "sign"))(0); }""",
    )
    # Another program has left a profile in the scratch directory.
    project.run(
        f"""cc="edgewise-cc -fprofile-instr-generate"; $cc -shared -fPIC sign.c -o sign.so; $cc loader.c; $cc main.c sign.c -o other
        export {setting}; mkdir scratch; (cd scratch; ../other); env -u PWD ./a.out; rm -r scratch"""
    )
    assert project.entries("sign", "*.profraw") == 1


def test_ccache(project, prefix, monkeypatch):
    monkeypatch.setenv("CCACHE_DIR", str(project / "cache"))
    monkeypatch.setenv("CCACHE_COMPILERCHECK", "%compiler% --edgewise-identity")
    monkeypatch.setenv("CCACHE_COMMENTS", "1")

    def hits(checkout, flag, compiler="edgewise-cc"):
        project.run(
            f"ccache -z; cd {checkout}; for f in main sign; do ccache {compiler} -O2 {flag} -c $f.c; done; {compiler} {flag} *.o; ./a.out"
        )
        return sum(
            map(int, re.findall(r"(?:direct|preprocessed)_cache_hit\t(\d+)", project.out("ccache --print-stats")))
        )

    project.run("for d in cold warm; do mkdir $d; cp *.c $d; done")
    assert [hits(checkout, "-fedgewise-coverage") for checkout in ("cold", "warm")] == [0, 2]
    assert project.out("cd cold; edgewise report -f lcov").replace("/cold/", "/warm/") == project.out(
        "cd warm; edgewise report -f lcov"
    )
    project.run("sed -i s/negative/below/ warm/sign.c")
    assert hits("warm", "-fedgewise-coverage") == 1

    project.run(f"cp -r {prefix} newer; echo >>newer/lib/edgewise/plugin.so")
    assert hits("cold", "-fedgewise-coverage", project / "newer/bin/edgewise-cc") == 0
    for weight, expected in (1, 0), (1, 2), (2, 0):
        project.run(f"edgewise merge --weighted-input {weight},cold/edgewise-profiles -o cold/profile")
        assert hits("cold", "-fprofile-use=profile") == expected


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_linkers_and_their_usual_options(project, linker):
    project.write("exports", "{ global: sign; local: *; };")
    build = f"""cc="edgewise-cc $flag -O2 -Werror -g -gsplit-dwarf -ffunction-sections -fdata-sections -fPIC"
        link="-fuse-ld={linker} -Wl,--gc-sections,-z,defs"
        $cc -c main.c sign.c; $cc $link -shared sign.o -Wl,--version-script=exports -o libsign.so
        $cc $link main.o ./libsign.so; strip a.out libsign.so; ./a.out"""
    project.run(f"flag=--coverage; {build}; rm *.o")
    assert_counted(project)
    project.run(f"flag=-fprofile-generate=raw; {build}; flag=-fprofile-use=raw; {build}; rm *.o")
    assert "before it is stripped" in project.fails("edgewise show --match=. raw")
    project.run(f"flag=-fprofile-use=raw; strip() {{ :; }}; {build}; rm *.o")
    assert_optimized(project, ".", "raw")


@pytest.mark.skipif(not (BIN.parent / "lib/edgewise/runtime-aarch64.o").exists(), reason="no AArch64 runtime")
def test_aarch64_under_qemu(project):
    project.copy("machine.c")
    cc = "edgewise-cc --target=aarch64-linux-gnu -fuse-ld=lld -O2 -Werror"
    project.run(
        f"{cc} --coverage -shared -fPIC sign.c -o libsign.so; {cc} --coverage main.c ./libsign.so; qemu-aarch64 ./a.out"
    )
    assert_counted(project)
    expected = project.out("edgewise-cc -O2 -fprofile-generate=native machine.c; ./a.out")
    assert project.out(f"{cc} -fprofile-generate=raw machine.c; qemu-aarch64 ./a.out") == expected
    assert project.out("edgewise overlap native raw").startswith("overlap 100.00%")
    assert "by_switch" in project.out("edgewise show -f main raw")
    assert project.run(f"{cc} -fprofile-use=raw machine.c").stderr == ""
    assert project.out("qemu-aarch64 ./a.out") == expected
    assert "no runtime for riscv64" in project.fails("edgewise-cc --target=riscv64-linux-gnu --coverage main.c")


def test_shards_and_a_gate_on_changed_lines(project):
    project.run(
        """git init -q .; git add main.c; git -c user.name=n -c user.email=e commit -qm first; git add sign.c
        edgewise-cc --coverage main.c sign.c
        for shard in 5 -5; do EDGEWISE_PROFILE_DIR=c$shard ./a.out $shard; edgewise merge c$shard -o shard$shard.ewprof; done
        rm -r c5 c-5 a.out; edgewise merge shard*.ewprof -o all.ewprof"""
    )
    gate = "git diff HEAD | edgewise report {} --diff - --fail-under-diff 90"
    project.run(gate.format("all.ewprof"))
    project.run(gate.format("shard5.ewprof"), status=3)


def test_every_command_has_an_example_a_manual_page_and_completion(project, prefix):
    commands = re.findall(r"(?m)^  ([a-z]+) ", project.out("edgewise --help"))
    assert len(commands) == 11
    for command in commands:
        assert re.search(f"Example: .*edgewise {command}", project.out(f"edgewise {command} --help").replace("\n", " "))
        assert f"edgewise {command}" in project.out(f"man -l {prefix}/share/man/man1/edgewise-{command}.1")
    complete = f". {prefix}/share/bash-completion/completions/edgewise; COMP_WORDS=({{}}); COMP_CWORD={{}}; _edgewise edgewise; echo ${{{{COMPREPLY[*]}}}}"
    assert project.out(complete.format("edgewise ex", 1)) == "export explain\n"
    assert project.out(complete.format("edgewise merge --sk", 2)) == "--skip-damaged\n"


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("edgewise reprot", "report"),
        ("edgewise report --fromat=html", "--format"),
        ("edgewise report --format htlm", "html"),
        ("edgewise merge --skip-damged -o x y", "--skip-damaged"),
        ("edgewise merge --failure-mode=anu -o x y", "any"),
        ("edgewise merge --sparse=flase -o x y", "false"),
        ("edgewise export --format gcvo", "gcov"),
        ("edgewise pgo --biuld make", "--build"),
        ("edgewise-gcov --brnach-counts main.c", "--branch-counts"),
        ("edgewise-cc -fedgewise-sampeling main.c", "-fedgewise-sampling"),
        ("edgewise-cc -fno-edgewise-rotaton main.c", "rotation"),
    ],
)
def test_a_slip_gets_a_suggestion(project, typed, meant):
    done = project.run(typed, status=None)
    assert done.returncode != 0 and f"did you mean '{meant}'?" in done.stderr


def test_colour_follows_the_terminal_and_no_color(project):
    outputs = [
        project.out(f"{before} 'edgewise show absent' 2>&1 || true")
        for before in ("script -qO/dev/null -c", "NO_COLOR=1 script -qO/dev/null -c", "sh -c")
    ]
    assert ["\033[" in output for output in outputs] == [True, False, False]
