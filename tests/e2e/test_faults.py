"""Programs whose true line counts are known: each checked line ends in `/* expect: N */`."""

import os
import re
import tempfile
from pathlib import Path

import pytest
from conftest import TESTS, Workspace, needs_llvm, parse_lcov

pytestmark = needs_llvm
CASES = sorted(path.parent for path in TESTS.glob("faults/*/run.sh"))
MARK = re.compile(r"/\* expect: (\d+)(?:\.\.(\d+))? \*/")


def check(case, flags):
    # Not below pytest's own directory, which a case that drops privileges could not enter.
    with tempfile.TemporaryDirectory() as directory:
        work = Workspace(Path(directory))
        env = {**os.environ, "CC": "edgewise-cc", "CXX": "edgewise-c++", "CFLAGS": f"{flags} --coverage"}
        assert "edgewise:" not in work.run(f"sh {case}/run.sh", env=env).stderr
        report = parse_lcov(work.out("edgewise report --format lcov"))
    expected, wrong = 0, []
    for source in case.rglob("*.*"):
        for number, text in enumerate(source.read_text().splitlines(), 1):
            if mark := MARK.search(text):
                expected += 1
                (path,) = [p for p in report if p.endswith(f"/{source.relative_to(case)}")]
                count = report[path]["lines"].get(number, -1)
                if not int(mark[1]) <= count <= int(mark[2] or mark[1]):
                    wrong.append(f"{source.name}:{number}: {count}, not {mark[0]}")
    assert expected > 0
    assert wrong == []


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_counts_are_exact(case, flags):
    check(case, flags)


@pytest.mark.parametrize(
    "flags",
    ["-O1 -g", "-O3 -fPIC", "-Os -fno-pie -no-pie", "-O2 -flto=thin -fuse-ld=lld",
     "-O2 -flto -fuse-ld=lld", "-O2 -fuse-ld=gold -ffunction-sections -Wl,--gc-sections",
     "-O2 -fuse-ld=lld -fdata-sections -Wl,--gc-sections -s"],
)
@pytest.mark.parametrize("name", ["cxx_shared_header", "cxx_coroutines", "pure_functions", "fork"])
def test_counts_are_exact_in_other_builds(name, flags):
    check(TESTS / "faults" / name, flags)


@pytest.mark.parametrize("sanitizer", ["address", "undefined", "thread"])
@pytest.mark.parametrize("name", ["threads_many_short", "cxx_exceptions", "dlopen_twice"])
def test_sanitizers_find_nothing_in_our_counting(name, sanitizer):
    check(TESTS / "faults" / name, f"-O1 -fsanitize={sanitizer} -fno-sanitize-recover=all")
