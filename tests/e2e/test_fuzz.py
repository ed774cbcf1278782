"""Runs each harness of tests/fuzz briefly, from seeds made here; and bombs under a memory cap.

For a longer search: EDGEWISE_FUZZ_SECONDS=600 make check-local PYTEST_FLAGS='-k reader'
"""

import os
import re
import struct
import zlib

import pytest
from conftest import BIN, TESTS, llvm, needs_llvm

pytestmark = needs_llvm
GOLDEN = TESTS / "golden"


def frames(data):
    """The plain contents of a series of our frames."""
    while data:
        (size,) = struct.unpack_from("<I", data, 12)
        yield zlib.decompress(data[24 : 24 + size])
        data = data[24 + size :]


def two(first, second=b""):
    return struct.pack("<I", len(first)) + first + second


def section(work, file, name):
    work.run(f"objcopy --dump-section {name}=section {file} /dev/null")
    return (work / "section").read_bytes()


def own(work):
    work.run(
        """edgewise-cc -O2 -fprofile-generate=raw machine.c; ./a.out; edgewise merge -o merged raw
        edgewise-cc -O2 -fprofile-use=merged -c machine.c"""
    )
    merged, notes, dump = [
        next(work.path.glob(name)).read_bytes() for name in ("merged", "raw/*.ewnotes", "raw/*.ewdump")
    ]
    index, directory, descriptions, counts = frames(merged)
    journal = b"".join(frames(section(work, "machine.o", ".debug.edgewise_journal")))
    parts = [
        two(merged),
        two(list(frames(notes))[1], *frames(dump)),
        two(descriptions, counts),
        two(index, directory),
        two(journal),
    ]
    _, _, *mapped = frames((GOLDEN / "3" / "merged.ewprof").read_bytes())
    return [*(bytes([kind]) + part for kind, part in enumerate(parts)), b"\2" + two(*mapped)]


def gcov(work):
    stems = [GOLDEN / "gcc" / version for version in ("9", "14", "16")]
    for name, compiler in ("gcc", "gcc -fprofile-generate -ftest-coverage"), ("clang", f"{llvm('clang')} --coverage"):
        work.run(f"{compiler} -c {GOLDEN}/gcc/choice.c -o {name}.o; {compiler} {name}.o; ./a.out || true")
        stems.append(work / name)
    return [two(stem.with_suffix(".gcno").read_bytes(), stem.with_suffix(".gcda").read_bytes()) for stem in stems]


def llvm_profiles(work):
    for name, flags in ("ir", "-fprofile-generate"), (
        "front",
        "-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc",
    ):
        work.run(
            f"""{llvm('clang')} -O1 {flags} machine.c; LLVM_PROFILE_FILE=p.{name} ./a.out
            edgewise merge p.{name} -o p.{name}.indexed; edgewise merge --text p.{name} -o p.{name}.text"""
        )
    return [path.read_bytes() for path in work.path.glob("p.*")]


def objects(work):
    work.write("small.c", "int twice(int n) { return n > 0 ? 2 * n : 0; }")
    work.run(
        """edgewise-cc --coverage -c small.c; ar rc small.a small.o
        edgewise-cc -O2 -fedgewise-sampling -shared -nostdlib -fuse-ld=lld small.c -o small.so"""
    )
    work.run(f"{llvm('clang')} -fprofile-instr-generate -fcoverage-mapping -c small.c -o small.mapped")
    return [(work / f"small.{suffix}").read_bytes() for suffix in ("o", "a", "so", "mapped")]


def table(work):
    work.run("edgewise-cc -O2 -fedgewise-sampling machine.c")
    _, graphs = frames(section(work, "a.out", ".edgewise_landmarks"))
    return [two(section(work, "a.out", ".pseudo_probe"), graphs.partition(b"\0")[2])]


def blockmap(work):
    """An interpreter: a dispatch, three cases that go back to it, and an exit."""
    edges = {0: {1: 100}, 1: {2: 40, 3: 30, 4: 29, 5: 1}, 2: {1: 100}, 3: {1: 100}, 4: {1: 95, 5: 5}, 5: {}}
    numbers = [0, 0, 0]
    for block, successors in edges.items():
        numbers += [1, block, 2 * (block == 1), *(n for edge in successors.items() for n in (2, *edge))]
    return [bytes(numbers + [n for block in edges for n in (3, block, 20)])]


def text(work):
    work.run("edgewise-cc -O2 -fprofile-generate=raw machine.c; ./a.out; edgewise merge --text raw -o text")
    written_by_hand = [
        re.search(r"(?ms)^edgewise-profile.*?^end\n", path.read_text()) for path in (TESTS / "ir").glob("*.ll")
    ]
    mapped = work.out(f"edgewise merge --text {GOLDEN}/3/merged.ewprof -o /dev/stdout").encode()
    return [(work / "text").read_bytes(), mapped, *(found[0].encode() for found in written_by_hand if found)]


def diff(work):
    work.run(
        """git init -q; echo 1 > 'é "b".c'; git add .; sed -i '5d; 20s/$/ x/; 30a y' machine.c; printf 2 > 'é "b".c'
        git diff > git.diff; git show :machine.c | diff -u - machine.c > plain.diff || true"""
    )
    return [path.read_bytes() for path in work.path.glob("*.diff")]


def records_of_tests(_):
    raw = GOLDEN / "3" / "tests"
    _, module = frames(next(raw.glob("*.ewnotes")).read_bytes())
    merged = (GOLDEN / "3" / "tests.ewprof").read_bytes()
    section = merged[merged.index(b"EWPF\3\0\13\0") :]
    rest = section[24 + struct.unpack_from("<I", section, 12)[0] :]
    return [two(module, next(raw.glob("*.ewtests")).read_bytes()[16:]), two(next(frames(section)), rest)]


def sources(_):
    texts = [path.read_bytes() for path in sorted((TESTS / "impact").glob("*/*.[ch]*"))]
    return [two(text, text.replace(b"1", b"2")) for text in texts]


def tracefile(work):
    return [work.out("edgewise-cc --coverage machine.c; ./a.out > /dev/null; edgewise report --format lcov").encode()]


def perf(work):
    """A program, a library mapped by its parent, and samples in both."""
    return [
        b"0123abcd /bin/a b\nfeed /lib/c.so\n"
        b" 7 PERF_RECORD_MMAP2 7/7: [0x551000(0x2000) @ 0x1000 fe:00 12 0]: r-xp /bin/a b\n"
        b" 0 PERF_RECORD_MMAP 6/6: [0x7f0000(0x9000) @ 0]: x /lib/c.so\n"
        b" 7  250000  551139 (/bin/a b)\n 8  250000  7f1400 (/lib/c.so)\n"
    ]


SEEDS = {
    "text": text,
    "diff": diff,
    "tracefile": tracefile,
    "perf": perf,
    "own": own,
    "gcov": gcov,
    "llvm": llvm_profiles,
    "object": objects,
    "table": table,
    "blockmap": blockmap,
    "tests": records_of_tests,
    "sources": sources,
}


@pytest.mark.parametrize("reader", SEEDS)
def test_no_input_breaks_a_reader(work, reader):
    work.copy("machine.c")
    for number, seed in enumerate(SEEDS[reader](work)):
        work.write(f"seeds/{number}", seed)
    seconds = os.environ.get("EDGEWISE_FUZZ_SECONDS")
    length = (
        f"-max_total_time={seconds}"
        if seconds
        else f"-seed=1 -runs={3000 if reader == 'sources' else 15000} -max_total_time=20"
    )
    work.run(
        f"{BIN.parent}/tests/fuzz/{reader} {length} -timeout=10 -malloc_limit_mb=256 seeds 2>&1 | tail -40",
        timeout=None,
    )


def leb(number):
    return bytes([number & 127 | 128]) + leb(number >> 7) if number > 127 else bytes([number])


def raw_llvm(records=1, counters=1, names=b""):
    header = [0xFF6C70726F667281, 10 | 1 << 56, 0, records, 0, counters, 0, 0, 0, len(names), 0, 0, 0, 0, 0, 2]
    record = struct.pack("<6QI3H2xI", 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0)
    return struct.pack("<16Q", *header) + record + bytes(8) + names + bytes(-len(names) % 8)


def names_bomb():
    packer = zlib.compressobj(9)
    packed = b"".join(packer.compress(bytes(1 << 20)) for _ in range(400)) + packer.flush()
    return raw_llvm(names=leb(400 << 20) + leb(len(packed)) + packed)


def gcda(kind, length):
    """A thousand functions, each with that many bytes of zeros, given by their number alone."""
    function = struct.pack("<5I", 0x01000000, 12, 1, 2, 3) + struct.pack("<Ii", 0x01A10000 + 0x20000 * kind, -length)
    return b"adcg*22B" + bytes(8) + function * 1000 + bytes(4)


BOMBS = {
    "names.profraw": names_bomb,
    "records.profraw": lambda: raw_llvm(records=1 << 40),
    "counters.profraw": lambda: raw_llvm(counters=1 << 60),
    "counters.proftext": lambda: b":ir\nmain\n1\n4000000000\n1\n",
    "values.gcda": lambda: gcda(3, 1 << 26),
    "arcs.gcda": lambda: gcda(0, 1 << 30),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_by_name_under_a_memory_cap(work, name):
    work.write(name, BOMBS[name]())
    assert f"error: {name}:" in work.fails(f"ulimit -v 100000 -t 2; edgewise merge -j1 {name} -o out")
