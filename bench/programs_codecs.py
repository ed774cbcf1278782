"""Small programs that compress data, sound and pictures."""

import re
import subprocess
from functools import partial
from pathlib import Path

import debian
import inputs
from programs import WORKLOADS, Program


def lz4(directory: Path) -> Program:
    lib = debian.source(directory, "lz4") / "lib"
    sources = [WORKLOADS / "run_lz4.c", lib / "lz4.c", lib / "lz4hc.c"]
    return inputs.repeating("lz4", sources, [f"-I{lib}"], partial(inputs.corpus, directory), (3, 3))


def libdeflate(directory: Path) -> Program:
    root = debian.source(directory, "libdeflate")
    sources = [WORKLOADS / "run_libdeflate.c", *sorted(root.glob("lib/**/*.c"))]
    return inputs.repeating("libdeflate", sources, [f"-I{root}"], partial(inputs.corpus, directory), (2, 2))


def snappy(directory: Path) -> Program:
    root = debian.source(directory, "snappy")
    public = re.sub(r"\$\{\w+\}", "1", (root / "snappy-stubs-public.h.in").read_text())
    flags = ["-DNDEBUG", "-DHAVE_BUILTIN_EXPECT=1", "-DHAVE_BUILTIN_CTZ=1", "-DHAVE_ATTRIBUTE_ALWAYS_INLINE=1"]
    flags += [f"-I{root}", inputs.include_flag(directory, "snappy", {"snappy-stubs-public.h": public})]
    names = ("snappy", "snappy-sinksource", "snappy-stubs-internal")
    sources = [WORKLOADS / "run_snappy.cpp", *(root / f"{name}.cc" for name in names)]
    return inputs.repeating("snappy", sources, flags, partial(inputs.corpus, directory), (80, 90))


def xz(directory: Path) -> Program:
    src = debian.source(directory, "xz-utils") / "src"
    lib = src / "liblzma"
    unwanted = re.compile(r"tablegen|_small|_mt|hardware_|outqueue|lzip|sha256")
    folders = [lib / name for name in ("check", "common", "lz", "lzma", "rangecoder")]
    sources = [path for folder in folders for path in sorted(folder.glob("*.c")) if not unwanted.search(path.name)]
    have = "STDBOOL_H STDINT_H INTTYPES_H LIMITS_H STRING_H CHECK_CRC32 CHECK_CRC64 MF_HC3 MF_HC4 MF_BT4".split()
    have += [f"{side}_LZMA{version}" for side in ("ENCODER", "DECODER") for version in (1, 2)]
    flags = [f"-DHAVE_{name}" for name in (*have, "ENCODERS", "DECODERS", "__BUILTIN_BSWAPXX")]
    flags += ["-DNDEBUG", "-DTUKLIB_FAST_UNALIGNED_ACCESS", "-DSIZEOF_SIZE_T=8"]
    flags += [f"-I{folder}" for folder in (*folders, lib / "api", lib / "delta", lib / "simple", src / "common")]
    return inputs.repeating("xz", [WORKLOADS / "run_xz.c", *sources], flags, partial(inputs.corpus, directory), (1, 1))


def flac(directory: Path) -> Program:
    root = debian.source(directory, "flac")
    lib = root / "src" / "libFLAC"
    sources = [path for path in sorted(lib.glob("*.c")) if not re.search("intrin|ogg|metadata", path.name)]
    flags = ["-DNDEBUG", "-DFLAC__NO_ASM", "-DFLAC__HAS_OGG=0", "-DENABLE_64_BIT_WORDS=1", '-DPACKAGE_VERSION="1"']
    flags += [f"-DHAVE_{name}=1" for name in ("LROUND", "STDINT_H", "INTTYPES_H", "BSWAP16", "BSWAP32", "FSEEKO")]
    flags += [f"-I{root / 'include'}", f"-I{lib / 'include'}"]
    return Program("flac", [WORKLOADS / "run_flac.c", *sources], ["1", "10"], ["2", "45"], flags, brief=["3", "1"])


def libwebp(directory: Path) -> Program:
    root = debian.source(directory, "libwebp")
    folders = ("src/dec", "src/dsp", "src/enc", "src/utils", "sharpyuv")
    sources = [path for folder in folders for path in sorted((root / folder).glob("*.c"))]
    sources = [path for path in sources if not re.search("mips|msa", path.name)]
    debian.install("libjpeg-turbo-progs")
    photograph = debian.source(directory, "snappy") / "testdata" / "fireworks.jpeg"
    timed = inputs.kept(
        directory / "inputs" / "fireworks.ppm", lambda: subprocess.check_output(["djpeg", "-scale", "5/8", photograph])
    )
    training = str(root / "examples" / "test_ref.ppm")
    flags = ["-DNDEBUG", f"-I{root}", f"-I{root / 'src'}"]
    return Program(
        "libwebp", [WORKLOADS / "run_libwebp.c", *sources], [training, "4"], [timed, "2"], flags, brief=[training, "1"]
    )
