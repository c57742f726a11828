"""The comparison of the catalog with listings on loopback. Every run maps the indexes there with --base-url."""

import contextlib
import json
import random
import socket
import subprocess
import sys
import threading
from urllib.parse import quote

import pytest

import index_listing
import support
from rig.wheel_index import WheelIndex

pytest.importorskip("tomllib", reason="scripts/check_catalog.py needs Python 3.11")
import check_catalog

CATALOG = """
channel = [
  {id = "amd", backend = "rocm", index_url = "https://amd.test/whl/", per_chip = true, pins = "exact"},
  {id = "night", backend = "rocm", index_url = "https://night.test/whl/", nightly = true, rocm = "10.3"},
  {id = "cu130", backend = "cuda", index_url = "https://torch.test/whl/cu130"},
  {id = "cpu", backend = "cpu", index_url = "https://torch.test/whl/cpu"},
  {id = "rocm5.2", backend = "rocm", index_url = "https://torch.test/whl/rocm5.2", retired = "old"},
  {id = "apple", backend = "mps"},
]
release = [
  {torch = "2.13.1", oldest_python = "3.11", newest_python = "3.12"},
  {torch = "2.14.0+rocm10.1.0", oldest_python = "3.11", newest_python = "3.12"},
  {torch = "2.14.0+nightly", oldest_python = "3.11", newest_python = "3.12"},
]
build = [
  {channels = ["amd"], torch = ["2.14.0+rocm10.1.0"], systems = ["linux", "wsl"], tested = ["gfx1100", "gfx90a"]},
  {channels = ["amd"], torch = ["2.14.0+rocm10.1.0"], systems = ["windows"], built = ["gfx1100"]},
  {channels = ["night"], torch = ["2.14.0+nightly"], systems = ["linux"]},
  {channels = ["cu130", "cpu"], torch = ["2.13.1"], systems = ["linux", "windows"]},
  {channels = ["cpu", "apple"], torch = ["2.13.1"], systems = ["macos"], arch = "arm64"},
]
"""
LINUX, WINDOWS, MAC = "manylinux_2_28_x86_64", "win_amd64", "macosx_14_0_arm64"
AMD, NIGHT, CUDA, CPU = "/amd.test/whl/", "/night.test/whl/", "/torch.test/whl/cu130/", "/torch.test/whl/cpu/"
TOP = "/torch.test/whl/"
ROCM = "2.14.0+rocm10.1.0"


def files(version, platforms=(LINUX, WINDOWS), pythons=("311", "312"), project="torch"):
    return [f"{project}-{version}-cp{py}-cp{py}-{platform}.whl" for py in pythons for platform in platforms]


def device(target, *platforms):
    return files(ROCM, platforms, project=f"amd_torch_device_{target}")


class Indexes:
    """Agrees with CATALOG until a test changes `folders`. A name that ends in `!` is yanked."""

    def __init__(self, server, folder, capsys, monkeypatch):
        self.server, self.folder, self.capsys, self.monkeypatch = server, folder, capsys, monkeypatch
        self.form = "html"
        self.replaced = {}
        self.folders = {
            AMD: [*files(ROCM), *device("gfx1100", LINUX, WINDOWS), *device("gfx90a", LINUX)],
            NIGHT: files("2.14.0+rocm10.3.0a20261120", [LINUX]),
            CUDA: files("2.13.1+cu130"),
            CPU: files("2.13.1+cpu") + files("2.13.1", [MAC]),
        }
        (folder / "channels.toml").write_text(CATALOG)

    def page(self, wheels):
        links = [(folder + quote(name.rstrip("!")), name.rstrip("!"), name.endswith("!")) for folder, name in wheels]
        if self.form == "json":
            listed = [{"url": url, "filename": name, "yanked": yanked and "broken"} for url, name, yanked in links]
            return "application/vnd.pypi.simple.v1+json", json.dumps({"files": listed}).encode()
        anchors = [f'<A HREF="{url}#sha256=0"{" data-yanked" * yanked}>file</A><br/>' for url, _, yanked in links]
        return "text/html; charset=utf-8", "\n".join(anchors).encode()

    def projects_page(self, projects):
        if self.form == "json":
            return "application/json", json.dumps({"projects": [{"name": name} for name in projects]}).encode()
        return "text/html", "".join(f'<a href="{name}/">{name}</a>' for name in projects).encode()

    def publish(self):
        pages = self.server.pages
        for folder, names in self.folders.items():
            wheels = [(folder, name) for name in names]
            if folder.startswith(TOP):
                wheels += [(TOP, name) for name in self.folders.get(TOP, [])]
            projects = {name.partition("-")[0] for name in names}
            pages[folder] = self.page(wheels) if self.form == "flat" else self.projects_page(projects)
            for project in projects if self.form != "flat" else ():
                own = [wheel for wheel in wheels if wheel[1].startswith(f"{project}-")]
                pages[f"{folder}{project.replace('_', '-')}/"] = self.page(own)
        below = [(folder, name) for folder, names in self.folders.items() if folder.startswith(TOP) for name in names]
        pages[f"{TOP}torch/"] = self.page(below)
        pages.update(self.replaced)

    def check(self, *arguments, base_url=None):
        self.publish()
        where = ["--catalog", self.folder, "--base-url", base_url or self.server.url("").rstrip("/")]
        self.monkeypatch.setattr(sys, "argv", ["check_catalog.py", *map(str, [*where, *arguments])])
        status = check_catalog.main()
        printed = self.capsys.readouterr()
        return status, printed.out.splitlines(), printed.err

    def remove(self, folder, part):
        self.folders[folder] = [name for name in self.folders[folder] if part not in name]


@pytest.fixture
def indexes(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with WheelIndex() as server:
        yield Indexes(server, tmp_path, capsys, monkeypatch)


@pytest.mark.parametrize("form", ["html", "json", "flat"])
def test_each_kind_of_difference_in_each_form_of_listing(indexes, form):
    indexes.form = form
    assert indexes.check() == (0, [], "Compared 5 of 5 indexes. Differences: 0.\n")

    indexes.folders[AMD] += files("2.14.0+rocm10.2.0") + device("gfx1310", LINUX)
    indexes.remove(AMD, "gfx90a")
    indexes.folders[CUDA] += files("2.13.2+cu130") + files("2.14.0+cu130") + files("2.14.1+cu130")
    indexes.folders[CUDA] += files("2.13.1+cu130", ["manylinux_2_28_aarch64"], ["313"])
    indexes.folders[CPU] = [name + "!" * ("cp311" in name or MAC in name) for name in indexes.folders[CPU]]
    indexes.folders[f"{TOP}cu134/"] = files("2.14.1+cu134")
    assert indexes.check()[:2] == (
        1,
        [
            "amd: new torch 2.14.0+rocm10.2.0",
            f"amd: new device-gfx1310 for torch {ROCM} on linux x86_64",
            f"amd: gone device-gfx90a for torch {ROCM} on linux x86_64",
            "cu130: new torch 2.13.2",
            "cu130: new torch 2.14.1",
            "cu130: new Python 3.13 for torch 2.13.1",
            "cu130: new platform linux arm64 for torch 2.13.1",
            "cpu: gone Python 3.11 for torch 2.13.1",
            "cpu: gone platform macos arm64 for torch 2.13.1",
            "torch.test/whl: new channel cu134",
        ],
    )


def test_a_release_that_is_yanked_is_gone(indexes):
    indexes.folders[CUDA] = [f"{name}!" for name in indexes.folders[CUDA]] + files("2.13.0+cu130")
    assert indexes.check()[:2] == (1, ["cu130: gone torch 2.13.1"])


def test_what_the_catalog_leaves_out_on_purpose_is_no_difference(indexes):
    indexes.folders[CUDA] += [
        *files("2.13.0+cu130", pythons=["310"]),
        *files("2.1.0+cu130"),
        *files("2.15.0rc1+cu130"),
        *files("2.15.0.dev20261101+cu130"),
        f"torch-2.13.1+cu130-cp314-cp314t-{LINUX}.whl",
        "torch-2.16.0.tar.gz",
    ]
    indexes.folders[AMD] += files("2.15.0+rocm10.2.0rc2")
    indexes.folders[AMD] += [name for family in ("gfx110x", "gfx11", "gfx12_0") for name in device(family, LINUX)]
    indexes.folders[TOP] = files("2.13.1", [MAC])
    for folder, version in [("cu117", "2.0.1+cu117"), ("cu130_full", "2.13.1+cu130"), ("rocm5.2", "2.13.1+rocm5.2")]:
        indexes.folders[f"{TOP}{folder}/"] = files(version)
    assert indexes.check()[:2] == (0, [])
    assert not [path for path in indexes.server.requests if "rocm5.2" in path]


def test_a_wheel_for_the_stable_abi_serves_later_pythons(indexes):
    indexes.folders[CUDA] = [f"torch-2.13.1+cu130-1-cp311-abi3-{platform}.whl" for platform in (LINUX, WINDOWS)]
    assert indexes.check()[:2] == (0, [])


def test_nightlies_differ_only_by_series(indexes):
    indexes.folders[NIGHT] += [
        *files("2.14.1+rocm10.3.0a20261121", [LINUX], ["311"]),
        *files("2.16.0a0+rocm10.3.0a20261121"),
        *files("2.13.0+rocm10.1.0a20260801"),
        *files("2.14.0+rocm10.2.0a20261001", pythons=["310"]),
    ]
    assert indexes.check()[:2] == (0, [])
    indexes.folders[NIGHT] += files("2.15.0+rocm10.4.0a20261224")
    assert indexes.check()[1] == [
        "night: new ROCm 10.4, where the catalog has 10.3",
        "night: new torch 2.15.0+nightly",
        "night: gone torch 2.14.0+nightly",
    ]


def test_an_accepted_line_hides_only_itself(indexes, tmp_path):
    (tmp_path / "accepted").write_bytes(b"\xef\xbb\xbfcpu: new torch 2.14.0\r\n")
    indexes.folders[CPU] += files("2.14.0+cpu")
    assert indexes.check("--accepted", tmp_path / "accepted")[:2] == (0, [])
    indexes.folders[CPU] += files("2.15.0+cpu")
    assert indexes.check("--accepted", tmp_path / "accepted")[:2] == (1, ["cpu: new torch 2.15.0"])


@pytest.mark.parametrize("path", [AMD, f"{AMD}torch/", f"{AMD}amd-torch-device-gfx90a/"])
@pytest.mark.parametrize(
    "answer",
    [404, 503, ("text/html", b"<h1>Please log in</h1>"), ("application/json", b'{"files": [1]}')],
    ids=["404", "503", "login page", "other JSON"],
)
def test_an_unreadable_page_is_never_gone_and_the_rest_is_compared(indexes, path, answer):
    if isinstance(answer, int):
        indexes.server.intercept = lambda asked, _: answer if asked == path else None
    else:
        indexes.replaced[path] = answer
    indexes.folders[CPU] += files("2.14.0+cpu")
    status, lines, errors = indexes.check()
    assert (status, lines) == (2, ["cpu: new torch 2.14.0"])
    assert errors.startswith("error: amd was not compared: http://127.0.0.1:")


@contextlib.contextmanager
def server_that_sends(answer, then_waits):
    with socket.create_server(("127.0.0.1", 0)) as server:
        done = threading.Event()

        def serve():
            with server.accept()[0] as client:
                client.recv(65536)
                client.sendall(answer)
                done.wait(10 if then_waits else 0)

        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        done.set()


@pytest.mark.parametrize(
    ("answer", "seconds", "why"),
    [
        (b"HTTP/1.0 200 OK\r\n\r\n<a", 0.2, "took over 0.2 s"),
        (b"HTTP/1.0 200 OK\r\nContent-Length: 101\r\n\r\n", 9, "is over 100 bytes"),
        (b"HTTP/1.0 200 OK\r\n\r\n" + bytes(101), 9, "is over 100 bytes"),
        (b"HTTP/1.0 200 OK\r\nContent-Length: 50\r\n\r\n<a href=x>", 9, "was cut short"),
        (b"no HTTP", 9, "gave no answer"),
    ],
)
def test_the_limits_and_broken_answers(monkeypatch, answer, seconds, why):
    monkeypatch.setenv("no_proxy", "*")
    with server_that_sends(answer, "over" in why) as url, pytest.raises(index_listing.Unreadable, match=why):
        index_listing.Reader(seconds, 100).links(url)


def test_a_damaged_listing_gives_links_or_is_unreadable(indexes):
    chance = random.Random(8)
    for indexes.form in ("html", "json"):
        kind, page = indexes.page([(CPU, name) for name in indexes.folders[CPU]])
        for _ in range(300):
            at = chance.randrange(len(page))
            insert = chance.choice([b"", b"<![x", b'"//[', b"null", b"\xff", b"%", b"-", b"{}"])
            with contextlib.suppress(index_listing.Unreadable):
                links = index_listing.links_in("http://127.0.0.1/", kind, page[:at] + insert + page[at + 5 :])
                assert len(index_listing.wheels_in(links, "torch")) <= len(indexes.folders[CPU])


@pytest.mark.parametrize("catalog", ["", "[[channel", CATALOG.replace('{torch = "2.13.1"', '{torch = "2.13.0"')])
def test_a_damaged_catalog_is_named(indexes, capsys, catalog):
    (indexes.folder / "channels.toml").write_text(catalog)
    with pytest.raises(SystemExit, match="2"):
        indexes.check()
    assert "channels.toml is not a valid catalog" in capsys.readouterr().err


def test_it_asks_for_every_live_index(indexes):
    command = [sys.executable, support.ROOT / "scripts/check_catalog.py", "--base-url", indexes.server.url("mirror")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout) == (2, "")
    asked = set(indexes.server.requests)
    for index in ("stable.repo.amd.com/rocm/whl-next", "download.pytorch.org/whl/cpu", "download.pytorch.org/whl"):
        assert f"/mirror/{index}/torch/" in asked
    assert not [path for path in asked if "repo.radeon.com" in path]
