"""Small wheels, and a package index on 127.0.0.1 that serves them, laid out like PyTorch's and AMD's.

with WheelIndex() as index:
    index.add("pypi", *cuda_wheels())
    index.add("amd-stable", *amd_wheels(["gfx1100"]))
    catalog = index.catalog(tmp_path / "catalog")  # for --catalog: each channel is at index.url(its id)
"""

import base64
import hashlib
import io
import re
import threading
import zipfile
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

CHANNELS = Path(__file__).resolve().parents[2] / "catalog/channels.toml"


@dataclass(frozen=True)
class Wheel:
    name: str
    file_name: str
    content: bytes


def wheel(name, version, requires=(), files=None):
    """The extras are those that `requires` mentions, as in "rocm; extra == 'device-gfx1100'"."""
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    extras = sorted({extra for line in requires for extra in re.findall(r"extra == '(.+?)'", line)})
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Provides-Extra: {extra}" for extra in extras] + [f"Requires-Dist: {line}" for line in requires]
    members = dict(files or {f"{module}/__init__.py": f"__version__ = {version!r}\n"})
    members[f"{info}/METADATA"] = "\n".join(metadata) + "\n"
    members[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    members[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*members, f"{info}/RECORD"])
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in members.items():
            archive.writestr(path, data)
    return Wheel(name, f"{module}-{version}-py3-none-any.whl", content.getvalue())


def torch_wheel(version, requires=(), hip=None, cuda=None, files=None):
    own = {
        "torch/__init__.py": "from .version import __version__\n",
        "torch/version.py": f"__version__ = {version!r}\ncuda = {cuda!r}\nhip = {hip!r}\n",
    }
    return wheel("torch", version, requires, {**own, **(files or {})})


def _companions(torch, vision, audio, vision_requires=()):
    wheels = [wheel("torchvision", vision, [f"torch=={torch.partition('+')[0]}", *vision_requires])]
    return wheels + ([wheel("torchaudio", audio)] if audio else [])


def cuda_wheels(torch="2.14.0", vision="0.29.0", audio="2.11.0"):
    """As on PyPI, or with local versions on a cu* index."""
    parts = [
        wheel("nvidia-cublas", "13.0.0", files={"nvidia/cublas/lib/libcublas.so": "cublas"}),
        wheel("nvidia-cudnn-cu13", "9.0.0", ["nvidia-cublas"], {"nvidia/cudnn/lib/libcudnn.so": "cudnn"}),
        wheel("triton", "3.8.0"),
    ]
    return [torch_wheel(torch, [part.name for part in parts], cuda="13.0"), *parts, *_companions(torch, vision, audio)]


def cpu_wheels(torch="2.14.0+cpu", vision="0.29.0+cpu", audio="2.11.0+cpu"):
    return [torch_wheel(torch), *_companions(torch, vision, audio)]


def rocm_wheels(torch="2.14.0+rocm7.2", vision="0.29.0+rocm7.2", audio="2.11.0+rocm7.2", triton="triton-rocm"):
    """As on download.pytorch.org. This triton has the same files as PyPI's, under another name."""
    own_triton = wheel(triton, "3.8.0", files={"triton/__init__.py": "backend = 'rocm'\n"})
    return [torch_wheel(torch, [triton], hip="7.2.0"), own_triton, *_companions(torch, vision, audio)]


def amd_wheels(targets, torch="2.14.0", vision="0.29.0a0", audio="2.11.0.3", rocm="10.1.0"):
    """As on AMD's indexes, where an extra brings each chip's kernels."""
    local = f"+rocm{rocm}"
    wheels = [
        wheel("rocm", rocm, [f"rocm-sdk-core=={rocm}", f"rocm-sdk-libraries=={rocm}"]),
        wheel("rocm-sdk-core", rocm),
        wheel("rocm-sdk-libraries", rocm),
        wheel("rocm-bootstrap", "0.1.0"),
        wheel("triton", f"3.8.0{local}"),
    ]
    torch_requires = [f"rocm=={rocm}", "rocm-bootstrap", f"triton==3.8.0{local}"]
    vision_requires = []
    for target in targets:
        wheels += [
            wheel(f"rocm-sdk-device-{target}", rocm),
            wheel(f"amd-torch-device-{target}", torch + local, [f"rocm-sdk-device-{target}=={rocm}"]),
            wheel(f"amd-torchvision-device-{target}", vision + local),
        ]
        torch_requires.append(f"amd-torch-device-{target}=={torch}{local}; extra == 'device-{target}'")
        vision_requires.append(f"amd-torchvision-device-{target}=={vision}{local}; extra == 'device-{target}'")
    wheels.append(torch_wheel(torch + local, torch_requires, hip="7.16.0"))
    return wheels + _companions(torch, vision + local, audio and audio + local, vision_requires)


class WheelIndex:
    """Any number of indexes, each under its own name.

    `intercept(path, headers)`, if set, sees each request first, and may block it or return a status to answer with.
    `pages` has anything else to serve, as {path: (content type, bytes)}.
    """

    def __init__(self):
        self.wheels = {}
        self.pages = {}
        self.requests = []
        self.intercept = None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.index = self
        self._server.handle_error = lambda *_: None  # tests kill clients

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, name):
        return f"http://127.0.0.1:{self._server.server_port}/{name}/"

    def add(self, name, *wheels):
        self.wheels.setdefault(name, []).extend(wheels)
        return self.url(name)

    def require_login(self, user, password):
        expected = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
        self.intercept = lambda _, headers: None if headers.get("Authorization") == expected else 401

    def catalog(self, folder):
        """A folder for --catalog in which every channel's index is on this server."""
        lines, channel = [], None
        for line in CHANNELS.read_text(encoding="utf-8").splitlines():
            channel = line.split('"')[1] if line.startswith("id = ") else channel
            lines.append(f'index_url = "{self.url(channel)}"' if line.startswith("index_url = ") else line)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CHANNELS.name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return folder

    def content_at(self, path):
        name, project, file_name = [*unquote(path).strip("/").split("/"), "", ""][:3]
        wheels = [one for one in self.wheels.get(name, []) if one.name == project]
        if file_name:
            return next((one.content for one in wheels if one.file_name == file_name), None)
        links = [
            f'<a href="{quote(one.file_name)}#sha256={hashlib.sha256(one.content).hexdigest()}">{one.file_name}</a>'
            for one in wheels
        ]
        return f"<!DOCTYPE html><html><body>{''.join(links)}</body></html>".encode() if links else None


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        index = self.server.index
        index.requests.append(self.path)
        status = index.intercept(self.path, self.headers) if index.intercept else None
        kind = "application/octet-stream" if self.path.endswith(".whl") else "text/html"
        kind, content = (kind, None) if status else index.pages.get(self.path) or (kind, index.content_at(self.path))
        self.send_response(status or (404 if content is None else 200))
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass
