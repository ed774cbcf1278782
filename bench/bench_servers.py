"""Two real servers that give up their rights, counted on loopback: nginx, and OpenSSH in its sandbox.
It needs root."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import debian
import measure
from builds import Setup

REQUESTS = 50

NGINX_CONFIGURATION = """
daemon off; user nobody nogroup; worker_processes 4; pid {home}/pid; error_log {home}/log;
events {{}}
http {{ access_log off; server {{ listen 127.0.0.1:{port} reuseport; root {home}; }} }}
"""
SSHD_CONFIGURATION = """
ListenAddress 127.0.0.1:{port}
HostKey {home}/key
PidFile {home}/pid
AuthorizedKeysFile {home}/key.pub
StrictModes no
"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def build(setup: Setup, package: str, command: str) -> Path:
    directory = setup.fresh("servers", package)
    shutil.copytree(debian.source(setup.sources, package), directory, dirs_exist_ok=True, symlinks=True)
    print(f"building {package}", flush=True)
    compiler = f"{setup.bin / 'edgewise-cc'} --coverage"
    measure.run(["sh", "-ec", command], directory, {"CC": compiler, "MAKEFLAGS": f"-j{os.cpu_count()}"})
    return directory


@contextlib.contextmanager
def running(command: Sequence[str | Path], home: Path) -> Iterator[int]:
    """Start a server with a profile directory that only root can write to, and kill all of it at the end."""
    env = {**os.environ, "EDGEWISE_PROFILE_DIR": str(home / "profiles")}
    with subprocess.Popen(command, env=env, start_new_session=True) as server:
        try:
            while not (home / "pid").exists():
                if server.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start")
                time.sleep(0.01)
            yield server.pid
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def check(
    setup: Setup, command: Sequence[str | Path], home: Path, request: Callable[[], object], handler: str
) -> list[str]:
    def calls(profile: str) -> int:
        shown = json.loads(measure.run([setup.bin / "edgewise", "show", "--json", "-f", handler, profile], home).output)
        if "lost" in shown:
            raise RuntimeError(f"{command[0]} lost counts: {shown['lost']}")
        return sum(function["entries"] for function in shown["functions"])

    with running(command, home) as pid:
        for _ in range(REQUESTS):
            request()
        measure.run([setup.bin / "edgewise", "snapshot", "--pid", str(pid), "-o", "snapshot.ewprof"], home)
    counts = [calls("snapshot.ewprof"), calls("profiles")]
    if counts != [REQUESTS, REQUESTS]:
        raise RuntimeError(f"{handler} was counted {counts} times for {REQUESTS} requests")
    return [f"`{handler}`", *map(str, (REQUESTS, *counts))]


def nginx(setup: Setup, home: Path) -> list[str]:
    built = build(setup, "nginx", "./configure --without-http_rewrite_module --with-cc-opt=-w && make")
    port = free_port()
    (home / "nginx.conf").write_text(NGINX_CONFIGURATION.format(home=home, port=port))
    (home / "page").write_text("served\n")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command: list[str | Path] = [built / "objs/nginx", "-p", home, "-e", home / "log", "-c", "nginx.conf"]
    return check(
        setup, command, home, lambda: direct.open(f"http://127.0.0.1:{port}/page").read(), "ngx_http_static_handler"
    )


def sshd(setup: Setup, home: Path) -> list[str]:
    """The key exchange runs in a child that has changed its root and its user, behind a seccomp filter."""
    debian.install("libssl-dev", "openssh-client")
    options = "--with-sandbox=seccomp_filter --with-privsep-user=nobody --with-privsep-path=$PWD/empty"
    built = build(setup, "openssh", f"autoreconf && mkdir -m 755 empty && ./configure {options} && make sshd")
    port = free_port()
    (home / "sshd.conf").write_text(SSHD_CONFIGURATION.format(home=home, port=port))
    measure.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], home)
    client = ["ssh", "-F", "none", "-i", "key", "-p", str(port), "-o", "StrictHostKeyChecking=no"]
    client += ["-o", "UserKnownHostsFile=known", "-o", "BatchMode=yes", "-n", "root@127.0.0.1", "true"]
    command: list[str | Path] = [built / "sshd", "-D", "-f", home / "sshd.conf", "-E", home / "log"]
    return check(setup, command, home, lambda: measure.run(client, home), "input_service_request")


def run(setup: Setup) -> None:
    if os.getuid() != 0:
        print("the servers suite needs root, and is left out")
        return
    rows = {}
    for server in nginx, sshd:
        with tempfile.TemporaryDirectory() as home:  # where `nobody` can read
            os.chmod(home, 0o755)
            rows[server.__name__] = server(setup, Path(home))
    measure.print_table("server", ["handler", "requests", "count in a snapshot", "count after SIGKILL"], rows)
