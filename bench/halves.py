"""Fourteen small programs and two large ones, in a half to tune the optimizer on and a half that is only timed.

The rule was fixed before any of them was measured: in the alphabetical order of their names, the programs go to the
two halves in turn, and the first is tuned on; the small ones first, and then the large ones. A program that is added
later goes to the end, so that none changes sides.

Do not profile the untuned half, or choose a threshold by it: its times then stop predicting anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from programs import Program
from programs_codecs import flac, libdeflate, libwebp, lz4, snappy, xz
from programs_parsers import cmark, expat, jq, libyaml, pugixml
from programs_perl import perl
from programs_redis import redis
from programs_search import gnugo, minisat, re2

_SMALL: list[Callable[[Path], Program]]
_SMALL = [cmark, expat, flac, gnugo, jq, libdeflate, libwebp, libyaml, lz4, minisat, pugixml, re2, snappy, xz]
TUNED, UNTUNED = _SMALL[0::2], _SMALL[1::2]


@dataclass
class Half:
    name: str
    small: list[Program]
    large: Program


def both(directory: Path) -> list[Half]:
    return [
        Half(name, [get(directory) for get in small], large(directory))
        for name, small, large in (("tuned half", TUNED, perl), ("untuned half", UNTUNED, redis))
    ]
