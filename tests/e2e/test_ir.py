"""Runs the files of tests/ir, which test one pass or step each.

A file's `; RUN:` lines are shell commands, as for LLVM's lit. `%s` is the file, and `%opt` is opt with
our plugin. `%plan` is the same, but prints the order that the layout chose for an optimizing back end.
Parts that start with `;--- NAME` are first written to the current directory.
"""

import os
import re

import pytest
from conftest import TESTS, llvm, needs_llvm, opt

pytestmark = needs_llvm


@pytest.mark.parametrize("path", sorted((TESTS / "ir").glob("*.ll")), ids=lambda path: path.stem)
def test_ir(work, path):
    text = path.read_text()
    commands = re.findall(r"(?m)^; RUN: (.*)", text)
    assert any("FileCheck" in command for command in commands)
    tools = {**os.environ, "PATH": f"{os.path.dirname(llvm('opt'))}:{os.environ['PATH']}"}
    if "\n;--- " in text:
        work.run(f"split-file {path} parts; mv parts/* .", env=tools)
    plan = "%opt -codegen-opt-level=2 -edgewise=print-after=layout -disable-output"
    for command in commands:
        command = command.replace("%plan", plan)
        work.run(command.replace("%s", str(path)).replace("%opt", f"{opt()} -S"), env=tools)
