"""The runtime loses nothing, and is a good guest."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import Workspace, needs_llvm

pytestmark = needs_llvm
needs_root = pytest.mark.skipif(os.getuid() != 0, reason="needs root")
NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups"
TICK = """
    #include <unistd.h>
    __attribute__((noinline)) void tick(void) {
        write(1, "t", 1); }
    int main(int argc, char **argv) { tick(); if (argc > 1) usleep(60000); }"""


@pytest.fixture
def guest():
    # Not below pytest's own directory, which another user could not enter.
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        work = Workspace(Path(directory))
        work.copy("guest.c")
        work.run("edgewise-cc -O1 guest.c -o plain; edgewise-cc -O1 --coverage guest.c -o guest")
        yield work


def check_undisturbed(work, command, cause):
    plain, counted = (work.run(command.replace("PROGRAM", name), status=42) for name in ("./plain", "./guest"))
    assert counted.stdout == plain.stdout
    assert re.fullmatch(f"edgewise: counts are missing from /[^\n]*{cause}[^\n]*\n" if cause else "", counted.stderr)


def test_a_program_sees_no_difference(guest):
    for _ in range(3):
        check_undisturbed(guest, "PROGRAM", None)
    assert guest.entries("counted") == 3


@pytest.mark.parametrize("command, cause", [
    ("ulimit -f 0; PROGRAM", "file size limit"),
    ("PROGRAM n", "no file descriptors"),
    ("EDGEWISE_PROFILE_DIR=guest.c/x PROGRAM", "not a usable directory"),
    ("PROGRAM 'rm -rf edgewise-profiles'", "was deleted"),
])
def test_trouble_costs_one_line(guest, command, cause):
    check_undisturbed(guest, command, cause)


def test_a_moved_directory_is_no_trouble(guest):
    check_undisturbed(guest, "PROGRAM '! [ -e edgewise-profiles ] || mv edgewise-profiles moved'", None)
    assert guest.entries("main") == 1


def test_a_closed_pipe_on_standard_error_raises_no_signal(guest):
    reader, writer = os.pipe()
    os.close(reader)
    env = {"EDGEWISE_PROFILE_DIR": "/dev/null/x"}
    assert subprocess.run([guest / "guest"], stderr=writer, stdout=subprocess.DEVNULL, env=env).returncode == 42
    os.close(writer)


def test_a_read_only_directory(guest):
    guest.run("mkdir -m 555 edgewise-profiles")
    check_undisturbed(guest, f"{NOBODY if os.getuid() == 0 else ''} PROGRAM", "not writable")


@needs_root
def test_a_full_disk(guest):
    mount = "mkdir -p edgewise-profiles; mount -t tmpfs -o size=64k none edgewise-profiles"
    fill = "cat /dev/zero >edgewise-profiles/ballast 2>/dev/null"
    check_undisturbed(guest, f"unshare -m sh -c '{mount}; {fill}; PROGRAM'", "disk is full")
    # With a slab in place, counting goes on and only the fold is put off.
    script = f"{mount}; ./guest; ./guest; {fill}; ./guest \"sleep 0.1\"; ./guest; edgewise show ."
    assert re.search(r"runs +4\n", guest.out(f"unshare -m sh -c '{script}'"))


@pytest.mark.parametrize("link", ["ln -s", "ln"])
@pytest.mark.parametrize("suffix", [".0.ewslab", ".0.tmp", ".tmp", ".ewdump", ".ewnotes"])
def test_planted_links_are_not_written_through(guest, link, suffix):
    guest.run("./guest", status=42)
    stem = next(guest.path.rglob("*.ewnotes")).with_suffix("")
    guest.run(f"rm edgewise-profiles/*; : >victim; {link} $PWD/victim {stem}{suffix}")
    check_undisturbed(guest, "PROGRAM 'sleep 0.1'", None)
    assert (guest / "victim").read_bytes() == b""


@needs_root
def test_a_setuid_program_ignores_the_environment(guest):
    guest.run(f"chmod u+s guest; EDGEWISE_PROFILE_DIR=chosen {NOBODY} ./guest", status=42)
    assert not (guest / "chosen").exists()
    assert guest.entries("main", "edgewise-profiles") == 1


def test_ten_thousand_runs_leave_few_files(work):
    work.write("tick.c", TICK)
    work.run("edgewise-cc -O2 --coverage tick.c; seq 4 | xargs -P4 -I{} sh -c 'for i in $(seq 2500); do ./a.out; done'")
    files = list((work / "edgewise-profiles").iterdir())
    assert len(files) <= 2 + 2 * 4
    assert sum(path.stat().st_size for path in files) < 4096
    assert work.entries("tick") == 10000


@pytest.mark.parametrize("earlier_runs", [0, 1, 2])
def test_a_kill_at_any_system_call_loses_nothing_and_repeats_nothing(work, earlier_runs):
    work.write("tick.c", TICK)
    work.run(f"edgewise-cc -O2 --coverage -static tick.c; mkdir edgewise-profiles; for i in $(seq {earlier_runs}); do ./a.out; done")
    work.run("tar cf before.tar edgewise-profiles; strace -o calls ./a.out slow")
    calls = re.findall(r"(?m)^(\w+)\(", (work / "calls").read_text())
    assert {"flock", "renameat2", "unlinkat"} <= set(calls)
    for position, call in enumerate(calls):
        if call in ("execve", "mmap", "munmap", "getpid", "brk"):
            continue  # they change nothing on disk
        work.run("rm -r edgewise-profiles; tar xf before.tar")
        when = calls[: position + 1].count(call)
        killed = work.run(f"exec strace -o /dev/null -e inject={call}:signal=KILL:when={when} ./a.out slow", status=-9)
        # A tick is counted just before its write, so a kill at that very call has counted it.
        ticks = earlier_runs + (position >= calls.index("clock_nanosleep") - 1)
        assert killed.stdout in ("", "t")
        assert work.count("tick.c", "write(1") == ticks, (call, when)
        work.run("./a.out slow")
        assert work.entries("tick") == ticks + 1, (call, when)
        assert len(list((work / "edgewise-profiles").glob("*.ewslab"))) == 0


def test_threads_that_come_and_go_share_slabs(work):
    work.write("churn.c", """
        #include <pthread.h>
        #include <unistd.h>
        void *tick(void *unused) { return unused; }
        int main(void) {
            for (int i = 0; i < 2000; i++) { /* each stack, and so each thread's state, is new */
                pthread_t thread;
                pthread_attr_t attributes;
                pthread_attr_init(&attributes);
                pthread_attr_setstacksize(&attributes, 65536 + 4096 * i);
                pthread_create(&thread, &attributes, tick, NULL);
                pthread_join(thread, NULL);
            }
            _exit(0);
        }""")
    work.run("edgewise-cc -O2 --coverage churn.c; ./a.out")
    assert work.entries("tick") == 2000
    assert len(list(work.path.rglob("*.ewslab"))) <= 6


def test_zlib_itself_can_be_the_program(work):
    work.write("pack.c", """
        #include <zlib.h>
        int deflate(z_streamp stream, int flush) { return Z_STREAM_ERROR; }
        int inflate(z_streamp stream, int flush) { return Z_STREAM_ERROR; }
        uLong adler32(uLong sum, const Bytef *data, uInt size) { return 0; }
        void *memcpy(void *to, const void *from, size_t size) {
            for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
            return to;
        }
        int main(void) { return deflate(0, 0) != Z_STREAM_ERROR; }""")
    work.run("edgewise-cc -O1 -fno-builtin --coverage pack.c -lz; ./a.out")
    assert list(work.path.rglob("*.ewdump"))
    assert [work.entries(name) for name in ("deflate", "inflate", "adler32", "memcpy")] == [1, 0, 0, 0]
