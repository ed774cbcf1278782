"""Programs that give up their rights, their root, their descriptors or their system calls."""

import json
import subprocess

import pytest
from conftest import NOBODY, needs_llvm, needs_root

pytestmark = needs_llvm
WORK = "calls=1 thread=100 child=1000 crowd=50"


@needs_root
@pytest.mark.parametrize(
    "steps",
    ["setuid", "chroot=jail", "seteuid=65534", "descriptors=0", "reuse=data", "chroot=jail setuid descriptors=0"],
)
@pytest.mark.parametrize("end", ["", "kill"])
def test_threads_and_children_count_after_it(confined, steps, end):
    done = confined.run(f"mkdir jail; : >data; exec ./p {steps} {WORK} {end}", status=-9 if end else 0)
    assert done.stderr == "" and (confined / "data").read_text() == "" and not list((confined / "jail").iterdir())
    assert confined.entries("work") == 1151


@needs_root
def test_a_daemon_keeps_the_whole_pool_when_its_parents_exit(confined):
    confined.run("for i in 1 2 3; do ./p dlopen=./library.so daemon daemon setuid sleep=80 crowd=100 | cat; done")
    assert confined.entries("work") == confined.entries("in_library") == 300


@pytest.mark.parametrize("how", ["prctl", "seccomp"])
@pytest.mark.parametrize(
    "build",
    [
        "edgewise-cc -O2 --coverage confined.c filter.c",
        "edgewise-cc -O2 -fprofile-generate confined.c filter.c",
        "gcc -c filter.c; edgewise-cc -O2 --coverage -flto -fuse-ld=lld confined.c filter.o",
        "gcc -shared -fPIC filter.c -o filter.so; edgewise-cc -O2 --coverage confined.c ./filter.so",
        "edgewise-cc --coverage -shared -fPIC filter.c -o filter.so; edgewise-cc -O2 --coverage confined.c ./filter.so",
    ],
)
def test_a_seccomp_filter_kills_nothing(confined, build, how):
    assert confined.run(f"{build} -o p; ./p dlopen=./library.so filter={how} {WORK}").stderr == ""
    assert confined.entries("work") == confined.entries("in_library") == 1151


def test_a_library_in_a_plain_host_with_a_filter(confined):
    confined.run(
        f"gcc -I$(dirname $(which edgewise))/../lib/edgewise/include confined.c filter.c; ./a.out dlopen=./library.so filter=prctl {WORK}"
    )
    assert confined.entries("in_library") == 1151


def test_dumps_resets_and_large_crowds_work_behind_a_filter(confined):
    confined.run("./p filter=prctl calls=1 dump thread=10 reset crowd=4000")
    assert confined.entries("work") == 4001


def test_a_library_in_another_namespace_is_reached_too(confined):
    confined.run("./p dlmopen=./library.so calls=1 dump thread=10 reset child=100 filter=prctl thread=1000")
    assert confined.entries("work") == confined.entries("in_library") == 1101


@needs_root
def test_a_library_that_was_loaded_without_rights_is_saved_once_they_are_back(confined):
    done = confined.run(
        "./p seteuid=65534 dlopen=./library.so calls=1 thread=10 seteuid=0; edgewise report --fail-under 1"
    )
    assert done.stderr == "" and confined.entries("in_library") == 11


@pytest.mark.parametrize(
    "steps, calls",
    [
        ("calls=10 'sh=rm -r edgewise-profiles' thread=100", 110),
        ("calls=10 dump 'sh=rm -r edgewise-profiles' calls=100 dump calls=1000", 1100),
        ("calls=10 'sh=rm edgewise-profiles/*; ./p calls=1' calls=100", 111),
        (
            "calls=10 'sh=cp -r edgewise-profiles copy; rm -r edgewise-profiles; mv copy edgewise-profiles' calls=100",
            115,
        ),
    ],
)
def test_a_directory_that_is_deleted_or_replaced(confined, steps, calls):
    done = confined.run(f"./p; ./p calls=5; ./p {steps}; edgewise report --fail-under 1")
    assert done.stderr == "" and confined.entries("work") == calls


LOSSES = {
    "a library": "./p setuid dlopen=./library.so calls=1",
    "library was loaded": "mkdir jail; cp library.so jail; ./p chroot=jail dlopen=/library.so calls=1; ! ls jail/tmp",
    "no slab left": "ulimit -f 100; ./p crowd=500",
    "deleted": "./p 'sh=rm -r edgewise-profiles' child=1",
}


@needs_root
@pytest.mark.parametrize("cause", LOSSES)
def test_a_loss_is_on_record_and_fails_gates(confined, cause):
    confined.run(f"({LOSSES[cause]})")
    for command in "merge . -o all.ewprof", "show all.ewprof", "report", "report -f html", "export", "snapshot -o s":
        assert cause in confined.run(f"edgewise {command}").stderr
    assert cause in (confined / "coverage-html/index.html").read_text()
    for command in "show --json", "report -f json":
        assert cause in json.loads(confined.out(f"edgewise {command} all.ewprof"))["lost"][0]
    confined.run("edgewise report all.ewprof --fail-under 1", status=3)
    confined.run("edgewise report all.ewprof --fail-under 1 --allow-lost-counts")
    use = "edgewise-cc -O2 -c confined.c -fprofile-use="
    assert all(cause in confined.fails(use + path) for path in ("all.ewprof", "edgewise-profiles"))
    confined.run(f"{use}all.ewprof -fedgewise-allow-lost-counts")
    confined.run("edgewise show --match --fail-under 1 all.ewprof", status=3)
    assert confined.run("edgewise reset; ./p calls=1; edgewise report --fail-under 1").stderr == ""


@needs_root
def test_a_full_disk_is_on_record(confined):
    script = """mkdir edgewise-profiles; mount -t tmpfs -o size=64k none edgewise-profiles
        ./p "sh=cat /dev/zero >edgewise-profiles/ballast 2>/dev/null || true" crowd=200; edgewise report --fail-under 1"""
    assert "the disk was full" in confined.run(f"unshare -m sh -c '{script}'", status=3).stderr


@needs_root
@pytest.mark.parametrize("load", ["dlopen=./library.so", "crowd=500"])
def test_a_warning_never_goes_into_the_programs_data(confined, load):
    confined.run(
        f"gcc -I$(dirname $(which edgewise))/../lib/edgewise/include confined.c filter.c -o plain; ulimit -f 100; ./p reuse=data setuid {load}; ./plain reuse=data setuid {load}"
    )
    assert (confined / "data").read_text() == ""


@needs_root
def test_pgo_takes_a_server_and_stops_at_a_loss(confined):
    pgo = "edgewise pgo --no-lto --build 'cc confined.c filter.c -o p -I$(dirname $(which edgewise))/../lib/edgewise/include' --train"
    confined.run(f"{pgo} './p setuid thread=1000'")
    assert confined.entries("work", "edgewise-pgo/profile.ewprof") == 1000
    for verbose in "", "--verbose":
        assert "--allow-lost-counts" in confined.fails(f"{pgo} './p calls=1; {NOBODY} ./p calls=1000' {verbose}")
    confined.run(f"{pgo} './p calls=1; {NOBODY} ./p calls=1000' --allow-lost-counts")


@needs_root
def test_users_who_share_a_directory_each_get_a_pool(confined):
    assert (
        confined.run(
            f"mkdir -m 1777 edgewise-profiles; for i in 1 2; do ./p calls=1; {NOBODY} ./p calls=10; done"
        ).stderr
        == ""
    )
    assert confined.entries("work") == 22 and len(list(confined.path.rglob("*.ewpool"))) == 2


@needs_root
def test_a_snapshot_finds_a_process_after_chroot_and_names_a_deletion(confined):
    confined.run("mkdir jail")
    steps = ["calls=7", "sh=echo", "chroot=jail", "sleep=60000"]
    with subprocess.Popen(["./p", *steps], cwd=confined.path, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            confined.run(
                f"until [ /proc/{server.pid}/root -ef jail ]; do sleep 0.01; done; edgewise snapshot -p {server.pid} -o s.ewprof"
            )
            assert "was deleted" in confined.fails(
                f"rm -r edgewise-profiles; edgewise snapshot -p {server.pid} -o s.ewprof"
            )
        finally:
            server.kill()
    assert confined.entries("work", "s.ewprof") == 7
