"""Takes one random program from Csmith round the PGO loop, and compares it with plain clang's."""

import subprocess
from pathlib import Path

SMALL = ["--max-funcs", "5", "--max-block-depth", "4", "--max-array-dim", "2", "--max-expr-complexity", "6"]
# Each seed's scrambled profile is used under one of these.
VARIED = [["-O2"], ["-O3", "-g"], ["-O2", "-flto=thin", "-fuse-ld=lld"], ["-O1", "-fPIC"]]
OPTIONAL_STEPS = ["-fedgewise-peeling", "-fedgewise-cloning"]


def check(bin_dir: Path, seed: int, cwd: Path) -> bool:
    """False if the program runs too long to use. Raises RuntimeError if a build is wrong."""

    def run(*command: str | Path, timeout: float = 60) -> str:
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=timeout)
        if done.returncode != 0 or done.stderr:
            raise RuntimeError(
                f"Csmith seed {seed}: {' '.join(map(str, command))}: {done.returncode} {done.stderr[:2000]}"
            )
        return done.stdout

    def result(*flags: str, timeout: float = 60) -> str:
        run(bin_dir / "edgewise-cc", "-w", "-I/usr/include/csmith", "-fverify-intermediate-code", *flags, "random.c")
        return run("./a.out", timeout=timeout)

    run("csmith", "--seed", str(seed), *SMALL, "-o", "random.c")
    try:
        expected = result("-O0", timeout=0.3)
    except subprocess.TimeoutExpired:
        return False
    raw = f"raw-{seed}"
    results = [result("-O2", f"-fprofile-generate={raw}"), result("-O2", f"-fprofile-use={raw}")]
    run(bin_dir.parent / "tests" / "oracle" / "scramble", raw, str(seed), "scrambled")
    results.append(result(*VARIED[seed % len(VARIED)], "-fprofile-use=scrambled", *OPTIONAL_STEPS))
    if results != [expected] * 3:
        raise RuntimeError(f"Csmith seed {seed}: {expected} became {results}")
    return True
