import os
import signal
import subprocess
import time

import pytest
from conftest import BIN, TESTS, llvm, needs_llvm

pytestmark = needs_llvm
MAIN = "int helper(void);\nint main(void)\n{\n    return helper() - 7;\n}\n"
HELPER = "int helper(void)\n{\n    return 7;\n}\n"


@pytest.fixture
def project(work):
    work.write("main.c", MAIN)
    work.write("helper.c", HELPER)
    return work


@pytest.fixture(params=["--coverage", "-fprofile-generate", "-fprofile-use=app.ewprof"])
def flag(request, project):
    project.run("edgewise-cc -fprofile-generate=raw main.c helper.c; ./a.out")
    project.run("edgewise merge -o app.ewprof raw; rm -r raw a.out")
    return request.param


@pytest.mark.parametrize("arguments", ["-O2 -g -c main.c -o -", "--version", "-### main.c -c", "-E -dM main.c"])
def test_without_a_profile_flag_it_is_clang(project, arguments):
    ours, theirs = (project.run(f"{cc} {arguments}") for cc in ("edgewise-cc", llvm("clang")))
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr)


@pytest.mark.parametrize(
    "arguments", ["--version", "-v", "-E main.c", "-M main.c", "-fsyntax-only main.c", "-dumpmachine"]
)
def test_commands_that_make_no_code_are_unchanged(project, flag, arguments):
    ours, theirs = project.run(f"edgewise-cc {flag} {arguments}"), project.run(f"{llvm('clang')} {arguments}")
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr)


@pytest.mark.parametrize(
    "steps",
    [
        "$CC main.c helper.c",
        "$CC -c main.c helper.c; $CC main.o helper.o",
        "$CC -S main.c helper.c; $CC main.s helper.s",
        "$CC -S helper.c -o helper.S; $CC -c helper.S; $CC main.c helper.o",
        "$CC -E helper.c -o helper.i; $CC main.c helper.i",
        "cp helper.c helper.txt; $CC main.c -x c helper.txt",
        "$CC -xc -c - -o helper.o <helper.c; $CC main.c helper.o",
        'echo "$FLAG main.c" >a.rsp; echo \'@a.rsp "helper.c"\' >b.rsp; edgewise-cc @b.rsp',
        "$CC -fPIC -shared helper.c -o libh.so; $CC main.c -L. -lh -Wl,-rpath,$PWD",
        "$CC -shared helper.c -o libh.so; $CC main.c ./libh.so",
        "$CC -static main.c helper.c",
        "$CC -static-pie main.c helper.c",
        "$CC -r main.c helper.c -o both.o; $CC both.o",
        "$CC -c main.c helper.c; ar rc all.a main.o helper.o; $CC -L. -l:all.a",
        "$CC -c -emit-llvm helper.c; $CC main.c helper.bc",
        "echo 'int only_data = 1;' >data.c; : >empty.c; $CC main.c helper.c data.c empty.c",
        "$CC -save-temps main.c helper.c",
        "echo 'int helper(void);' >h.h; $CC h.h -o h.pch; $CC -include-pch h.pch main.c helper.c",
        "$CC -o a.out -- main.c helper.c",
        "$CC -c main.c -o -c; $CC ./-c helper.c",
    ],
)
def test_every_way_to_a_program(project, flag, steps):
    (project / "tmp").mkdir()
    env = {**os.environ, "FLAG": flag, "CC": f"edgewise-cc -O1 -Wall -Werror {flag}", "TMPDIR": str(project / "tmp")}
    assert project.run(f"{steps}; ./a.out", env=env).stderr == ""
    assert list((project / "tmp").iterdir()) == []
    if "use" not in flag:
        assert project.entries("helper", "edgewise-profiles") == 1


def test_dependency_files_are_clangs(project, flag):
    project.run(f"edgewise-cc {flag} -MD -MF ours.d -c main.c; {llvm('clang')} -MD -c main.c")
    assert (project / "ours.d").read_text() == (project / "main.d").read_text()


def test_a_response_file_may_exceed_the_kernels_limit(project):
    padding = "".join(f"-Wl,--defsym,s{i}=0 -DUNUSED_{'x' * 400}_{i}\n" for i in range(6000))
    project.write("long.rsp", "--coverage main.o helper.o " + padding)
    project.run("edgewise-cc --coverage -c main.c helper.c; edgewise-cc -w @long.rsp; ./a.out")
    assert project.entries("helper", "edgewise-profiles") == 1


def test_diagnostics_appear_once_with_clangs_status(project, flag):
    project.write("warn.c", 'int f(void) { int unused; __asm__(".warning \\"late\\""); return 0; }')
    project.write("bad.c", "int f(void) { return }")
    for arguments, status in ("-O2 -Wall -c warn.c", 0), ("-c bad.c", 1):
        ours = project.run(f"edgewise-cc {flag} {arguments}", status).stderr
        assert ours == project.run(f"{llvm('clang')} {arguments}", status).stderr != ""


def test_a_signal_passes_through(project):
    os.mkfifo(project / "slow.c")
    process = subprocess.Popen(["edgewise-cc", "--coverage", "-c", "slow.c"], cwd=project.path)
    time.sleep(0.2)
    process.terminate()
    assert process.wait(10) == -signal.SIGTERM


def test_verbose_shows_the_commands(project):
    shown = project.run("edgewise-cc -v --coverage main.c helper.c").stderr
    assert "plugin.so" in shown and "-edgewise=mode=cover" in shown and "crt1.o" in shown


def test_debug_sections_appear_only_when_asked_for(project):
    for flags, wanted in ("", False), ("-g0", False), ("-g", True), ("-Rpass=inline", False):
        project.run(f"edgewise-cc --coverage -O1 {flags} -c helper.c")
        assert (".debug_" in project.out("readelf -SW helper.o")) == wanted
        assert project.lcov()["helper.c"]["lines"] == {1: 0, 2: 0, 3: 0, 4: 0}


def test_a_program_is_not_told_that_it_has_clangs_runtime(work):
    work.write("a.c", "#ifdef __LLVM_INSTR_PROFILE_GENERATE\n#error defined\n#endif\nint main(void) {}\n")
    work.run("edgewise-cc --coverage a.c; ./a.out")
    assert work.entries("main") == 1


def test_objects_hold_no_build_path(work, flag):
    for directory in "one", "other/two":
        work.write(f"{directory}/helper.c", HELPER)
        work.run(f"cp app.ewprof {directory}; cd {directory}; edgewise-cc -O2 {flag} -c helper.c")
    assert (work / "one/helper.o").read_bytes() == (work / "other/two/helper.o").read_bytes()


@pytest.mark.parametrize(
    "compiled, linked, variable, expected",
    [
        ("-fprofile-generate", "-fprofile-generate", "", "link/edgewise-profiles"),
        ("-fprofile-generate=a", "-fprofile-generate", "", "link/a"),
        ("-fprofile-generate=a", "-fprofile-generate='b c/d'", "", "link/b c/d"),
        ("-fprofile-generate=a", "-fprofile-generate=b", "EDGEWISE_PROFILE_DIR=e", "run/e"),
        ("-fprofile-arcs -ftest-coverage", "-lgcov", "EDGEWISE_PROFILE_DIR=", "link/edgewise-profiles"),
    ],
)
def test_where_profiles_go(project, compiled, linked, variable, expected):
    project.run(f"mkdir link run; edgewise-cc {compiled} -c main.c helper.c")
    project.run(f"cd link; edgewise-cc {linked} ../*.o; cd ../run; {variable} ../link/a.out")
    assert {path.parent for path in project.path.rglob("*.ewnotes")} == {project / expected}


def test_flag_mistakes_are_named(project):
    assert "placement" in project.fails("edgewise-cc -fno-edgewise-layout -c main.c")
    assert "drop one" in project.fails("edgewise-cc --coverage -fprofile-use=x -c main.c")
    assert "x86-64 and AArch64" in project.fails("edgewise-cc --target=i386-linux-gnu --coverage -c main.c")


def test_an_installation_can_be_moved(project):
    project.run(f"make -s -C {BIN.parent} install prefix=$PWD/first; mv first 'the second'")
    project.run("'the second'/bin/edgewise-cc --coverage main.c helper.c; ./a.out")
    assert "100.0%" in project.out("'the second'/bin/edgewise report")


def test_configure_refuses_an_old_llvm(work):
    work.write("llvm-config", "#!/bin/sh\necho 14.0.6\n").chmod(0o755)
    assert "LLVM 14.0.6 is too old" in work.fails(f"{TESTS.parent}/configure --with-llvm=$PWD/llvm-config")


def test_a_later_flag_takes_back_an_earlier_one(project):
    plain = project.out("edgewise-cc -O2 -S main.c -o -")
    for flags in (
        "-fprofile-generate -fno-profile-generate",
        "-fprofile-use=absent -fno-profile-use",
        "-fprofile-arcs -fno-profile-arcs",
    ):
        assert project.out(f"edgewise-cc -O2 {flags} -S main.c -o -") == plain


def test_a_link_needs_no_standard_streams(project):
    project.run("edgewise-cc --coverage main.c helper.c <&- >&-; ./a.out")
    assert project.entries("helper") == 1


@pytest.mark.parametrize(
    "flags",
    [
        "--coverage -fno-integrated-as",
        "-O2 -fprofile-generate -fno-integrated-as",
        "-O2 --coverage",
        "--coverage -save-temps",
    ],
)
def test_counting_works_with_intel_syntax(work, flags):
    work.copy("machine.c")
    work.run(f"edgewise-cc -masm=intel {flags} machine.c; ./a.out")
    assert work.entries("guarded") == 3000


@pytest.mark.parametrize("partial", ["-r", "-Wl,-r", "-Wl,--relocatable", "-Xlinker -r", "-Wl,-z,noexecstack,-Ur"])
def test_a_partial_link_gets_no_runtime(work, partial):
    work.write("a.c", "int main(void) { return 0; }")
    work.run(
        f"""edgewise-cc --coverage -c a.c; edgewise-cc --coverage -nostdlib -no-pie {partial} a.o -o partial.o
        edgewise-cc --coverage partial.o; ./a.out; rm a.o partial.o"""
    )
    assert work.entries("main") == 1


@pytest.mark.parametrize("target", ["x86_64-w64-mingw32", "arm64-apple-macos", "wasm32"])
@pytest.mark.parametrize("flag", ["-fprofile-use=p.ewtext", "-fedgewise-sampling"])
def test_a_target_without_elf_is_refused(work, target, flag):
    work.write("a.c", "int main(void) { return 0; }")
    work.write("p.ewtext", "edgewise-profile 2\nfunction main\nblock count 1\nend\n")
    assert "does not use ELF" in work.fails(f"edgewise-cc -O2 --target={target} {flag} -c a.c")
