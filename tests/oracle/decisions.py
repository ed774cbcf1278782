"""Seeded programs full of nested conditions, jumps, exits and throws, each with a twin that prints what it does."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

FUNCTIONS = 5
Place = tuple[int, int]

SUPPORT = r"""
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int fuel;
unsigned f0(unsigned);
static jmp_buf start;
static int way;
unsigned may_leave(unsigned v)
{
#ifdef __cplusplus
    if (v % 5 == 1)
        throw v;
    if (v % 31 == 2)
        throw 'c';
#else
    if (v % 17 == 1)
        longjmp(start, 1);
#endif
    if (v % 61 == 0)
        way == 0 ? exit(0) : way == 1 ? _exit(0) : (void)raise(SIGKILL);
    return v >> 3;
}
void leave(unsigned v)
{
    for (;; v++)
        may_leave(v);
}
unsigned spend(unsigned v)
{
    if (fuel-- < 0)
        leave(v);
    return v + 1;
}
int main(int argc, char **argv)
{
    static unsigned round;
    way = atoi(argv[1]) % 3;
    while (round++ < 12) {
        fuel = 40;
#ifdef __cplusplus
        try { f0(atoi(argv[1]) * 7919 + round); } catch (...) {}
#else
        if (!setjmp(start))
            f0(atoi(argv[1]) * 7919 + round);
#endif
    }
}
"""
HEAD = """extern int fuel;
__attribute__((noreturn)) void leave(unsigned);
unsigned spend(unsigned), may_leave(unsigned), f1(unsigned), f2(unsigned), f3(unsigned), f4(unsigned);
#ifdef __cplusplus
struct Guard { ~Guard() { fuel--; } };
#endif
"""
TRACING = r"""#include <stdio.h>
#define AT(line, column) dprintf(1, "at %d %d\n", line, column)
#define TEST(line, column, k, x) \
    ({ AT(line, column); int c = !!(x); dprintf(1, "%s %d %d\n", c ? "true" : "false", line, column); \
       seen[k] = c ? 'T' : 'F'; c; })
#define DECIDE(line, column, n, x) \
    ({ char seen[] = "----------------"; int r = !!(x); \
       dprintf(1, "vector %d %d %.*s %d\n", line, column, n, seen, r); r; })
"""


@dataclass
class Decision:
    places: list[Place] = field(default_factory=list)
    formula: str = ""  # in Python, over c(0), c(1), ...

    def evaluate(self, values: str) -> tuple[bool, str]:
        """Its result, and the values with a dash for each that was not needed."""
        seen = ["-"] * len(values)

        def condition(k: int) -> bool:
            seen[k] = "T" if values[k] == "T" else "F"
            return values[k] == "T"

        return bool(eval(self.formula, {"c": condition})), "".join(seen)


class Program:
    """`plain` is the program to measure, and `traced` its twin. Each line starts with something that is traced."""

    def __init__(self, seed: int, cxx: bool) -> None:
        self.random, self.cxx = random.Random(seed), cxx
        self.plain, self.traced = HEAD, TRACING + HEAD
        self.starts: list[Place] = []
        self.braces: list[Place] = []
        self.decisions: list[Decision] = []
        self.switches: dict[int, list[int]] = {}
        self.function = self.names = 0
        for self.function in range(FUNCTIONS):
            self.put(f"unsigned f{self.function}(unsigned v) {{\n")
            self.labels = [self.name("label") for _ in range(2)]
            for label in self.labels:
                self.statements(0, "")
                self.put(f"{label}:")
                self.start()
                self.put("v += 3;\n")
            self.start()
            self.put("return v;\n}\n")

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def put(self, text: str, traced: str | None = None) -> None:
        self.plain += text
        self.traced += text if traced is None else traced

    def here(self) -> Place:
        return self.plain.count("\n") + 1, len(self.plain) - self.plain.rfind("\n")

    def start(self) -> None:
        self.starts.append(self.here())
        self.put("", "AT(%d, %d); " % self.here())

    def value(self) -> str:
        if self.function + 1 < FUNCTIONS and self.random.random() < 0.3:
            return f"f{self.random.randrange(self.function + 1, FUNCTIONS)}(v + 1)"
        return self.random.choice(["may_leave(v)", "v", "v", "v / 3", "v / 64"])

    def condition(self, decision: Decision, text: str = "") -> str:
        place, k = self.here(), len(decision.places)
        decision.places.append(place)
        self.put("", "TEST(%d, %d, %d, " % (*place, k))
        if not text and self.random.random() < 0.1:
            self.put("1 & (")
            self.choice()
            self.put(")")
        else:
            self.put(text or f"{self.value()} % {self.random.choice([7, 11, 13])} < {self.random.randrange(2, 7)}")
        self.put("", ")")
        return f"c({k})"

    def operands(self, decision: Decision, count: int) -> str:
        if count == 1:
            return self.condition(decision)
        negated, left = self.random.random() < 0.25, self.random.randrange(1, count)
        c, python = self.random.choice([("&&", "and"), ("||", "or")])
        self.put("!(" if negated else "(")
        first = self.operands(decision, left)
        self.put(f" {c} ")
        second = self.operands(decision, count - left)
        self.put(")")
        return f"({'not ' * negated}({first} {python} {second}))"

    def decide(self, guard: str = "", least: int = 1) -> None:
        """`guard` is a first condition that keeps a loop from going on for ever."""
        decision, mark = Decision(), self.name("@") + "@"
        count = max(least, self.random.choice([1, 1, 1, 2, 2, 3, 5]))
        self.put("", f"DECIDE({mark}, ")
        if guard:
            decision.formula = self.condition(decision, guard) + " and "
            self.put(" && ")
        decision.formula += self.operands(decision, count)
        self.put("", ")")
        self.traced = self.traced.replace(mark, "%d, %d, %d" % (*decision.places[0], len(decision.places)))
        self.decisions.append(decision)

    def choice(self) -> None:
        self.decide()
        self.put(self.random.choice([" ? 4 : 5", f" ? {self.value()} : v + 1", f" ? v / 2 : {self.value()}"]))

    def block(self, depth: int, jumps: str, first: str = "") -> None:
        place = self.here()
        self.braces.append(place)
        self.put("{", "{" if place in self.starts else "{ AT(%d, %d);" % place)
        self.put(first + "\n")
        self.statements(depth + 1, jumps)
        self.put("}")

    def statements(self, depth: int, jumps: str) -> None:
        for _ in range(self.random.randrange(1, 5 - depth if depth < 3 else 3)):
            simple = [self.assign, self.assign, self.jump, self.boolean, self.select]
            nested = [self.if_, self.if_, self.loop, self.switch] + [self.try_, self.guarded] * self.cxx
            kinds = simple + nested * (depth < 3)
            self.start()
            self.random.choice(kinds)(depth, jumps)
            self.put("\n")

    def assign(self, depth: int, jumps: str) -> None:
        self.put(f"v = {self.value()} * 2654435761u + {self.random.randrange(99)};")

    def boolean(self, depth: int, jumps: str) -> None:
        self.put("v += ")
        self.decide(least=2)
        self.put(";")

    def select(self, depth: int, jumps: str) -> None:
        self.put("v ^= ")
        self.choice()
        self.put(";")

    def jump(self, depth: int, jumps: str) -> None:
        ends = ["return v", "leave(v)", *["throw v"] * self.cxx]
        jump = self.random.choice([*jumps.split(), self.random.choice(ends), f"goto {self.random.choice(self.labels)}"])
        self.put("if (")
        self.decide("fuel-- > 0" if "goto" in jump else "")
        self.put(")\n", ") {\n")
        self.start()
        self.put(f"{jump};", f"{jump}; }}")

    def if_(self, depth: int, jumps: str) -> None:
        self.put("if (")
        self.decide()
        self.put(") ")
        self.block(depth, jumps)
        if self.random.random() < 0.5:
            self.put(" else ")
            self.block(depth, jumps)

    def loop(self, depth: int, jumps: str) -> None:
        if depth > 0 and self.random.random() < 0.2:
            self.put(self.random.choice(["for (;;) ", "while (1) "]))
            self.block(depth, "break continue", " v = spend(v);")
            return
        kind = self.random.choice(["while", "for", "do"])
        if kind == "do":
            self.put("do ")
            self.block(depth, "break continue")
        self.put("for (v++; " if kind == "for" else " while (")
        self.decide("fuel-- > 0")
        self.put({"while": ") ", "for": "; v += 5) ", "do": ");"}[kind])
        if kind != "do":
            self.block(depth, "break continue")

    def switch(self, depth: int, jumps: str) -> None:
        line, cases = self.here()[0], self.random.sample(range(6), self.random.randrange(1, 5))
        self.switches[line] = cases
        self.put("switch (v % 6) {\n", f'switch (dprintf(1, "switch {line} %u\\n", v % 6), v % 6) {{\n')
        labels = [f"case {case}" for case in cases] + ["default"] * self.random.randrange(2)
        self.random.shuffle(labels)
        for label in labels:
            self.put(f"{label}:")
            self.start()
            self.put(";\n")
            if self.random.random() < 0.8:
                self.statements(depth + 1, jumps + " break")
                self.put("break;\n" * self.random.randrange(2))
        self.put("}")

    def try_(self, depth: int, jumps: str) -> None:
        self.put("try ")
        self.block(depth, jumps)
        self.put(self.random.choice([" catch (unsigned) ", " catch (char) ", " catch (...) "]))
        self.block(depth, jumps)

    def guarded(self, depth: int, jumps: str) -> None:
        self.block(depth, jumps, " Guard guard;")


@dataclass
class Trace:
    """What the twin printed, added up."""

    reached: Counter[Place] = field(default_factory=Counter)
    outcomes: Counter[tuple[int, int, str]] = field(default_factory=Counter)
    switched: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    vectors: dict[Place, Counter[tuple[str, bool]]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, printed: str) -> None:
        for row, count in Counter(printed.splitlines()).items():
            word, first, second, *rest = row.split()
            line, column = int(first), int(second)
            if word == "at":
                self.reached[line, column] += count
            elif word == "switch":
                self.switched[line][column] += count
            elif word == "vector":
                self.vectors[line, column][rest[0], rest[1] == "1"] += count
            else:
                self.outcomes[line, column, word] += count


def is_shown(vectors: list[tuple[str, bool]], k: int) -> bool:
    """Whether two vectors differ in their result and in condition k, and in no other that both evaluated."""
    return any(
        first != second and [i for i, pair in enumerate(zip(a, b)) if set(pair) == {"T", "F"}] == [k]
        for a, first in vectors
        for b, second in vectors
    )
