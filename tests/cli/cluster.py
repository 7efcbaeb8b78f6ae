"""A private one-node Slurm cluster on loopback. Its own SLURM_CONF keeps every command off any real one."""

import os
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import wait_for

CONFIGURATION = """
ClusterName=everyn-test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthType=auth/none
AuthInfo=cred_expire=5
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation={dir}/state
SlurmdSpoolDir={dir}/spool
SlurmctldPidFile={dir}/slurmctld.pid
SlurmdPidFile={dir}/slurmd.pid
SlurmctldLogFile={dir}/slurmctld.log
SlurmdLogFile={dir}/slurmd.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
MaxArraySize=4
ReturnToService=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=low Nodes=node Default=YES PriorityTier=1
PartitionName=high Nodes=node PriorityTier=2
"""


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        for listener in (first, second):
            listener.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


def start_cluster(add_cleanup):
    """Returns the path of its configuration. Skips the tests where it cannot start."""
    if os.geteuid() != 0 or not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch"))):
        raise unittest.SkipTest("a private Slurm needs root, slurmctld, slurmd and slurm-client")
    host = socket.gethostname().split(".")[0]
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    for name in ("state", "spool"):
        Path(folder.name, name).mkdir()
    configuration = Path(folder.name, "slurm.conf")
    configuration.write_text(CONFIGURATION.format(host=host, ports=free_ports(), dir=folder.name))
    options = {"env": {"PATH": os.environ["PATH"], "SLURM_CONF": str(configuration)}, "stderr": subprocess.DEVNULL}

    def ask(*command):
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, **options).stdout.strip()

    daemons = [subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) for command in (["slurmctld", "-D"], ["slurmd", "-D", "-N", "node"])]
    for daemon in daemons:
        add_cleanup(daemon.wait)
        add_cleanup(daemon.terminate)
    wait_for(lambda: any(d.poll() is not None for d in daemons) or ask("sinfo", "-h", "-o", "%t") == "idle")
    if any(daemon.poll() is not None for daemon in daemons):
        raise unittest.SkipTest("Slurm's daemons do not start here")
    add_cleanup(wait_for, lambda: not ask("squeue", "-h"))
    add_cleanup(ask, "scancel", "--user=root")
    return configuration
