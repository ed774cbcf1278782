"""CPython, the large program: built through its own configure and make, and kept between runs."""

import os
from pathlib import Path

import debian
import measure
from builds import Setup, Variant

# Quick, varied parts of CPython's own test suite.
TESTS = "test_list test_dict test_set test_re test_json test_float test_ast test_struct".split()
QUIET = {"PYTHONHASHSEED": "0"}


def build(setup: Setup, name: str, variant: Variant, target: str = "pybuilddir.txt") -> Path:
    """Return the build directory. The default target is the interpreter without its modules."""
    directory = setup.work / "cpython" / name
    stamp, fingerprint = directory / "fingerprint", setup.fingerprint(variant) + target
    if stamp.exists() and stamp.read_text() == fingerprint:
        return directory
    print(f"building CPython: {name}", flush=True)
    source = debian.source(setup.sources, "python3.11")
    if (source / "configure.ac").stat().st_mtime > (source / "configure").stat().st_mtime:
        debian.install("autoconf-archive", "pkg-config")  # Debian's patches leave it out of date
        measure.run(["autoreconf", "-fi"], source)
    setup.fresh("cpython", name)
    family, flags = variant
    cache = setup.work / "cpython" / f"{'gcc' if family == 'gcc' else 'clang'}.cache"
    configure = [str(source / "configure"), f"--cache-file={cache}", "--without-ensurepip"]
    measure.run([*configure, f"CC={setup.compiler('gcc' if family == 'gcc' else 'clang', False)}"], directory)
    # In the Makefile, because setup.py reads it to build the extension modules.
    settings = f"CC={setup.compiler(family, False)}\nOPT=-DNDEBUG -fwrapv -w {' '.join(flags)}\n"
    settings += f"CONFIGURE_LDFLAGS={' '.join(flags)}\n"
    for makefile in directory / "Makefile.pre", directory / "Makefile":
        makefile.write_text(makefile.read_text() + settings)
    measure.run(["make", f"-j{len(os.sched_getaffinity(0))}", target], directory)
    stamp.write_text(fingerprint)
    return directory


def tested(setup: Setup, family: str) -> Path:
    """A whole -O0 coverage build in which some of the tests have run."""
    directory = build(setup, f"{family}-coverage", (family, ["-O0", "--coverage"]), "all")
    if not (directory / "tested").exists():
        measure.run(["./python", "-m", "test", *TESTS], directory, QUIET)
        (directory / "tested").touch()
    return directory
