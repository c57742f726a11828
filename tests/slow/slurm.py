"""Debian's Slurm, unpacked and not installed: a controller and several nodes on this machine's loopback."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import support
from slow import downloads

PACKAGES = ("slurmd", "slurmctld", "slurm-client", "slurm-wlm-basic-plugins")
LIBRARIES = ("libhwloc15", "libnuma1", "libmunge2", "libdbus-1-3")
# Slurm wants a device for each GPU, and never opens it.
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/urandom")
TIME_LIMIT_S = 30


class Cluster:
    def __init__(self, folder, programs, environment, ports):
        self.folder, self.programs, self.environment, self.ports = folder, programs, environment, ports

    def run(self, program, *arguments):
        command = [self.programs / "usr/bin" / program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=TIME_LIMIT_S
        )
        assert done.returncode == 0, done.stderr + self.logs()
        return done.stdout

    def wait_until_idle(self):
        """So every node is up, and no job's process is left."""
        deadline = time.monotonic() + TIME_LIMIT_S
        while set(self.run("sinfo", "--noheader", "--Node", "--format=%T").split()) != {"idle"}:
            assert time.monotonic() < deadline, self.logs()
            time.sleep(0.2)

    def logs(self):
        return "".join(f"\n{log.name}:\n{log.read_text()[-1500:]}" for log in sorted(self.folder.glob("*.log")))


def _free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _configure(folder, plugins, nodes, ports):
    user = getpass.getuser()
    settings = f"""
        ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmctldPort={ports[0]} SlurmUser={user} SlurmdUser={user}
        AuthType=auth/none CredType=cred/none PluginDir={plugins} PlugStackConfig={folder}/plugstack.conf
        StateSaveLocation={folder} SlurmctldPidFile={folder}/controller.pid MailProg=/bin/true
        SlurmdSpoolDir={folder}/%n SlurmdPidFile={folder}/%n.pid SlurmdParameters=config_overrides
        ProctrackType=proctrack/pgid TaskPlugin=task/none MpiDefault=none GresTypes=gpu KillWait=1
        SelectType=select/cons_tres SelectTypeParameters=CR_CPU SchedulerParameters=batch_sched_delay=0
    """.split()
    for index, device in enumerate(DEVICES):
        (folder / f"gpu{index}").symlink_to(device)
    gres = []
    for (name, flags), port in zip(nodes.items(), ports[1:]):
        (folder / name).mkdir()
        settings.append(f"NodeName={name} NodeHostname=localhost NodeAddr=127.0.0.1 Port={port} CPUs=4 Gres=gpu:4")
        gres.append(f"NodeName={name} Name=gpu File={folder}/gpu[0-3] {flags}")
    settings.append("PartitionName=all Nodes=ALL Default=YES State=UP")
    (folder / "slurm.conf").write_text("\n".join(settings) + "\n")
    (folder / "gres.conf").write_text("\n".join(gres) + "\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")


def _stop(processes):
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextlib.contextmanager
def start(nodes):
    """`nodes` has each node's name, and what its lines of gres.conf end with. Each has four GPUs."""
    programs = downloads.debian_package(*PACKAGES, *LIBRARIES)
    (plugins,) = programs.glob("usr/lib/*/slurm-wlm")
    libraries = [plugins, plugins.parent, *programs.glob("lib/*-linux-gnu")]
    # A short path, as it holds sockets.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name, contextlib.ExitStack() as stack:
        folder, ports = Path(name), _free_ports(len(nodes) + 1)
        _configure(folder, plugins, nodes, ports)
        source = Path(__file__).with_name("loopback_only.c")
        subprocess.run(
            [support.require_program("cc"), "-shared", "-fPIC", "-o", folder / "bind.so", source], check=True
        )
        environment = {
            "PATH": os.defpath,
            "HOME": name,
            "SLURM_CONF": str(folder / "slurm.conf"),
            "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
            "LD_PRELOAD": str(folder / "bind.so"),
        }

        # Slurm reads a node's GPUs only when it runs under its own names.
        for daemon in "slurmctld", "slurmd", "slurmstepd":
            (folder / daemon).symlink_to(programs / f"usr/sbin/{daemon}-wlm")

        servers = []
        stack.callback(_stop, servers)

        def serve(log, program, *arguments):
            output = stack.enter_context((folder / f"{log}.log").open("w"))
            command = [folder / program, "-D", *arguments]
            servers.append(subprocess.Popen(command, env=environment, cwd=folder, stdout=output, stderr=output))

        serve("controller", "slurmctld")
        for node in nodes:
            serve(node, "slurmd", "-N", node, "-d", folder / "slurmstepd")
        cluster = Cluster(folder, programs, environment, ports)
        cluster.wait_until_idle()
        yield cluster
