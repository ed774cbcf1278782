"""merge on all three kinds of profile, judged by llvm-profdata and gcov-tool; and overlap."""

import json
import re

import pytest
from conftest import TESTS, llvm, needs_llvm

GOLDEN = TESTS / "golden" / "1"


def llvm_runs(work, flags):
    work.copy("machine.c")
    work.run(
        f"{llvm('clang')} -O2 {flags} machine.c; for i in 1 2 3; do LLVM_PROFILE_FILE=raw/$i.profraw ./a.out $i; done"
    )


def dump(work, profile):
    return work.out(f"{llvm('llvm-profdata')} merge --text {profile} -o -")


@needs_llvm
@pytest.mark.parametrize(
    "flags, use",
    [
        ("-fprofile-generate", "-fprofile-use"),
        ("-fcs-profile-generate", "-fprofile-use"),
        (
            "-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc",
            "-fcoverage-mapping -fcoverage-mcdc -fprofile-instr-generate -fprofile-instr-use",
        ),
    ],
)
def test_llvm_profiles_merge_as_llvm_profdata_does(work, flags, use):
    llvm_runs(work, flags)
    profdata = llvm("llvm-profdata")
    inputs = "-weighted-input=3,raw/1.profraw raw/2.profraw raw/3.profraw"
    work.run(f"{profdata} merge {inputs} -o theirs; edgewise merge {inputs} -output=ours")
    assert dump(work, "ours") == dump(work, "theirs")
    summaries = [
        work.out(f"{profdata} show --detailed-summary {'--showcs' if 'cs' in flags else ''} {name}")
        for name in ("ours", "theirs")
    ]
    assert summaries[0] == summaries[1]
    assert work.out(f"edgewise merge -text {inputs} -o -") == dump(work, "theirs")

    # From indexed, text and piped inputs, and two raw profiles in one file.
    work.run(
        f"""{profdata} merge --text -weighted-input=3,raw/1.profraw -o - | sed 's/$/\\r/' >one.txt
        cat raw/2.profraw raw/3.profraw | edgewise merge - -o two; edgewise merge one.txt two -o two"""
    )
    assert dump(work, "two") == dump(work, "theirs")
    if "mapping" in flags:
        reports = [work.out(f"{llvm('llvm-cov')} export a.out -instr-profile={name}") for name in ("ours", "theirs")]
        assert reports[0] == reports[1]
        use = "-fprofile-instr-use"
    code = [
        work.run(f"{llvm('clang')} -O2 -Werror {use}={name} -S machine.c -o -").stdout for name in ("ours", "theirs")
    ]
    assert code[0] == code[1]


@needs_llvm
def test_raw_profiles_of_several_programs_and_load_addresses_keep_their_targets(work):
    work.copy("machine.c")
    work.write(
        "other.c",
        "int first(void) { return 1; } int (*volatile keep)(void) = first; int main(void) { return !keep(); }",
    )
    work.run(
        f"""cc="{llvm('clang')} -O2 -fprofile-generate"; $cc machine.c -o a; $cc machine.c -falign-functions=64 -o b; $cc other.c -o c
        n=0; for program in a a b c a b b; do LLVM_PROFILE_FILE=raw/$((++n)).profraw ./$program; done
        {llvm('llvm-profdata')} merge raw -o theirs; edgewise merge -j1 raw -o ours"""
    )
    assert dump(work, "ours") == dump(work, "theirs") and "by_switch:" in dump(work, "ours")


def gcda_numbers(work, path):
    """Each counter record of gcov-dump, with value lists in a canonical order."""
    records = []
    for kind, text in re.findall(
        r"COUNTERS (\w+) \d+ counts[^\n]*\n((?:[^\n]* +\d+: [-\d ]+\n)*)", work.out(f"gcov-dump -l {path}")
    ):
        numbers = [int(n) for row in re.findall(r"\d+: ([-\d ]+)\n", text) for n in row.split()]
        sites = []
        while kind in ("topn", "indirect_call") and numbers:
            total, length, *numbers = numbers
            pairs, numbers = numbers[: 2 * length], numbers[2 * length :]
            sites += [(abs(total), sorted(zip(pairs[::2], pairs[1::2])) if total > 0 else None)] if total else []
        records.append((kind, sites or (numbers if any(numbers) else [])))
    return records


def test_gcda_trees_merge_as_gcov_tool_does(work):
    work.copy("machine.c")
    work.run(
        """gcc -O2 -fprofile-generate -c machine.c; gcc -fprofile-generate machine.o
        for i in 1 2 3; do ./a.out $i; mkdir -p $i/sub; mv machine.gcda $i/sub; done
        gcov-tool merge 1 2 -o both; gcov-tool merge both 3 -o theirs; edgewise merge 3 1 2 -o ours"""
    )
    ours = gcda_numbers(work, "ours/sub/machine.gcda")
    assert {"arcs", "indirect_call", "time_profiler"} <= {kind for kind, numbers in ours if numbers}
    # gcov-tool 12 keeps only one input's value lists, so for those the judge is gcc's own runtime.
    work.run("for i in 1 2 3; do ./a.out $i; done")
    judges = zip(gcda_numbers(work, "theirs/sub/machine.gcda"), gcda_numbers(work, "machine.gcda"), strict=True)
    assert ours == [runtime if tool[0] in ("topn", "indirect_call") else tool for tool, runtime in judges]
    work.run("cp ours/sub/machine.gcda .; gcc -O2 -Werror -Wmissing-profile -fprofile-use -c machine.c")
    work.run("edgewise merge 2 1 3 -o again; cmp again/sub/machine.gcda machine.gcda")
    work.run("edgewise merge 1 2 -o part; edgewise merge 3 part -o part")
    assert gcda_numbers(work, "part/sub/machine.gcda") == ours  # one site has over 32 values
    work.run(
        "gcc -O0 --coverage -c machine.c; gcc --coverage machine.o; rm machine.gcda; ./a.out; mv machine.gcda 2/sub"
    )
    assert "another compilation" in work.fails("edgewise merge 1 2 -o ours")


@needs_llvm
def test_shards_merge_in_a_tree_with_gnu_parallel(work):
    work.copy("machine.c")
    work.run(
        """edgewise-cc -O2 -fprofile-generate machine.c
        seq 12 | parallel --will-cite 'EDGEWISE_PROFILE_DIR=runs/{} ./a.out {}'; mkdir parts
        ls -d runs/* | parallel --will-cite -n5 'edgewise merge -o parts/{#}.ewprof {}'
        edgewise merge -o tree.ewprof parts; ls -dr runs/* | edgewise merge -j1 -f - -o flat.ewprof
        cmp tree.ewprof flat.ewprof"""
    )
    (main,) = json.loads(work.out("edgewise show --json -f main tree.ewprof"))["functions"]
    (call,) = [site["values"] for site in main["sites"] if site["kind"] == "call"]
    assert [value["value"] for value in call] == ["by_computed_goto", "by_switch"]


def test_weights_multiply_and_sums_saturate(work):
    work.run(f"cp -r {GOLDEN}/raw 'a b'; cp {GOLDEN}/merged.ewprof m")
    work.write("list", "\ufeff# shards\r\n2,a b\r\n\r\n 3,m \r\n")
    once = work.entries("guarded", "m")
    work.run("edgewise merge -f list - -o six <m")
    assert work.entries("guarded", "six") == 6 * once
    work.run("edgewise merge --weighted-input 999999999999999999,six -o six")
    assert json.loads(work.out("edgewise show --json six"))["largest"] == 2**64 - 1


@needs_llvm
def test_kinds_that_cannot_be_mixed_are_refused(work):
    llvm_runs(work, "-fprofile-instr-generate")
    work.run("mv raw front")
    llvm_runs(work, "-fprofile-generate")
    assert "-fprofile-instr-generate" in work.fails("edgewise merge raw front -o out")
    assert "is an LLVM profile and" in work.fails(f"edgewise merge raw {GOLDEN}/raw -o out")
    assert "is gcov data" in work.fails(f"edgewise merge raw {TESTS}/golden/gcc/14.gcda -o out")
    assert not (work / "out").exists()


@needs_llvm
def test_skipped_inputs_are_listed_and_add_nothing(work):
    llvm_runs(work, "-fprofile-generate")
    work.run(
        f"""truncate -s -20 raw/2.profraw; : >raw/4.profraw; cp -r {GOLDEN}/raw bad; rm $(ls bad/* | head -3)
        cp -r bad good; truncate -s -8 bad/*.ewslab"""
    )
    for inputs, sound, named in ("raw", "raw/[13].*", "2.profraw: damaged"), ("bad good", "good", ".ewslab: damaged"):
        assert named in work.fails(f"edgewise merge {inputs} -o out")
        assert named in work.run(f"edgewise merge --skip-damaged {inputs} -o out").stderr
        work.run(f"edgewise merge {sound} -o expected; cmp out expected")
    assert "no input could be read" in work.fails("edgewise merge --skip-damaged bad -o out")


@needs_llvm
def test_overlap_finds_what_training_missed(work):
    work.write(
        "two.c",
        """
        volatile int sink;
        __attribute__((noinline)) void left(void) { for (int i = 0; i < 1000; i++) sink++; }
        __attribute__((noinline)) void right(void) { for (int i = 0; i < 1000; i++) sink--; }
        int main(int argc, char **argv) { left(); if (argc > 1) right(); }""",
    )
    work.run(
        """edgewise-cc -O2 -fprofile-generate=a two.c; ./a.out; EDGEWISE_PROFILE_DIR=b ./a.out both
        edgewise merge --weighted-input 7,a -o seven"""
    )
    assert work.out("edgewise overlap a seven").startswith("overlap 100.00%\n")
    result = json.loads(work.out("edgewise overlap --json a b"))
    assert result["overlap"] == pytest.approx(0.5, abs=0.01)
    assert {f["name"]: round(f["alike"]) for f in result["functions"][:2]} == {"left": 1, "right": 0}


@needs_llvm
def test_sparse_and_failure_mode_act_as_in_llvm_profdata(work):
    work.write("a.c", "int unused(int n) { return n ? 3 : n; } int main(void) { return 0; }")
    work.run(f"{llvm('clang')} -fprofile-instr-generate a.c; ./a.out; head -c 130 default.profraw >cut.profraw")
    inputs = "-sparse -failure-mode=all default.profraw cut.profraw"
    work.run(f"{llvm('llvm-profdata')} merge {inputs} -o theirs; edgewise merge {inputs} -o ours")
    assert dump(work, "ours") == dump(work, "theirs") and "unused" not in dump(work, "ours")
    assert "use llvm-profdata" in work.fails(
        f"{llvm('clang')} -fprofile-generate -mllvm -pgo-block-coverage a.c; LLVM_PROFILE_FILE=p ./a.out; edgewise merge p -o out"
    )


@needs_llvm
def test_clangs_gcda_trees_merge_as_its_runtime_does(work):
    work.copy("machine.c")
    work.run(
        f"""{llvm('clang')} --coverage -c machine.c; {llvm('clang')} --coverage machine.o
        for i in 1 2; do ./a.out $i; mkdir $i; mv machine.gcda $i; done; ./a.out 1; ./a.out 2; edgewise merge 1 2 -o sum"""
    )
    assert (work / "sum/machine.gcda").read_bytes() == (work / "machine.gcda").read_bytes()


@pytest.mark.parametrize("flag", ["-fprofile-generate", "-fprofile-instr-generate"])
def test_profiles_of_clang_14_merge_into_one_that_it_reads(work, flag):
    work.copy("machine.c")
    work.run(
        f"""clang-14 -w -O2 {flag} machine.c; for i in 1 2; do LLVM_PROFILE_FILE=raw/$i.profraw ./a.out $i; done
        llvm-profdata-14 merge raw -o theirs; edgewise merge raw -o ours"""
    )
    ours, theirs = (work.out(f"llvm-profdata-14 merge --text {name} -o -") for name in ("ours", "theirs"))
    assert ours == theirs and "main" in ours


@needs_llvm
def test_binary_ids_are_kept(work):
    work.write("a.c", "int main(void) { return 0; }")
    for id in "0102030405", "aabbccddeeff00112233445566778899":
        work.run(f"{llvm('clang')} -Wl,--build-id=0x{id} -fprofile-instr-generate a.c; LLVM_PROFILE_FILE={id} ./a.out")
    work.run("edgewise merge aa* -o part; edgewise merge part 01* aa* -o all")
    shown = work.out(f"{llvm('llvm-profdata')} show --binary-ids all")
    assert shown.split()[-2:] == ["0102030405", "aabbccddeeff00112233445566778899"]
