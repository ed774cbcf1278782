"""CPython and Cppcheck, the large programs that are in neither half of bench/halves.py."""

import cpython
import debian
import measure
from builds import Setup
from programs import WORKLOADS, Program


def python(setup: Setup) -> Program:
    """CPython's own build generates some of the sources, and says which make up the interpreter."""
    source = debian.source(setup.sources, "python3.11")
    generated = cpython.build(setup, "plain", ("clang", ["-O0"]))
    objects = measure.run(["make", "-s", "--eval", "list:;@echo $(LIBRARY_OBJS)", "list"], generated).output
    names = [name.removesuffix(".o") + ".c" for name in ["Programs/python.o", *objects.split()]]
    sources = [source / name if (source / name).exists() else generated / name for name in names]
    texts = {"PREFIX": "/none", "EXEC_PREFIX": "/none", "VERSION": "3.11", "VPATH": "", "PLATLIBDIR": "lib"}
    texts |= {"SOABI": "none", "SHLIB_EXT": ".so", "ABIFLAGS": "", "PLATFORM": "linux", "PYTHONPATH": ""}
    flags = [f'-D{name}="{text}"' for name, text in texts.items()]
    flags += ["-std=c11", "-DNDEBUG", "-fwrapv", "-DPy_BUILD_CORE", "-DPy_BUILD_CORE_BUILTIN"]
    flags += [
        f"-I{path}" for path in (generated, generated / "Modules", source / "Include", source / "Include" / "internal")
    ]
    script = ["-S", str(WORKLOADS / "work.py")]
    env = {"PYTHONHOME": str(source), "PYTHONPATH": str(source / "Lib"), **cpython.QUIET}
    return Program(
        "python", sources, [*script, "1", "25"], [*script, "2", "30"], flags, env=env, brief=[*script, "4", "1"]
    )


def cppcheck(setup: Setup) -> Program:
    root = debian.source(setup.sources, "cppcheck")
    folders = [root / "cli", root / "lib", *sorted(root.glob("externals/*/"))]
    sources = [path for folder in folders for path in sorted(folder.glob("*.cpp"))]
    flags = ["-std=c++11", "-DNDEBUG", f'-DFILESDIR="{root}"', *(f"-I{folder}" for folder in folders)]
    lua = debian.source(setup.sources, "lua5.4") / "src"

    def checking(*names: str) -> list[str]:
        options = ["--enable=all", "--inconclusive", "-q", "--max-configs=1", "--output-file=/dev/stdout"]
        return [*options, *(str(lua / f"{name}.c") for name in names)]

    return Program(
        "cppcheck", sources, checking("lstrlib", "ltable", "lobject"), checking("lgc", "ldo", "lcode"), flags
    )
