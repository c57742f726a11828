"""A capture as it travels through a bug report."""

from pathlib import Path

import pytest


@pytest.fixture
def capture(gpuready, rig_machine, tmp_path):
    path = tmp_path / "machine.json"
    variables = {"HOME": "/home/quill", "USER": "quill", "HSA_OVERRIDE_GFX_VERSION": "10.3", "TORCH_HUB_TOKEN": "t0ken"}
    assert gpuready("capture", "-o", path, "--sysroot", rig_machine("mixed"), env=variables).status == 0
    return path


def test_it_holds_the_variables_and_nothing_private(gpuready, capture):
    assert "HSA_OVERRIDE_GFX_VERSION=`10.3`" in gpuready("env", "--replay", capture).stderr
    for secret in ("quill", "t0ken", str(0x5A1C0FFEE0DD1100)):
        assert secret not in capture.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_as_people_paste_it(gpuready, capture, encoding):
    expected = gpuready("plan", "--replay", capture)
    pasted = f"$ gpuready capture -o -\n```json\n{capture.read_text()}```\nThanks!\n"
    capture.write_bytes(pasted.replace("\n", "\r\n").encode(encoding))
    assert gpuready("plan", "--replay", capture) == expected


def test_damage_exits_2_and_says_where(gpuready, capture):
    capture.write_text("".join(capture.read_text().splitlines(keepends=True)[:30]))
    outcome = gpuready("list", "--replay", capture)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert str(capture) in outcome.stderr
    assert "line 31" in outcome.stderr


def test_one_past_the_limit_is_refused(gpuready):
    assert "limit of 16 MiB" in gpuready("list", "--replay", "/dev/zero").stderr


def test_a_failed_write_leaves_the_old_file_and_no_other(gpuready, capture):
    before = capture.read_bytes()
    launcher = ("sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh")
    assert gpuready("capture", "-o", capture, launcher=launcher).status == 2
    assert (capture.read_bytes(), list(capture.parent.iterdir())) == (before, [capture])


def test_a_stored_capture_of_format_1_still_opens(gpuready):
    """The file is never written again: a member that is added to the model must be optional."""
    stored = ("--replay", Path(__file__).with_name("capture_format_1.json"))
    assert gpuready.json("env", *stored)["set"]["HSA_OVERRIDE_GFX_VERSION"] == "10.3.0"
    assert [rocm["version"] for rocm in gpuready.json("inspect", *stored)["rocm"]] == ["6.4.1", "6.4"]
    assert gpuready.json("memory", *stored)["gpus"][0]["vram_used_bytes"] == 24 << 20
