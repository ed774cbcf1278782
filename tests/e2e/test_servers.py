"""Snapshots, dumps and resets of a running program."""

import subprocess

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm


class Server:
    def __init__(self, work):
        self.process = subprocess.Popen([work / "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=work.path)

    def ask(self, commands):
        self.process.stdin.write(commands.encode())
        self.process.stdin.flush()
        return [int(self.process.stdout.readline()) for _ in commands][-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def built(work):
    work.copy("server.c")
    work.write("library.c", "void in_library(void)\n{\n}\n")
    work.write("hide.map", "{ global: in_library; local: *; };")
    work.run(
        "edgewise-cc -O2 --coverage -fPIC -shared -Wl,--version-script=hide.map,--gc-sections library.c -o library.so"
    )
    work.run("edgewise-cc -O2 --coverage server.c ./library.so -o server")
    return work


def test_snapshots_give_the_counts_so_far_and_since(built):
    with Server(built) as server:
        server.ask("sss")
        built.run("edgewise snapshot -o first.ewprof")
        server.ask("ss")
        built.run(
            f"cd /; edgewise snapshot --pid {server.process.pid} --since $OLDPWD/first.ewprof -o $OLDPWD/second.ewprof"
        )
    assert built.count("server.c", "served", "first.ewprof") == 3
    assert built.count("server.c", "served", "second.ewprof") == 2
    assert built.count("server.c", "spinner = 0", "second.ewprof") == 0
    assert built.entries("in_library", "second.ewprof") == 2


def test_a_snapshot_of_a_busy_thread_is_never_too_high(built):
    with Server(built) as server:
        server.ask("tw")
        for _ in range(20):
            before = server.ask("w")
            built.run("edgewise snapshot -o now.ewprof")
            after = server.ask("w")
            assert before - 1 <= built.entries("turn", "now.ewprof") <= after
            assert built.entries("spin", "now.ewprof") == 1
            assert built.count("server.c", "return unused", "now.ewprof") == 0


@pytest.mark.parametrize("commands, kept", [("ssrs", 1), ("ssdsrs", 3), ("sDssRsR", 1), ("rdrdsd", 1)])
def test_a_reset_discards_only_this_runs_undumped_counts(built, commands, kept):
    built.run("for i in 1 2 3; do echo s | ./server; done")
    with Server(built) as server:
        server.ask(commands)
    assert built.entries("serve") == built.entries("in_library") == 3 + kept


def test_dumps_lose_nothing_of_a_busy_thread(built):
    with Server(built) as server:
        turns = server.ask("t" + "wd" * 30 + "j")
    assert built.entries("turn") == turns
    assert built.slabs_in_use() <= 6


def test_a_reset_reaches_a_busy_thread(built):
    with Server(built) as server:
        before = server.ask("t" + "wr" * 20 + "w")
        after = server.ask("r")
        total = server.ask("wj")
    assert total - after - 1 <= built.entries("turn") <= total - before + 1


def test_the_header_costs_nothing_in_a_plain_build(work):
    work.write("plain.c", '#include "edgewise.h"\nint main(void) { edgewise_reset(); edgewise_dump(); }')
    work.run("gcc -Wall -Werror -I$(dirname $(which edgewise))/../lib/edgewise/include plain.c; ./a.out")
    assert not (work / "edgewise-profiles").exists()


def test_a_process_without_counters_is_named(work):
    assert "is writing no profile" in work.fails("edgewise snapshot --pid $PPID -o x")


def test_a_training_snapshot_since_another_is_that_of_the_runs_between(work):
    work.copy("machine.c")
    work.run(
        """edgewise-cc -O2 -fprofile-generate=raw machine.c; ./a.out 5; edgewise snapshot raw -o first; ./a.out 6
        edgewise snapshot raw --since first -o between; EDGEWISE_PROFILE_DIR=alone ./a.out 6"""
    )
    assert work.out("edgewise show between") == work.out("edgewise show alone")


def test_a_snapshot_of_a_server_whose_first_thread_has_ended(built):
    with Server(built) as server:
        server.ask("stw")
        server.process.stdin.write(b"x")
        server.process.stdin.flush()
        pid = server.process.pid
        built.run(
            f"until grep -q zombie /proc/{pid}/status; do sleep 0.01; done; edgewise snapshot -p {pid} -o s.ewprof"
        )
    assert built.entries("serve", "s.ewprof") == 1


def test_the_reset_command_reaches_running_and_finished_programs(built):
    built.run("for i in 1 2 3; do echo s | ./server; done; edgewise merge . -o kept.ewprof")
    with Server(built) as server:
        before = server.ask("sstw")
        for _ in range(10):
            assert "reset 2 profiles, of which 2 in use" in built.out("edgewise reset")
        after = server.ask("ssssrs")
        built.run("edgewise reset")
        total = server.ask("sswj")
    assert built.entries("serve", "edgewise-profiles") == built.entries("in_library", "edgewise-profiles") == 2
    assert 100000 <= built.entries("turn", "edgewise-profiles") <= total - after + 1 < total - before
    assert built.entries("serve", "kept.ewprof") == 3


def test_a_programs_own_reset_after_the_command_takes_nothing_twice(built):
    with Server(built) as server:
        server.ask("sss")
        built.run("edgewise reset")
        server.ask("srss")
    assert built.entries("serve") == 2
