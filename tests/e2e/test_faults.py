"""Programs whose true line counts are known: each checked line ends in `/* expect: N */`."""

import os
import re

import pytest
from conftest import TESTS, needs_llvm, needs_root, parse_lcov

pytestmark = needs_llvm
CASES = sorted(path.parent for path in TESTS.glob("faults/*/run.sh"))
MARK = re.compile(r"/\* expect: (\d+)(?:\.\.(\d+))? \*/")
REPORT = "edgewise report --format lcov --fail-under 0.1"


def check(work, case, flags, script="{run}; {report}", runs=1):
    env = {**os.environ, "CC": "edgewise-cc", "CXX": "edgewise-c++", "CFLAGS": f"{flags} --coverage"}
    done = work.run(script.format(run=f"sh {case}/run.sh >&2", report=REPORT), env=env)
    assert "edgewise: counts" not in done.stderr
    report = parse_lcov(done.stdout)
    expected, wrong = 0, []
    for source in case.rglob("*.*"):
        for number, text in enumerate(source.read_text().splitlines(), 1):
            if mark := MARK.search(text):
                expected += 1
                paths = [p for p in report if p.endswith(f"/{source.relative_to(case)}")]
                is_copied = not any(p.startswith(str(TESTS.resolve())) for p in paths)
                assert len(paths) == (runs if is_copied else 1)
                count = sum(report[path]["lines"].get(number, -1) for path in paths)
                if not runs * int(mark[1]) <= count <= runs * int(mark[2] or mark[1]):
                    wrong.append(f"{source.name}:{number}: {count}, not {mark[0]}")
    assert expected > 0
    assert wrong == []


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_counts_are_exact(open_work, case, flags):
    check(open_work, case, flags)


MOUNTS = {
    "overlayfs": "mkdir lower upper scratch; mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=scratch none in",
    "tmpfs": "mount -t tmpfs none in",
}


@needs_root
@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_counts_are_exact_on_a_containers_file_systems(open_work, case, mount):
    check(open_work, case, "-O2", f"mkdir in; unshare -m sh -ec '{MOUNTS[mount]}; cd in; {{run}}; {{report}}'")


@needs_root
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_counts_are_exact_when_two_pid_namespaces_share_a_directory(open_work, case):
    """Each has its own /dev/shm, as containers do: the OpenMP library names a file there by its process id."""
    script = """mkdir -m 777 shared one two; export EDGEWISE_PROFILE_DIR=$PWD/shared
        contain() {{ cd $1; unshare --pid --fork --mount-proc sh -c 'mount -t tmpfs shm /dev/shm; {run}; exit $?'; }}
        contain one & contain two; wait $!; cd ..; {report}"""
    check(open_work, case, "-O2", script, runs=2)


@pytest.mark.parametrize(
    "flags",
    [
        "-O1 -g",
        "-O3 -fPIC",
        "-Os -fno-pie -no-pie",
        "-O2 -flto=thin -fuse-ld=lld",
        "-O2 -flto -fuse-ld=lld",
        "-O2 -fuse-ld=gold -ffunction-sections -Wl,--gc-sections",
        "-O2 -fuse-ld=lld -fdata-sections -Wl,--gc-sections -s",
    ],
)
@pytest.mark.parametrize("name", ["cxx_shared_header", "cxx_coroutines", "pure_functions", "fork", "scheduled_fibers"])
def test_counts_are_exact_in_other_builds(open_work, name, flags):
    check(open_work, TESTS / "faults" / name, flags)


@pytest.mark.parametrize("sanitizer", ["address", "undefined", "thread"])
@pytest.mark.parametrize("name", ["threads_many_short", "cxx_exceptions", "dlopen_twice"])
def test_sanitizers_find_nothing_in_our_counting(open_work, name, sanitizer):
    check(open_work, TESTS / "faults" / name, f"-O1 -fsanitize={sanitizer} -fno-sanitize-recover=all")
