"""The manual's commands that take seconds. tests/docs has the rest."""

import subprocess
import sys

import support
from docs.fixtures import each_example, is_slow, machine, reader  # noqa: F401


@each_example(is_slow)
def test_it_runs_as_shown(reader, example):  # noqa: F811
    reader.follow(example)


def test_the_benchmark_command_prints_its_figures():
    command = [sys.executable, support.ROOT / "bench/run", "--rounds", "3", "list_floor"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    # Whether a target is met is for a quiet machine to say.
    assert done.returncode == int("MISSED" in done.stdout), done.stderr
    assert "/bin/true" in done.stdout
