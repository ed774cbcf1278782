"""The runtime loses nothing, and is a good guest."""

import os
import re
import subprocess

import pytest
from conftest import NOBODY, needs_llvm, needs_root

pytestmark = needs_llvm
TICK = """
    #include <unistd.h>
    __attribute__((noinline)) void tick(void) {
        write(1, "t", 1); }
    int main(int argc, char **argv) { tick(); if (argc > 1) usleep(60000); }"""


@pytest.fixture
def guest(open_work):
    open_work.copy("guest.c")
    open_work.run("edgewise-cc -O1 guest.c -o plain; edgewise-cc -O1 --coverage guest.c -o guest")
    return open_work


def check_undisturbed(work, command, cause):
    plain, counted = (work.run(command.replace("PROGRAM", name), status=42) for name in ("./plain", "./guest"))
    assert counted.stdout == plain.stdout
    assert re.fullmatch(f"edgewise: counts are missing from /[^\n]*{cause}[^\n]*\n" if cause else "", counted.stderr)


def test_a_program_sees_no_difference(guest):
    for _ in range(3):
        check_undisturbed(guest, "PROGRAM", None)
    assert guest.entries("counted") == 3


@pytest.mark.parametrize(
    "command, cause",
    [
        ("ulimit -f 0; PROGRAM", "file size limit"),
        ("EDGEWISE_PROFILE_DIR=guest.c/x PROGRAM", "not a usable directory"),
        ("PROGRAM '! [ -d edgewise-profiles ] || { rm -r edgewise-profiles; : >edgewise-profiles; }'", "was deleted"),
    ],
)
def test_trouble_costs_one_line(guest, command, cause):
    check_undisturbed(guest, command, cause)


@pytest.mark.parametrize(
    "argument", ["n", "'rm -rf edgewise-profiles'", "'! [ -e edgewise-profiles ] || mv edgewise-profiles moved'"]
)
def test_lost_descriptors_and_directories_are_no_trouble(guest, argument):
    check_undisturbed(guest, f"PROGRAM {argument}", None)
    assert guest.entries("main") == guest.entries("counted") == 1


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
    script = f'{mount}; ./guest; ./guest; {fill}; ./guest "sleep 0.1"; ./guest; edgewise show .'
    assert re.search(r"runs +4\n", guest.out(f"unshare -m sh -c '{script}'"))


@pytest.mark.parametrize("link", ["ln -s", "ln"])
@pytest.mark.parametrize("suffix", [".ewpool", ".tmp", ".ewdump", ".ewnotes"])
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
    work.run("edgewise-cc -O2 --coverage tick.c; ./a.out")  # a first run leaves a dump only if it ends alone
    work.run("seq 4 | xargs -P4 -I{} sh -c 'for i in $(seq 2500); do ./a.out; done'")
    files = list((work / "edgewise-profiles").iterdir())
    assert len(files) == 3 and work.slabs_in_use() <= 2 * 4
    assert all(path.stat().st_blocks * 512 <= 4096 for path in files)
    assert work.entries("tick") == 1 + 10000


@pytest.mark.parametrize("earlier_runs", [0, 1, 2])
def test_a_kill_at_any_system_call_loses_nothing_and_repeats_nothing(work, earlier_runs):
    work.write("tick.c", TICK)
    work.run(
        f"edgewise-cc -O2 --coverage -static tick.c; mkdir edgewise-profiles; for i in $(seq {earlier_runs}); do ./a.out; done"
    )
    work.run("tar Scf before.tar edgewise-profiles; strace -o calls ./a.out slow")
    calls = re.findall(r"(?m)^(\w+)\(", (work / "calls").read_text())
    assert {"flock", "renameat", "ftruncate", "unlinkat"} <= set(calls)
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
        assert work.slabs_in_use() == 0


def test_threads_that_come_and_go_share_slabs(work):
    work.write(
        "churn.c",
        """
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
        }""",
    )
    work.run("edgewise-cc -O2 --coverage churn.c; ./a.out")
    assert work.entries("tick") == 2000
    assert work.slabs_in_use() <= 6


def test_zlib_itself_can_be_the_program(work):
    work.write(
        "pack.c",
        """
        #include <zlib.h>
        int deflate(z_streamp stream, int flush) { return Z_STREAM_ERROR; }
        int inflate(z_streamp stream, int flush) { return Z_STREAM_ERROR; }
        uLong adler32(uLong sum, const Bytef *data, uInt size) { return 0; }
        void *memcpy(void *to, const void *from, size_t size) {
            for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
            return to;
        }
        int main(void) { return deflate(0, 0) != Z_STREAM_ERROR; }""",
    )
    work.run("edgewise-cc -O1 -fno-builtin --coverage pack.c -lz; ./a.out")
    assert list(work.path.rglob("*.ewdump"))
    assert [work.entries(name) for name in ("deflate", "inflate", "adler32", "memcpy")] == [1, 0, 0, 0]


def test_new_threads_open_nothing(work):
    work.write(
        "lowest.c",
        """
        #include <fcntl.h>
        #include <pthread.h>
        #include <unistd.h>
        static _Atomic int started;
        static void *wait_forever(void *unused) { started++; pause(); return unused; }
        static void *spawn(void *unused) {
            pthread_t thread;
            for (int i = 0; i < 300; i++) pthread_create(&thread, 0, wait_forever, 0);
            return unused;
        }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, 0, spawn, 0);
            while (started < 300)
                if (close(0) != 0 || open("/dev/null", O_RDONLY) != 0) return 1;
        }""",
    )
    work.run("edgewise-cc -O2 --coverage lowest.c; for i in $(seq 10); do ./a.out </dev/null; done")
    assert work.entries("wait_forever") == 3000


@pytest.mark.parametrize("tool", ["helgrind", "drd", "memcheck"])
def test_valgrind_finds_nothing_and_sees_all_counted(confined, tool):
    confined.write(
        "large.c", "volatile int x;\n" + "".join(f"void f{i}(void) {{ if (x) x++; }}\n" for i in range(3000))
    )
    confined.run(
        "sed -i 's/sink++;/(void)sink;/' confined.c; edgewise-cc -gdwarf-4 --coverage confined.c filter.c large.c -o p"
    )
    confined.run(f"valgrind -q --tool={tool} --error-exitcode=7 ./p crowd=90 thread=5 child=5")
    assert confined.entries("work") == 100


def test_the_programs_robust_mutexes_still_tell_of_a_dead_owner(work):
    work.write(
        "robust.c",
        """
        #include <errno.h>
        #include <pthread.h>
        static pthread_mutex_t mutexes[3];
        __attribute__((noinline)) static void counted(void) { __asm__ volatile(""); }
        __attribute__((no_profile_instrument_function)) static void *die_holding(void *early) {
            if (early) counted();
            pthread_mutex_lock(&mutexes[0]);
            pthread_mutex_lock(&mutexes[1]);
            counted();
            pthread_mutex_lock(&mutexes[2]);
            pthread_mutex_unlock(&mutexes[1]);
            return 0;
        }
        int main(void) {
            pthread_mutexattr_t robust;
            pthread_mutexattr_init(&robust);
            pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
            for (long early = 0; early < 2; early++) {
                pthread_t thread;
                for (int i = 0; i < 3; i++) pthread_mutex_init(&mutexes[i], &robust);
                pthread_create(&thread, 0, die_holding, (void *)early);
                pthread_join(thread, 0);
                for (int i = 0; i < 3; i++)
                    if (pthread_mutex_trylock(&mutexes[i]) != (i == 1 ? 0 : EOWNERDEAD) ||
                        (i != 1 && pthread_mutex_consistent(&mutexes[i])) || pthread_mutex_unlock(&mutexes[i]))
                        return 1;
            }
        }""",
    )
    work.run("edgewise-cc -O2 --coverage robust.c; ./a.out")
    assert work.entries("counted") == 3


def test_children_that_come_and_go_share_slabs(confined):
    confined.run(f"./p {'child=1 ' * 500} kill", status=-9)
    assert confined.entries("work") == 500
    assert confined.slabs_in_use() == 2


def test_a_pool_grows_with_its_crowd_and_shrinks_after_it(confined):
    confined.run("./p crowd=17000")
    assert confined.entries("work") == 17000
    assert sum(path.stat().st_size for path in confined.path.glob("edgewise-profiles/*")) < 100_000


def test_a_reloaded_library_takes_no_more_address_space(confined):
    confined.write(
        "host.c",
        """
        #include <dlfcn.h>
        #include <stdlib.h>
        int main(void) {
            for (int i = 0; i < 300; i++) dlclose(dlopen("./library.so", RTLD_NOW));
            return system("grep -c ewpool /proc/$PPID/maps");
        }""",
    )
    assert confined.out("gcc host.c; ./a.out") == "1\n"


@pytest.mark.parametrize(
    "command", ["./p megabytes=150 allocate=100", "ulimit -v 150000; ./p allocate=100", "ulimit -f 100; ./p"]
)
def test_limits_leave_room_for_the_program_and_its_counts(confined, command):
    assert confined.run(f"{command} thread=10 child=100").stderr == ""
    assert confined.entries("work") == 110


@pytest.mark.parametrize(
    "flags, named",
    [
        ("--target=x86_64-linux-musl -c", "x86_64-linux-musl"),
        ("--target=aarch64-linux-android -c", "android"),
        ("--target=x86_64-unknown-freebsd -c", "freebsd"),
        ("--target=aarch64_be-linux-gnu -c", "aarch64_be"),
        ("-m32 -c", "-m32"),
        ("-nostdlib -static", "-nostdlib"),
        ("-nostdlib -static -lc", "start-up code"),
        ("-nolibc", "-nolibc"),
    ],
)
def test_an_unsupported_platform_is_refused_by_name(work, flags, named):
    work.write("bare.c", "void _start(void) { for (;;); }")
    assert named in work.fails(f"edgewise-cc --coverage bare.c {flags}")


def test_a_library_needs_no_c_library_of_its_own(confined):
    confined.run(
        "edgewise-cc --coverage -fPIC -shared -nostdlib -Wl,-z,defs library.c -o library.so; ./p dlopen=./library.so calls=3"
    )
    assert confined.entries("in_library") == 3


@pytest.mark.parametrize(
    "flag", ["-Wl,--dependency-file=link.d", "-Xlinker --dependency-file -Xlinker link.d -fuse-ld=lld"]
)
def test_the_inputs_that_a_linker_lists_stay(work, flag):
    work.write("tick.c", TICK)
    work.run(f"edgewise-cc --coverage -c tick.c; edgewise-cc --coverage tick.o {flag}; ./a.out")
    inputs = re.findall(r"(?m)^(\S+):$", (work / "link.d").read_text())
    assert "tick.o" in inputs and not any(path.startswith("/proc/") for path in inputs)
    work.run("make -q -f link.d a.out")


def test_a_file_system_that_machines_may_share_gets_a_pool_for_each_kernel(confined):
    confined.run("for i in 1 2; do strace -o /dev/null -e inject=fstatfs:retval=0 ./p calls=1; done; ./p calls=10")
    assert confined.entries("work") == 12
    assert sorted("-" in path.name for path in confined.path.rglob("*.ewpool")) == [False, True]
