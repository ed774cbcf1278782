"""What edgewise pgo leaves can be installed and repeated, and it fails without losing anything."""

import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BIN, llvm, needs_llvm

pytestmark = needs_llvm
RANDOM_BRANCH = """#include <stdlib.h>
__attribute__((noinline)) void f(int c, int *p) { if (c) *p += 3; }
int main(void) { int s = 0; for (int i = 0; i < 600000; i++) f(rand() >> 8 & 1, &s); return s == 1; }
"""
COUNTED = "echo >>builds; cc a.c -o a"


@pytest.fixture
def tiny(work):
    work.write("a.c", RANDOM_BRANCH)
    work.write("l.c", "int l(int x) { return x * 3; }")
    work.write("m.c", "int l(int); int main(void) { return l(0); }")
    return work


def lines(work, name):
    return (work / name).read_text().count("\n") if (work / name).exists() else 0


def has_late_steps(work, program="a"):
    return "unpredictable branch removed" in work.out(f"edgewise explain f {program}")


def test_libtool_links_again_to_install(tiny):
    tiny.write(
        "configure.ac",
        "AC_INIT([t],[1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    )
    tiny.write(
        "Makefile.am",
        "lib_LTLIBRARIES = libk.la libl.la\nlibk_la_SOURCES = k.c\nlibl_la_SOURCES = l.c\nlibl_la_LIBADD = libk.la\n"
        "bin_PROGRAMS = m\nm_LDADD = libl.la\n",
    )
    tiny.write("k.c", "int k(int x) { return x * 3; }")
    tiny.write("l.c", "int k(int); int l(int x) { return k(x); }")
    done = tiny.run(
        """autoreconf -i; ./configure --prefix=$PWD/to --disable-dependency-tracking CC=edgewise-cc
        edgewise pgo --build 'make clean all' --train ./m
        make install; to/bin/m; gcc m.c to/lib/libl.a to/lib/libk.a; ./a.out"""
    )
    assert "libtool links libl.la again" in done.stdout and "trying without" not in done.stderr
    assert "100.00% exact" in tiny.out("edgewise show --match=to edgewise-pgo/profile.ewprof")


def test_the_compiler_that_a_project_remembers_is_found_afterwards(tiny):
    build = "echo $CC >compiler; $CC a.c -o a"
    tiny.run(f"PATH=/usr/bin:/bin; {BIN}/edgewise pgo --build '{build}' --train ./a; rm a; $(cat compiler) a.c -o a")
    assert has_late_steps(tiny)


@pytest.mark.parametrize("own", ["", "-flto", "-flto=thin --no-lto"])
def test_archives_hold_machine_code_alone(tiny, own):
    flag, _, option = own.partition(" ")
    build = f"cc {flag} -c l.c && rm -f l.a && ar rc l.a l.o && touch -d @99 l.a && cc {flag} m.c l.a -o m"
    tiny.run(f"edgewise pgo {option} --build '{build}' --train ./m")
    assert ".llvm.lto" not in tiny.out("readelf -S l.a") and (tiny / "l.a").stat().st_mtime == 99
    tiny.run("gcc m.c l.a; ./a.out; gcc -flto -fuse-ld=gold m.c l.a; ./a.out")


def test_an_archive_that_the_project_keeps_as_bitcode_is_named(tiny):
    build = "cc -emit-llvm -c l.c -o l.o && rm -f l.a && llvm-ar rc l.a l.o && cc m.c l.a -o m"
    empty = tiny.write("empty.ewtext", "edgewise-profile 2\nend\n")
    assert "l.a: holds bitcode" in tiny.run(f"edgewise pgo --build '{build}' --profile {empty}").stderr


@pytest.mark.parametrize(
    "build",
    [
        "cc -fuse-ld=gold a.c -o a",
        "cc -c a.c && cc -fuse-ld=bfd a.o -o a",
        "cc -flto -c a.c && cc -flto -fuse-ld=mold a.o -o a",
    ],
)
def test_the_late_steps_run_with_any_linker(tiny, build):
    done = tiny.run(f"edgewise pgo --build '{build}' --train ./a")
    assert done.stderr.count("warning") == 1 and "a: linked without LTO" in done.stderr
    assert has_late_steps(tiny)


def test_the_driver_tells_what_another_linker_costs(tiny):
    tiny.run("edgewise-cc -O2 -fprofile-generate a.c -o a; ./a")
    use = "edgewise-cc -O2 -fprofile-use -flto=thin a.c -o a"
    assert "without the optimizer's late steps" in tiny.run(f"{use} -fuse-ld=gold").stderr and not has_late_steps(tiny)
    assert "without LTO" in tiny.run(f"{use} -ffat-lto-objects").stderr and has_late_steps(tiny)
    assert tiny.run(f"{use} -ffat-lto-objects -fuse-ld=lld").stderr == "" and has_late_steps(tiny)
    assert tiny.run(f"{use} -ffat-lto-objects -fno-fat-lto-objects -fuse-ld=lld").stderr == "" and has_late_steps(tiny)
    assert "late steps" in tiny.run(f"{use} -ffat-lto-objects -fwhole-program-vtables").stderr


def test_the_stored_and_the_printed_flags_repeat_the_build(tiny):
    build = "$CC -c a.c && $CC a.o -o a"
    printed = tiny.out(f"""edgewise pgo --build '{build}' --train ./a --profile "it's a profile" --partial-training""")
    made = (tiny / "a").read_bytes()
    flags, variables = re.search(r"flags: (.*)\nto repeat the build: (.*)", printed).groups()
    for command in (
        f"export {variables}; {build}",
        f"edgewise-cc {flags} -w -c a.c; edgewise-cc {flags} a.o -o a",
        f"CC=edgewise-pgo/bin/cc; {build}",
        f"""edgewise pgo --build '{build}' --profile "it's a profile" """,
    ):
        tiny.run(f"rm a a.o; {command}")
        assert (tiny / "a").read_bytes() == made, command


@pytest.mark.parametrize(
    "options, complaint",
    [
        ("--train './a \"'", "cannot read the command of --train"),
        ("--train ./a --measure ' '", "--measure has an empty command"),
        ("--train ./a --profile nowhere/p", "nowhere/p: cannot write"),
        ("--train ./a --profile a.c", "a.c: training would replace it"),
        ("--train ./a --profile .", "training would replace it"),
        ("--train ./a --profile edgewise-pgo/raw", "leave out --train"),
        ("--profile edgewise-pgo/discarded", "keep the profile elsewhere"),
        ("--profile a.c", "not an Edgewise profile"),
        ("--train ./a --tune --march=none", "unknown target CPU"),
        ("--train ./a --profile chosen", "chosen.flags: its choices do not build here"),
    ],
)
def test_what_can_be_checked_stops_it_before_any_build(tiny, options, complaint):
    tiny.write("chosen.flags", "-fedgewise-heap=other\n")
    assert complaint in tiny.fails(f"edgewise pgo --build '{COUNTED}' {options}")
    assert lines(tiny, "builds") == 0 and (tiny / "a.c").read_text() == RANDOM_BRANCH


def test_one_run_at_a_time_has_the_directory(tiny):
    inner = "edgewise pgo --build true --train true"
    assert "another 'edgewise pgo'" in tiny.fails(f"edgewise pgo --build '{inner}' --train ./a")
    assert "spare that directory" in tiny.fails("edgewise pgo --build 'cc a.c; rm -r edgewise-pgo' --train ./a.out")


def test_what_training_compiles_does_not_pass_for_a_build(tiny):
    assert "compiled nothing" in tiny.fails("edgewise pgo --build 'make a' --train './a; cc -c l.c'")


def test_it_goes_on_from_the_stage_that_failed(tiny):
    build = f"case $EDGEWISE_FLAGS in *-use*) [ -e builds-ok ] || exit 1;; esac; {COUNTED}"
    pgo = f"edgewise pgo --no-lto --runs 1 --build '{build}'"
    train, measure = "--train 'echo >>trainings; ./a'", "--measure 'echo >>timings; ./a'"
    for options, counts in (
        (f"{train} --measure ./typo", [1, 0, 0]),
        (f"--train './a; ./typo' {measure}", [2, 1, 0]),
        (f"{train} {measure}", [2, 1, 1]),
    ):
        assert "goes on from here" in tiny.fails(f"{pgo} {options}")
        assert [lines(tiny, name) for name in ("builds", "timings", "trainings")] == counts
    assert "times as fast" in tiny.out(f"touch builds-ok; {pgo} {train} {measure}")
    assert [lines(tiny, name) for name in ("builds", "timings", "trainings")] == [3, 2, 1]
    assert tiny.entries("main", "edgewise-pgo/profile.ewprof") == tiny.entries("main", "edgewise-pgo/earlier") == 1


@pytest.mark.parametrize(
    "change, option",
    [("echo >>../a.c", ""), ("echo >new.h", ""), ("gcc ../a.c -o a", ""), ("export CFLAGS=-g", ""), (":", "--restart")],
)
def test_it_starts_over_when_the_project_has_changed(tiny, change, option):
    pgo = "edgewise pgo --build 'echo >>../builds; cc ../a.c -o a' --train false"
    tiny.fails(f"mkdir out; cd out; {pgo} || {pgo} || {{ {change}; {pgo} {option}; }}")
    assert lines(tiny, "builds") == 2


def test_a_new_training_keeps_the_old_counts_and_profile(tiny):
    pgo = "edgewise pgo --no-lto --build 'cc a.c -o a' -p kept --train"
    tiny.run(f"{pgo} ./a")
    tiny.fails(f"{pgo} './a; ./a; false'")
    assert tiny.entries("main", "kept") == 1
    tiny.run(f"{pgo} './a; ./a; ./a'")
    earlier = [f"edgewise-pgo/earlier/{name}" for name in ("profile-1", "raw-1", "raw-2")]
    assert [tiny.entries("main", path) for path in ("kept", *earlier)] == [3, 1, 1, 2]


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(
    "number, start",
    [
        (signal.SIGTERM, "sh wait"),
        (signal.SIGHUP, "(setsid sh wait &); sleep 60"),
        (signal.SIGINT, "trap '' INT; sh wait"),
    ],
)
def test_a_signal_ends_all_that_it_started(tiny, number, start):
    tiny.write("wait", "echo $$ >id.tmp; mv id.tmp id; exec sleep 60")
    script = 'sleep 60 & echo $! >bystander; exec env --default-signal edgewise pgo --build "$0" --train "$1"'
    pgo = subprocess.Popen(["sh", "-c", script, COUNTED, start], cwd=tiny.path, stderr=subprocess.DEVNULL)
    while not (tiny / "id").exists() and pgo.poll() is None:
        time.sleep(0.02)
    pgo.send_signal(number)
    assert pgo.wait(30) == -number and not is_alive(int((tiny / "id").read_text()))
    tiny.run("kill $(cat bystander)")
    tiny.fails(f"edgewise pgo --build '{COUNTED}' --train false")
    assert lines(tiny, "builds") == 1


def test_it_judges_the_training(tiny):
    build = "cc a.c -o a; cc m.c l.c -o m; cc -fPIC -shared -Dl=s l.c -o s.so; cc -Dl=t -c l.c; llvm-ar rc t.a l.o"
    warnings = tiny.run(f"edgewise pgo --build '{build}' --train ./m").stderr
    assert "too short to trust" in warnings
    assert re.search("never ran in training: a, s.so, t.a; .*pass --partial-training", warnings)
    warnings = tiny.run(f"edgewise pgo --build '{build}' --train './a; ./m' --partial-training").stderr
    assert "too short" not in warnings and "training: s.so, t.a; their code is optimized without" in warnings


PARTLY_TRAINED = """volatile int sink;
#define LOOP for (int i = 0; i < n; i++) to[i] += from[i] * 3;
__attribute__((noinline)) void missed(int *restrict to, int *from, int n) { LOOP }
__attribute__((noinline)) void entered(int *restrict to, int *from, int n) {
    while (++sink < 0) sink = 1;
    if (sink == -5) { LOOP }
}
int main(int count, char **words) { for (int i = 0; i < 99999; i++) entered(&count, &i, count); }
"""


@pytest.mark.parametrize("link", ["", "-flto=thin -fuse-ld=lld"])
def test_partial_training_leaves_missed_code_as_it_is_without_a_profile(work, link):
    work.write("a.c", PARTLY_TRAINED)
    work.run("edgewise-cc -O2 -fprofile-generate a.c; ./a.out")

    def code(flags, function):
        work.run(f"edgewise-cc -O2 {link} {flags} -rdynamic a.c")
        return re.findall(r"(?m)^ +\w+:\t(\w+)", work.out(f"objdump --no-show-raw-insn --disassemble={function} a.out"))

    partial = "-fprofile-use -fprofile-partial-training"
    assert code("", "missed") == code(partial, "missed") != code("-fprofile-use", "missed")
    assert len(code(partial, "entered")) > 2 * len(code("-fprofile-use", "entered"))


@pytest.mark.parametrize("strip", ["strip", "strip --strip-unneeded", "llvm-strip", "-s"])
def test_stripping_removes_the_journal(tiny, strip):
    use = "edgewise-cc -O2 -fprofile-use a.c"
    tiny.run(f"edgewise-cc -O2 -fprofile-generate a.c; ./a.out; {use} -o a; {use} -fno-edgewise-journal -o b")
    assert has_late_steps(tiny)
    tool = llvm(strip) if strip == "llvm-strip" else strip
    tiny.run(f"{use} -s -o a; strip b" if strip == "-s" else f"{tool} a b")
    assert "edgewise" not in tiny.out("readelf -SW a") and (tiny / "a").stat().st_size <= (tiny / "b").stat().st_size


def test_a_compressed_journal_is_read(tiny):
    tiny.run("edgewise-cc -O2 -fprofile-generate a.c; ./a.out; edgewise-cc -O2 -g -fprofile-use a.c -o a")
    tiny.run(f"{llvm('llvm-objcopy')} --compress-debug-sections a")
    assert has_late_steps(tiny)


@pytest.mark.parametrize("generate", ["-fprofile-generate", "-fprofile-instr-generate"])
def test_clangs_own_profile_serves(work, generate):
    work.copy("machine.c")
    work.run(f"{llvm('clang')} -O2 {generate} machine.c; LLVM_PROFILE_FILE=raw/%m.profraw ./a.out >expected")
    work.run(f"edgewise merge --text -o text raw; {llvm('llvm-profdata')} merge -o default.profdata raw")
    for unmerged in "raw", "text", next(work.path.glob("raw/*")):
        assert "make that with 'edgewise merge -o FILE'" in work.fails(
            f"edgewise-cc -fprofile-use={unmerged} machine.c"
        )
    work.run("edgewise merge -o merged raw")
    for use in "-fprofile-use", "-fprofile-instr-use=merged", "-fprofile-use=. -flto=thin -fuse-ld=lld":
        assert work.run(f"edgewise-cc -O2 -Werror {use} machine.c; ./a.out | cmp - expected").stderr == ""
        assert "order before" in work.out("edgewise explain '*' a.out")
    work.run("edgewise pgo --build 'cc machine.c' --profile merged; ./a.out | cmp - expected")
    assert "cannot tell how much" in work.fails("edgewise pgo --build false --profile merged --fail-under 1")


def test_no_error_advises_what_was_just_done(tiny):
    tiny.run(
        f"""{llvm('clang')} -fprofile-generate=raw a.c; ./a.out; cp raw/* m.profraw; edgewise merge -o merged raw
        mkdir gcc; cd gcc; gcc --coverage ../a.c; ./a.out"""
    )
    shutil.copy(tiny / "a.out", tiny / "junk.ewprof")
    commands = [f"edgewise {tool} {path}" for tool in ("report", "show") for path in ("m.profraw", "merged")]
    commands += ["edgewise show raw", "edgewise overlap merged merged", "edgewise merge -o m junk.ewprof"]
    commands += [f"edgewise-cc -c a.c -fprofile-use={path}" for path in ("gcc", "gcc/a.gcda")]
    for command in commands:
        assert not re.search("edgewise merge|run the instrumented", tiny.fails(command)), command
