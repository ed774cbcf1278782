"""Redis, with a client in the same process that replays a mix of commands."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import debian
import inputs
from programs import WORKLOADS, Program

# With their weights. None has a reply that depends on the time, or on the order of a hash table.
MIX = {
    "GET page:{key}": 30,
    "SET page:{key} {text}": 10,
    "SET session:{key} {text} EX 100000": 3,
    "MGET page:{key} session:{key} page:{group}": 3,
    "DEL page:{key}": 1,
    "INCRBY hits:{key} {number}": 8,
    "HSET user:{group} field{small} {text}": 6,
    "HGET user:{group} field{small}": 8,
    "LPUSH queue:{small} {text}": 4,
    "RPOP queue:{small}": 3,
    "LRANGE queue:{small} 0 9": 2,
    "SADD seen:{small} {key}": 4,
    "SISMEMBER seen:{small} {key}": 4,
    "ZADD scores:{small} {number} player{key}": 5,
    "ZRANK scores:{small} player{key}": 2,
    "ZRANGE scores:{small} {number} +inf BYSCORE LIMIT 0 5 WITHSCORES": 2,
    "PFADD visitors:{small} {key}": 2,
    "SETBIT active:{small} {key} 1": 2,
    "EVAL return(redis.call('INCR',KEYS[1])%7) 1 calls:{group}": 1,
}


def _commands(seed: int, count: int) -> Iterator[str]:
    chance = random.Random(seed)
    for template in chance.choices(list(MIX), list(MIX.values()), k=count):
        key = int(50000 * chance.random() ** 3)  # a few keys take much of the traffic
        text = chance.randbytes(chance.choice([4, 8, 16, 60])).hex()
        yield template.format(
            key=key, group=key % 2000, small=chance.randrange(40), number=chance.randrange(10000), text=text
        )
    yield "QUIT"


def _in_protocol(command: str) -> bytes:
    words = command.split()
    return (f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)).encode()


def redis(directory: Path) -> Program:
    root = debian.source(directory, "redis")
    src, lua, hiredis, histogram = (
        root / name for name in ("src", "deps/lua/src", "deps/hiredis", "deps/hdr_histogram")
    )
    (objects,) = re.findall(r"(?m)^REDIS_SERVER_OBJ=(.*)", (src / "Makefile").read_text())
    sources = [WORKLOADS / "run_redis.c", *((src / name).with_suffix(".c") for name in objects.split())]
    sources += [path for path in sorted(lua.glob("*.c")) if path.stem not in ("lua", "luac", "print")]
    sources += [hiredis / f"{name}.c" for name in ("alloc", "async", "hiredis", "net", "read", "sds")]
    sources.append(histogram / "hdr_histogram.c")
    release = "".join(f'#define REDIS_{name} "0"\n' for name in ("GIT_SHA1", "GIT_DIRTY", "BUILD_ID"))
    flags = ["-std=gnu11", "-Dmain=redis_main", "-DREDIS_STATIC=", "-DLUA_ANSI", "-DENABLE_CJSON_GLOBAL"]
    flags += ['-DHDR_MALLOC_INCLUDE="hdr_redis_malloc.h"', *(f"-I{folder}" for folder in (lua, hiredis, histogram))]
    flags.append(inputs.include_flag(directory, "redis", {"release.h": release}))

    def replaying(seed: int, count: int) -> list[str]:
        path = directory / "inputs" / f"redis-{seed}-{count}"
        return [inputs.kept(path, lambda: b"".join(map(_in_protocol, _commands(seed, count))))]

    return Program("redis", sources, replaying(1, 150000), replaying(2, 400000), flags, brief=replaying(3, 20000))
