"""Writes random loops over bytes, for tests/programs/scan_driver.c."""

import random
from dataclasses import dataclass


@dataclass
class Scan:
    """`body` sees the bytes `a` and `b`, the bound `n`, and `key`. The other fields are those of scans.h."""

    body: str
    usual: bytes = b"etaoin"
    stop: int = 0
    key: int = 0
    direction: int = 1
    byte: str = "uint8_t"


def source(scans: dict[str, Scan]) -> str:
    text, rows = '#include "scans.h"\n', ""
    for name, scan in scans.items():
        text += f"""static uint64_t {name}(const void *x, const void *y, size_t n, int key) {{
            const {scan.byte} *a = x, *b = y;
            {scan.body}
        }}\n"""
        usual = "".join(f"\\{byte:o}" for byte in scan.usual)
        rows += f'{{"{name}", {name}, "{usual}", {scan.stop}, {scan.key}, {scan.direction}}},\n'
    return f"{text}const struct scan SCANS[] = {{\n{rows}{{0}}}};\n"


def _value(scan: Scan, byte: int) -> int:
    return byte - 256 if scan.byte == "int8_t" and byte > 127 else byte


def _class_test(rng: random.Random, scan: Scan) -> str:
    ranges = [(first, min(255, first + rng.choice([0, 0, 1, 9, 25, 90]))) for first in rng.sample(range(1, 256), 4)]
    ranges = ranges[: rng.randint(1, 4)]
    inside = {byte for first, last in ranges for byte in range(first, last + 1)}
    spelling = rng.choice(["comparisons", "comparisons", "switch", "table"])
    if spelling == "table":
        entries = ",".join(str(rng.randrange(4) + 4 * (byte in inside)) for byte in range(256))
        scan.body += f"static const uint8_t table[] = {{{entries}}};\n"
        test = "table[(uint8_t)(c = AT(A))] & 4"
    elif spelling == "switch":
        cases = "".join(f"case {_value(scan, byte)}: " for byte in sorted(inside))
        test = f"({{ int in = 0; switch (c = AT(A)) {{ {cases} in = 1; }} in; }})"
    else:
        joint = rng.choice([" || ", " | "])
        test = "c = AT(A), " + joint.join(f"((uint8_t)c >= {first} && (uint8_t)c <= {last})" for first, last in ranges)
    going, ending = sorted(inside), sorted(set(range(256)) - inside)
    if rng.random() < 0.4 and len(ending) > 1:
        test, going, ending = f"!({test})", ending, going
    scan.usual, scan.stop = bytes(rng.choices([byte for byte in going if byte], k=8)), rng.choice(ending)
    return test


def _byte_test(rng: random.Random, scan: Scan) -> str:
    """An expression that holds for `scan.usual`, in the pointers A and B. It may set `c` and `d`."""
    kind = rng.choice(["class", "class", "class", "search", "skip", "order", "equal", "equal", "string", "pair"])
    key = rng.choice(["key", f"({scan.byte})key"])
    if kind == "class":
        return _class_test(rng, scan)
    if kind == "search":
        scan.key = _value(scan, rng.choice([10, 200]))
        return f"(c = AT(A)) != {key} && c" if rng.random() < 0.5 else f"(c = AT(A)) && c != {key}"
    if kind == "skip":
        scan.usual = bytes([rng.choice([32, 200])])
        scan.key = _value(scan, scan.usual[0])
        return f"(c = AT(A)) == {key}"
    if kind == "order":
        scan.key = 40
        return f"(c = AT(A)) {rng.choice(['>', '>='])} {key} && c"
    if kind == "equal":
        return f"(c = AT(A)) {rng.choice(['==', '==', '>='])} (d = AT(B))"
    if kind == "string":
        return rng.choice(["(c = AT(A)) && c == (d = AT(B))", "(c = AT(A)) == (d = AT(B)) && d"])
    return f"(c = AT(A)) && c != AT(A + {rng.choice([-2, -1, 1, 3])}) - {rng.choice([0, 0, 300])}"


def generate(rng: random.Random) -> Scan:
    scan = Scan("", byte=rng.choice(["uint8_t", "int8_t"]), direction=rng.choice([1, 1, 1, 1, -1]))
    test = _byte_test(rng, scan)
    if "AT(A + " in test:
        scan.usual = bytes(range(1, 120))
    sign = "+" if scan.direction > 0 else "-"
    index = rng.choice(["", "", "size_t", "unsigned", "int", "uint8_t"])
    if index:
        start = rng.choice([0, 0, 3]) if scan.direction > 0 else rng.choice([165, 200])
        scan.body += f"{index} i = {start} + (n > 999), end = i {sign} n; a -= i; b -= i;\n"
        first, second, step, moving, position = "(a + i)", "(b + i)", f"i{sign}{sign};", "i", "i"
    else:
        scan.body += f"const {scan.byte} *p = a, *q = b, *end = a {sign} n;\n"
        first, second, step, moving, position = "p", "q", f"p{sign}{sign}; q{sign}{sign};", "p", "(p - a + (q - b) * 3)"
    test = test.replace("AT(A", f"AT({first}").replace("AT(B", f"AT({second}")
    scan.body += "int c = 1, d = 2, before = 3; short count = key; long left = n;\n"
    step += (
        rng.choice(["", "", "", "count += 3;", "count--;", "before = c;", "saved[0] = left;", "saved[1] = c;"])
        + " left--;"
    )

    toward = "<" if scan.direction > 0 else ">"
    bounds = [f"{moving} {toward} end", f"{moving} {toward}= end", f"{moving} != end", "left > 0", "left >= 0", "1"]
    bound = " && ".join(rng.sample([*bounds, "1", "n != 7"], rng.choice([1, 1, 2])))
    copies = rng.choice([1, 1, 1, 1, 1, 2, 4, 8, 3])
    exits = rng.choice([["break;"], ["break;"], ["goto other;"], ["break;", "goto other;"], ["{ count++; break; }"]])
    if copies == 1 and rng.random() < 0.3:
        exits = [f"{{ if (c == ({scan.byte}){scan.stop}) break; effects = effects * 5 + {position}; }}"]
    steps_first = rng.random() < 0.2
    trip = ""
    for copy in range(copies):
        check = f"if (!({test})) {exits[copy % len(exits)]}"
        trip += f"{step} {check}\n" if steps_first else f"{check} {step}\n"
    if rng.random() < 0.15:
        trip += f"if (n & 1 && c == {scan.stop} + 1) break;"
    scan.body += rng.choice([f"while ({bound}) {{ {trip} }}", f"do {{ {trip} }} while ({bound});"])
    result = " + ".join(
        [position, *rng.sample(["c * 1000", "d * 7777", "before * 99991", "count * 131", "left * 17", "0", "0"], 2)]
    )
    scan.body += f"\nreturn {result}; other: return ~(uint64_t)({result});"
    return scan
