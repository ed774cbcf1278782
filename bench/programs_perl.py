"""Perl, as the interpreter without compiled modules that its own build starts with."""

import re
from pathlib import Path

import debian
import inputs
import measure
from programs import WORKLOADS, Program


def perl(directory: Path) -> Program:
    """Configure is slow, so its results are taken from the installed Perl, which has the same source."""
    root = debian.source(directory, "perl")
    debian.install("perl")
    asking = ["perl", "-MConfig", "-e", 'print "$Config{archlibexp} $Config{privlibexp} $Config{ccflags}"']
    installed, modules, *flags = measure.run(asking, root).output.split()
    names = ("config.h", "bitcount.h", "git_version.h", "mg_data.h", "uudmap.h")
    headers = {name: Path(installed, "CORE", name).read_text() for name in names}
    headers["config.h"] = re.sub(r"(?m)^#define\s+HAS_CRYPT.*", "", headers["config.h"])  # it needs another library
    headers["patchlevel-debian.h"] = ""
    flags += ["-DPERL_CORE", "-DPERL_IS_MINIPERL", inputs.include_flag(directory, "perl", headers)]
    unwanted = ("generate_uudmap.c", "malloc.c", "vutil.c")
    sources = [path for path in sorted(root.glob("*.c")) if path.name not in unwanted]

    def formatting(*pages: str) -> list[str]:
        script = [f"-I{modules}", f"-I{installed}", str(WORKLOADS / "work.pl")]
        return [*script, *(str(root / "pod" / f"perl{page}.pod") for page in pages)]

    training, timed = formatting("syn", "data", "ref", "run"), formatting("func", "op")
    return Program("perl", sources, training, timed, flags, env={"PERL_HASH_SEED": "0"}, brief=formatting("style"))
