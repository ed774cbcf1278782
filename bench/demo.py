"""Takes Duktape round the PGO loop with the commands that a user would type, then reports coverage."""

import os
import shlex
import sys
from pathlib import Path

import builds
import measure
import programs
from builds import Build, Setup


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    setup = Setup(build / "bin", build / "demo", rounds=5)
    directory = setup.fresh()
    duktape = programs.duktape(directory)
    os.environ["PATH"] = f"{setup.bin}:{os.environ['PATH']}"

    def step(*words: str | Path) -> str:
        print("$", shlex.join(map(str, words)), flush=True)
        return measure.run(words, directory).output

    def compile_as(name: str, *flags: str) -> Build:
        (directory / name).mkdir()
        step("edgewise-cc", "-O2", *flags, *duktape.flags, *duktape.sources, "-lm", "-o", f"{name}/program")
        return Build(duktape, directory / name)

    print(f"In {directory}:")
    before = compile_as("plain")
    compile_as("training", "-fprofile-generate=raw")
    step("training/program", *duktape.training)
    step("edgewise", "merge", "-o", "duktape.ewprof", "raw")
    print(step("edgewise", "show", "--top", "5", "duktape.ewprof"))
    after = compile_as("optimized", "-fprofile-use=duktape.ewprof")
    times = builds.time_all(setup, {"before": before, "after": after})

    compile_as("coverage", "--coverage")
    step("coverage/program", *duktape.training)
    step("edgewise", "report", "--format", "html", "-o", "report", "--include", "duktape.c")
    print(f"\nCoverage: {directory / 'report' / 'index.html'}")
    print(f"On an input that training did not see: {times['before']:.3f} s before, {times['after']:.3f} s after")
    print(f"That is {times['before'] / times['after']:.2f} times as fast, with the same result.")


if __name__ == "__main__":
    try:
        main()
    except RuntimeError as error:
        sys.exit(f"demo: {error}")
