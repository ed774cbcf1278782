"""merge and show, and the format that profiles are stored in."""

import json
import random

import pytest
from conftest import TESTS, needs_llvm

GOLDEN = TESTS / "golden" / "1"


@pytest.fixture
def runs(work):
    work.copy("machine.c")
    work.run(
        "edgewise-cc -O2 -fprofile-generate machine.c; for i in 1 2 3; do EDGEWISE_PROFILE_DIR=r$i ./a.out $i; done"
    )
    return work


@needs_llvm
def test_the_order_and_grouping_of_inputs_do_not_matter(runs):
    runs.run(
        """edgewise merge -o all.ewprof r1 r2 r3; edgewise merge -o part.ewprof r3/* r1
        edgewise merge -o part.ewprof r2 part.ewprof; cmp all.ewprof part.ewprof"""
    )
    assert runs.entries("guarded", "all.ewprof") == 9000


@needs_llvm
def test_many_runs_give_at_once_what_they_give_one_by_one(runs):
    runs.run(
        """for i in $(seq 4 27); do EDGEWISE_PROFILE_DIR=r$i ./a.out $i; done
        edgewise merge -j1 -o raw.ewprof r?*; mkdir each; for i in $(seq 27); do edgewise merge -o each/$i.ewprof r$i; done
        edgewise merge -j1 -o merged.ewprof each; edgewise merge -o chain.ewprof r1
        for i in $(seq 2 27); do edgewise merge -o chain.ewprof chain.ewprof r$i; done
        cmp raw.ewprof chain.ewprof; cmp merged.ewprof chain.ewprof"""
    )


@needs_llvm
def test_merging_into_the_input_directory_can_be_repeated(runs):
    runs.run("for i in 1 2; do edgewise merge -o r1/all.ewprof r1; done")
    assert runs.entries("guarded", "r1/all.ewprof") == 3000


@needs_llvm
def test_show_lists_hot_functions_and_graphs(runs):
    summary = runs.out("edgewise show --top 2 r1")
    assert summary.startswith("runs           1\nfunctions      11, of which 11 ran\n")
    assert len(summary.splitlines()) == 8 and " next  machine.c:" in summary
    (check,) = json.loads(runs.out("edgewise show --json --function check r1"))["functions"]
    assert check["blocks"][0]["count"] == sum(edge["count"] for edge in check["edges"] if edge["from"] == 0) == 3000
    assert "no function named 'absent'" in runs.fails("edgewise show -f absent r1")


@needs_llvm
def test_a_damaged_input_is_named_and_the_old_output_stays(runs):
    runs.run("edgewise merge -o all.ewprof r1; cp all.ewprof kept; truncate -s -1 r2/*.ewdump; rm r3/*.ewnotes")
    assert ".ewdump: damaged profile" in runs.fails("edgewise merge -o all.ewprof r1 r2")
    assert ".ewnotes: cannot read" in runs.fails("edgewise merge -o all.ewprof r3")
    assert "cannot write" in runs.fails("edgewise merge -o no/such/place r1")
    runs.run("cmp all.ewprof kept; ! ls *.tmp")


@pytest.mark.parametrize("version", ["1", "2", "3"])
@pytest.mark.parametrize("profile", ["raw", "merged.ewprof"])
def test_every_format_still_opens(work, profile, version):
    golden = GOLDEN.parent / version
    shown = json.loads(work.out(f"edgewise show --json --function '*' {golden / profile}"))
    assert shown == json.loads((golden / "shown.json").read_text())


@pytest.mark.parametrize(
    "version, source, format", [("1", "programs/machine.c", "lcov"), ("3", "golden/3/choose.cpp", "lcov2")]
)
@pytest.mark.parametrize("profile", ["raw", "merged.ewprof"])
def test_every_format_still_reports_as_it_did(work, profile, version, source, format):
    golden = GOLDEN.parent / version
    report = work.out(f"cp {TESTS / source} .; edgewise report -f {format} --root . {golden / profile}")
    assert report.replace(f"{work}/", "") == (golden / "report.info").read_text()


def test_a_damaged_pool_is_refused_or_read_without_a_crash(work):
    work.run(f"cp -r {GOLDEN.parent}/2/raw .; chmod -R u+w raw")
    pool = max(work.path.glob("raw/*.ewpool"), key=lambda path: path.stat().st_size)
    whole, rng = pool.read_bytes(), random.Random(1)
    for damaged in whole[:100], whole[:-8], b"text" + whole[4:]:
        pool.write_bytes(damaged)
        assert f"{pool.name}: damaged profile" in work.fails("edgewise show raw")
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[rng.randrange(320)] ^= 1 << rng.randrange(8)
        pool.write_bytes(damaged)
        assert work.run("edgewise show raw", status=None).returncode in (0, 1)


def test_a_newer_format_says_so(work):
    whole = (GOLDEN / "merged.ewprof").read_bytes()
    work.write("new.ewprof", whole[:4] + b"\x09" + whole[5:])
    assert "format 9 is newer" in work.fails("edgewise show new.ewprof")


@pytest.mark.parametrize("suffix", [".ewnotes", ".ewdump", ".0.ewslab"])
def test_another_binarys_file_is_refused(work, suffix):
    first, second = sorted(path.name[:16] for path in GOLDEN.glob("raw/*.ewnotes"))
    work.run(f"cp -r {GOLDEN}/raw .; cp -f raw/{first}{suffix} raw/{second}{suffix}")
    assert f"{second}{suffix}: belongs to another binary" in work.fails("edgewise show raw")


def test_output_may_be_a_pipe_and_a_full_device_is_an_error(work):
    work.run(f"edgewise merge {GOLDEN}/raw -o file; edgewise merge file -o >(cat >piped); wait $!; cmp file piped")
    assert "No space left" in work.fails("edgewise merge file -o /dev/full")
    assert "No space left" in work.fails("edgewise show file >/dev/full")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("", "Usage: edgewise COMMAND"),
        ("show", "name at least one"),
        ("show --top ten x", "not a whole number"),
        ("merge x", "name the output"),
        ("merge --weighted-input 0,x -o y", "weight above 0"),
        ("overlap x", "name two profiles"),
        ("explain", "name a function"),
        ("import", "name the output"),
        ("snapshot", "name the output"),
        ("pgo --build make clean", "put each command in quotes"),
        ("report --fail-under-diff 5", "needs --diff"),
    ],
)
def test_a_mistake_in_the_command_line_is_named(work, arguments, message):
    assert message in work.run(f"edgewise {arguments}", status=2).stderr
