"""Profiles too large to read whole: they must give what reading them whole gives."""

import json

import pytest
from conftest import BIN, TESTS, Workspace, needs_llvm

GOLDEN = TESTS / "golden" / "1" / "merged.ewprof"
ENLARGE = BIN.parent / "bench" / "enlarge"
COPIES = 10000


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Two profiles with half of their names in common."""
    place = Workspace(tmp_path_factory.mktemp("large"))
    place.run(f"{ENLARGE} {GOLDEN} {2 * COPIES} one; {ENLARGE} {GOLDEN} {COPIES} half; {ENLARGE} half 1 other")
    assert min((place / name).stat().st_size for name in ("one", "other")) > 4 << 20
    return place


def test_merging_by_slices_gives_the_same_bytes(large, work):
    # What comes through a pipe is read whole.
    work.run(
        f"""edgewise merge {large}/one --weighted-input 3,{large}/other {GOLDEN} -o sliced
        edgewise merge <(cat {large}/one) --weighted-input 3,<(cat {large}/other) {GOLDEN} -o whole; cmp sliced whole
        edgewise merge -j1 sliced -o sliced; cmp sliced whole"""
    )


def test_show_and_overlap_see_every_slice(large, work):
    small, shown = (json.loads(work.out(f"edgewise show --json --top 3 {path}")) for path in (GOLDEN, large / "one"))
    for field in "function_count", "functions_run", "total":
        assert shown[field] == (2 * COPIES + 1) * small[field]
    assert [function["weight"] for function in shown["functions"]] == 3 * [small["functions"][0]["weight"]]
    assert work.entries("g*77guarded", large / "one") == 2 * COPIES // 100 * work.entries("guarded", GOLDEN)
    overlap = json.loads(work.out(f"edgewise overlap --json {large}/one {large}/half"))["overlap"]
    assert overlap == pytest.approx((COPIES + 1) / (2 * COPIES + 1))


@pytest.mark.parametrize(
    "command", ["show -n 0 {one}", "show -n 7 {one}", "show -n 30000 {one}", "overlap -n 50 {one} {other}"]
)
def test_show_and_overlap_by_slices_print_the_same(large, work, command):
    sliced, whole = (
        work.out(f"edgewise {command.format(one=form % 'one', other=form % 'other')} --json")
        for form in (f"{large}/%s", f"<(cat {large}/%s)")
    )
    assert sliced == whole


def test_overlap_of_a_large_profile_and_a_small_one(large, work):
    for pair in f"{large}/one {GOLDEN}", f"{GOLDEN} {large}/one":
        overlap = json.loads(work.out(f"edgewise overlap --json {pair}"))["overlap"]
        assert overlap == pytest.approx(1 / (2 * COPIES + 1), rel=1e-4)


def test_thousands_of_small_profiles_add_up_and_each_is_checked(work):
    work.write("list", "".join(f"{1 + number % 2},{GOLDEN}\n" for number in range(12000)))
    work.run(f"edgewise merge --weighted-input 18000,{GOLDEN} -o expected")
    work.run("edgewise merge -j1 -f list -o out; cmp out expected")
    whole = GOLDEN.read_bytes()
    spoiled = range(0, len(whole), 97)
    for at in spoiled:
        work.write(f"bad/{at}.ewprof", whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    warnings = work.run(f"edgewise merge --skip-damaged --weighted-input 18000,{GOLDEN} bad -o out").stderr
    assert f"skipped {len(spoiled)} of" in warnings and (work / "out").read_bytes() == (work / "expected").read_bytes()


def llvm_text(functions, counters=300):
    record = f"# Func Hash:\n7\n{counters}\n" + "".join(f"{count}\n" for count in range(counters))
    return ":ir\n" + "".join(f"f{number}\n{record}\n" for number in functions)


def test_large_llvm_profiles_are_shared_among_the_workers(work):
    texts = {"a": range(2000), "b": range(1000, 3000), "small": range(1990, 3010, 10)}
    for name, functions in texts.items():
        work.write(f"{name}.proftext", llvm_text(functions))
        work.run(f"edgewise merge {name}.proftext -o {name}")
    assert (work / "a").stat().st_size > 4 << 20
    work.write("other.proftext", llvm_text(range(2000), counters=301))
    work.run(
        """edgewise merge a.proftext --weighted-input 3,b.proftext small.proftext -o expected
        for j in 1 2 5; do edgewise merge -j$j a --weighted-input 3,b small -o out; cmp out expected; done
        edgewise merge other.proftext -o other; LC_ALL=C sed s/f1234/g1234/ b >bad"""
    )
    assert "has other counters" in work.fails("edgewise merge -j3 a other -o out")
    assert "bad: damaged LLVM profile" in work.fails("edgewise merge -j3 a bad -o out")
    assert "skipped 1 of 2" in work.run("edgewise merge -j3 --skip-damaged bad a -o out; cmp out a").stderr


def test_damage_anywhere_stops_a_merge_or_is_skipped(large, work):
    whole = bytearray((large / "one").read_bytes())
    whole[-5000] ^= 1
    work.write("bad", bytes(whole))
    assert "bad: damaged profile" in work.fails(f"edgewise merge bad {GOLDEN} -o out")
    work.run(
        f"edgewise merge --skip-damaged bad {GOLDEN} -o out; edgewise merge {GOLDEN} -o expected; cmp out expected"
    )


@needs_llvm
def test_a_compile_finds_a_renamed_function_and_checks_what_it_reads(large, work):
    work.write(
        "a.c",
        """volatile int sink;
        void zz_old(int n) { for (int i = 0; i < n; i++) if (i % 7 == 3) sink += 41; else sink ^= i; }
        int main(void) { zz_old(1000); }""",
    )
    work.run(
        f"edgewise-cc -O2 -fprofile-generate=raw a.c; ./a.out; edgewise merge raw {large}/one -o all; sed -i s/zz_old/new/ a.c"
    )
    matched = json.loads(work.out("edgewise-cc -O2 -fprofile-use=all -c a.c; edgewise show --json --match=a.o raw"))
    assert {(f["name"], f["now"], f["kept"]) for f in matched["functions"]} == {
        ("zz_old", "new", 1),
        ("main", "main", 1),
    }
    whole = (work / "all").read_bytes()
    for damaged in whole[:-1], whole[:-1] + bytes([whole[-1] ^ 1]):
        work.write("all", damaged)
        assert "all: damaged profile" in work.fails("edgewise-cc -O2 -fprofile-use=all -c a.c")


@needs_llvm
def test_a_large_directory_is_summed_once_and_again_when_it_changes(large, work):
    work.write("a.c", "int main(int argc, char **argv) { return argc > 1; }")
    work.run(f"edgewise-cc -fprofile-generate=raw a.c; ./a.out; cp {large}/half raw/half.ewprof")
    use = "edgewise-cc -O2 -fprofile-use=raw -S -emit-llvm a.c -o -"
    for runs in 1, 2, 3:  # the later runs only add to a slab
        assert f'"function_entry_count", i64 {runs}}}' in work.out(use)
        (cache,) = work.path.glob("raw/*.ewcache")
        made = cache.stat().st_mtime_ns
        assert f'"function_entry_count", i64 {runs}}}' in work.out(use) and cache.stat().st_mtime_ns == made
        work.run("./a.out")
    work.run(f"{use}; truncate -s 100 raw/*.ewcache")
    assert '"function_entry_count", i64 4}' in work.out(use)
