#!/usr/bin/env python3
"""Compare catalog/channels.toml with the wheel indexes' own listings, and print what is new or gone.

Exits with 0 if they agree, 1 if they differ, and 2 if an index could not be read. Needs Python 3.11.
"""

from __future__ import annotations

import argparse
import datetime
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import tomllib  # type: ignore[import-not-found]  # Types are checked as Python 3.9.

from index_listing import Absent, Link, Reader, Unreadable, Wheel, as_wheel, project_name, wheels_in

SCRIPTS = Path(__file__).resolve().parent
# Neither torch nor the ROCm in its local version is a pre-release.
FINAL = re.compile(r"\d+(\.\d+)+(\.post\d+)?(\+(?!rocm[\d.]+(a|b|rc|dev)\d).+)?")
NIGHT = re.compile(r"(?P<torch>\d+\.\d+)\.\d+\+rocm(?P<rocm>\d+\.\d+)\.\d+(a|rc)(?P<date>\d{8})")
# A build that fails for some nights is not gone.
RECENT = datetime.timedelta(days=14)
DEVICE_PREFIX = "amd-torch-device-"
# gfx110x, gfx11 and gfx12-0 are families, which have no extra of their own.
CHIP = re.compile(r"gfx\d{2,3}[0-9a-f]")
# Folders such as cpu-cxx11-abi and cu121_full are variants of a channel.
CHANNEL_FOLDER = re.compile(r"[a-z]+[\d.]*")
SYSTEMS = {"linux": "linux", "manylinux": "linux", "win": "windows", "macosx": "macos"}
ARCHES = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "arm64", "arm64": "arm64"}


@dataclass
class Release:
    """What one version of torch is built for on one channel."""

    pythons: set[str] = field(default_factory=set)
    targets_by_platform: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


@dataclass
class Channel:
    id: str
    url: str
    nightly: bool
    per_chip: bool
    exact: bool
    rocm: str | None
    backend: str
    releases: dict[str, Release] = field(default_factory=lambda: defaultdict(Release))

    def name_of(self, version: str) -> str:
        """The catalog's name for a version on this channel."""
        if self.nightly:
            return "{}.{}.0+nightly".format(*numbers(version))
        return version if self.exact else version.partition("+")[0]


def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,20}", text)))


def series(version: str) -> tuple[int, ...]:
    return numbers(version)[:2]


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (numbers(name), name))


def live_channels(catalog: dict[str, Any], base_url: str | None) -> list[Channel]:
    channels = {
        entry["id"]: Channel(
            id=entry["id"],
            url=mapped(entry["index_url"], base_url),
            nightly=entry.get("nightly", False),
            per_chip=entry.get("per_chip", False),
            exact=entry.get("pins") == "exact",
            rocm=entry.get("rocm"),
            backend=entry["backend"],
        )
        for entry in catalog["channel"]
        if "index_url" in entry and "retired" not in entry
    }
    pythons = {
        entry["torch"]: range(numbers(entry["oldest_python"])[1], numbers(entry["newest_python"])[1] + 1)
        for entry in catalog["release"]
    }
    for build in catalog["build"]:
        targets = {target for grade in ("tested", "built", "unconfirmed") for target in build.get(grade, [])}
        for channel in (channels[name] for name in build["channels"] if name in channels):
            for version in build["torch"]:
                release = channel.releases[version]
                release.pythons = {f"3.{minor}" for minor in pythons[version]}
                for system in build["systems"]:
                    platform = f"{system.replace('wsl', 'linux')} {build.get('arch', 'x86_64')}"
                    release.targets_by_platform[platform] |= targets
    return list(channels.values())


def mapped(url: str, base_url: str | None) -> str:
    parts = urlsplit(url)
    return (f"{base_url.rstrip('/')}/{parts.netloc}{parts.path}" if base_url else url).rstrip("/") + "/"


def parent_of(url: str) -> str:
    return url.rstrip("/").rpartition("/")[0] + "/"


def last_folder(url: str) -> str:
    return url.rstrip("/").rpartition("/")[2]


def platforms_of(wheel: Wheel) -> set[str]:
    found = set()
    for tag in wheel.platform.split("."):
        system = next((name for start, name in SYSTEMS.items() if tag.startswith(start)), None)
        arch = next((name for end, name in ARCHES.items() if tag.endswith(end)), tag.rpartition("_")[2])
        found.add(f"{system} {arch}" if system else tag)
    return found


def pythons_of(wheel: Wheel, expected: set[str]) -> set[str]:
    """The catalog says nothing of free-threaded builds. A wheel for the stable ABI also serves every later Python."""
    if wheel.abi.endswith("t") and "abi3" not in wheel.abi:
        return set()
    minors = [int(minor) for minor in re.findall(r"cp3(\d{1,3})", wheel.python)]
    is_open_ended = "abi3" in wheel.abi or not minors
    later = {python for python in expected if is_open_ended and numbers(python)[1] >= min(minors, default=0)}
    return {f"3.{minor}" for minor in minors} | later


def night_of(wheel: Wheel) -> datetime.date | None:
    night = NIGHT.fullmatch(wheel.version)
    try:
        return datetime.datetime.strptime(night["date"], "%Y%m%d").date() if night else None
    except ValueError:
        return None


def listed_wheels(reader: Reader, url: str, project: str) -> list[Wheel]:
    """With the yanked ones. A page with none at all is more likely a proxy's or a login page than an empty index."""
    try:
        wheels = wheels_in(reader.links(f"{url}{project}/"), project)
    except Absent:
        wheels = wheels_in(reader.links(url), project)
    if not wheels:
        raise Unreadable(f"{url} lists no wheel of {project}")
    return wheels


def device_wheels(reader: Reader, url: str) -> Iterator[tuple[str, list[Wheel]]]:
    def project_of(link: Link) -> str:
        wheel = as_wheel(link)
        return wheel.project if wheel else project_name(link.name)

    links = reader.links(url)
    projects = set(map(project_of, links))
    if "torch" not in projects:
        raise Unreadable(f"{url} does not list its projects")
    for project in sorted(projects):
        if project.startswith(DEVICE_PREFIX) and CHIP.fullmatch(target := project.removeprefix(DEVICE_PREFIX)):
            yield target, wheels_in(links, project) or listed_wheels(reader, url, project)


def usable(channel: Channel, wheels: list[Wheel], last_night: datetime.date | None) -> Iterator[Wheel]:
    for wheel in wheels:
        if last_night:
            counts = last_night - (night_of(wheel) or datetime.date.min) <= RECENT
        else:
            counts = bool(FINAL.fullmatch(wheel.version))
        # pytorch.org repeats the CPU wheels of its top folder on the page of every channel.
        is_stray = channel.backend != "cpu" and wheel.link.folder == last_folder(parent_of(channel.url))
        if counts and not is_stray and not wheel.link.yanked:
            yield wheel


def read_channel(reader: Reader, channel: Channel) -> tuple[dict[str, Release], str | None]:
    """The releases on the index, and for a nightly one the ROCm that it is at."""
    wheels = listed_wheels(reader, channel.url, "torch")
    last_night = rocm = None
    if channel.nightly:
        nights = [(night, series(wheel.version.partition("+")[2])) for wheel in wheels if (night := night_of(wheel))]
        if not nights:
            raise Unreadable(f"{channel.url} lists no torch with a date in its version")
        last_night, rocm = max(nights)[0], "{}.{}".format(*max(nights)[1])

    found: dict[str, Release] = defaultdict(Release)
    for wheel in usable(channel, wheels, last_night):
        name = channel.name_of(wheel.version)
        found[name].pythons |= pythons_of(wheel, channel.releases.get(name, Release()).pythons)
        for platform in platforms_of(wheel):
            found[name].targets_by_platform.setdefault(platform, set())
    for target, wheels in device_wheels(reader, channel.url) if channel.per_chip else ():
        for wheel in usable(channel, wheels, last_night):
            platforms = found.get(channel.name_of(wheel.version), Release()).targets_by_platform
            for platform in platforms_of(wheel) & platforms.keys():
                platforms[platform].add(target)
    return found, rocm


def changes(expected: Collection[str], found: Collection[str], what: str, where: str) -> Iterator[str]:
    """One line for each, so that accepting one difference hides no other."""
    for word, names in (("new", {*found} - {*expected}), ("gone", {*expected} - {*found})):
        yield from (f"{word} {what}{name} {where}".rstrip() for name in in_order(names))


def compare_channel(reader: Reader, oldest: tuple[int, ...], channel: Channel) -> Iterator[str]:
    found, rocm = read_channel(reader, channel)
    if rocm and channel.rocm and rocm != channel.rocm:
        yield f"new ROCm {rocm}, where the catalog has {channel.rocm}"

    def is_covered(version: str) -> bool:
        """The catalog names only the newest patch of a series."""
        others = () if channel.exact else [*found, *channel.releases]
        is_replaced = any(series(other) == series(version) and numbers(other) > numbers(version) for other in others)
        return version not in channel.releases and (series(version) < oldest or is_replaced)

    yield from changes(channel.releases, [version for version in found if not is_covered(version)], "torch ", "")
    for version in in_order(channel.releases.keys() & found.keys()):
        ours, theirs, where = channel.releases[version], found[version], f"for torch {version}"
        yield from changes(ours.pythons, theirs.pythons, "Python ", where)
        yield from changes(ours.targets_by_platform, theirs.targets_by_platform, "platform ", where)
        for platform in sorted(ours.targets_by_platform.keys() & theirs.targets_by_platform.keys()):
            if channel.per_chip:
                targets = ours.targets_by_platform[platform], theirs.targets_by_platform[platform]
                yield from changes(*targets, "device-", f"{where} on {platform}")


def new_channels(reader: Reader, oldest: tuple[int, ...], parent: str, known: set[str]) -> Iterator[str]:
    """The page of torch above pytorch.org's channels links to the wheels in all of their folders."""
    folders = {
        wheel.link.folder
        for wheel in listed_wheels(reader, parent, "torch")
        if FINAL.fullmatch(wheel.version) and series(wheel.version) >= oldest and not wheel.link.yanked
    }
    for folder in in_order(folders - {"torch", last_folder(parent)}):
        if CHANNEL_FOLDER.fullmatch(folder) and f"{parent}{folder}/" not in known:
            yield f"new channel {folder}"


def comparisons(
    catalog: dict[str, Any], reader: Reader, base_url: str | None
) -> dict[str, Callable[[], Iterator[str]]]:
    channels = live_channels(catalog, base_url)
    oldest = min(series(release["torch"]) for release in catalog["release"])
    named: dict[str, Callable[[], Iterator[str]]] = {
        channel.id: partial(compare_channel, reader, oldest, channel) for channel in channels
    }
    urls = [entry["index_url"] for entry in catalog["channel"] if "index_url" in entry]
    known = {mapped(url, base_url) for url in urls}
    live = {channel.url for channel in channels}
    for parent, count in Counter(parent_of(url) for url in urls if mapped(url, base_url) in live).items():
        if count > 1:
            name = parent.partition("://")[2].rstrip("/")
            named[name] = partial(new_channels, reader, oldest, mapped(parent, base_url), known)
    return named


def outcome(compare: Callable[[], Iterator[str]]) -> list[str] | Unreadable:
    try:
        return list(compare())
    except Unreadable as error:
        return error


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--catalog", type=Path, default=SCRIPTS.parent / "catalog", metavar="DIR", help="the folder of channels.toml")
    add("--base-url", metavar="URL", help="read https://HOST/PATH from URL/HOST/PATH, as from a mirror")
    add("--accepted", type=Path, default=SCRIPTS / "accepted-differences.txt", metavar="FILE", help="lines to omit")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each page (default: %(default)s)")
    add("--max-bytes", type=int, default=64 << 20, metavar="N", help="of each page (default: 64 MiB)")
    options = parser.parse_args()
    if not 0 < options.timeout <= 3600 or not 0 < options.max_bytes <= 1 << 30:
        parser.error("--timeout must be above 0 and at most 3600, and --max-bytes from 1 to 2^30")
    if options.base_url is not None and not re.match(r"https?://[^/]", options.base_url):
        parser.error("--base-url must start with http:// or https://")
    path = options.catalog / "channels.toml"
    try:
        accepted = {line.strip() for line in options.accepted.read_text("utf-8-sig", "replace").splitlines()}
        catalog = tomllib.loads(path.read_text("utf-8-sig"))
        named = comparisons(catalog, Reader(options.timeout, options.max_bytes), options.base_url)
    except OSError as error:
        parser.error(f"cannot read {error.filename}: {error.strerror}")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        parser.error(f"{path} is not a valid catalog ({type(error).__name__}: {error})")

    differences = unread = 0
    with ThreadPoolExecutor(8) as pool:
        for name, result in zip(named, pool.map(outcome, named.values())):
            if isinstance(result, Unreadable):
                unread += 1
                print(printable(f"error: {name} was not compared: {result}"), file=sys.stderr)
                continue
            for line in (printable(f"{name}: {difference}") for difference in result):
                if line not in accepted:
                    differences += 1
                    print(line)
    print(f"Compared {len(named) - unread} of {len(named)} indexes. Differences: {differences}.", file=sys.stderr)
    return 2 if unread else 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
