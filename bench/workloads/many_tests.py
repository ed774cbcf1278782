"""For run_python_tests.c: each test compiles and runs three of these, with numbers of its own."""

import itertools
import os

PIECES = [
    "sorted(str(i * n) for i in range(n % 40))",
    "{i: [i] * 3 for i in range(n % 30)}.copy().items()",
    "set(range(n % 50)) ^ frozenset(range(9))",
    "re.sub(r'(\\d)(%d)' % n, r'\\2\\1', str(n ** 9))",
    "f'{n / 7:.3e} {n:#x} {n!r:>12}'.split()",
    "divmod(n ** 40, 3 ** 30 + n)",
    "bytearray(str(n).encode('utf-16')).hex().upper()",
    "type('C', (dict,), {'x': property(lambda s: n)})().x",
    "list(itertools.islice(itertools.permutations('abcd'), n % 20))",
    "complex(n, 1) ** 0.5",
    "collections.OrderedDict.fromkeys('abc', n).popitem()",
    "io.StringIO('a\\nb' * (n % 9)).readlines()",
    "memoryview(bytes(range(n % 99)))[::2].tolist()",
    "'é'.join(map(chr, range(65, 66 + n % 20))).title().partition('B')",
]
NAMES = {name: __import__(name) for name in ("re", "itertools", "collections", "io")}
choices = itertools.cycle(itertools.combinations(PIECES, 3))
for n, pieces in zip(range(int(os.environ["TESTS"])), choices):
    __builtins__.edgewise_test(f"many.test_{n}")  # type: ignore[name-defined]
    exec("\n".join(pieces), {**NAMES, "n": n})
