"""A private Slurm cluster of four nodes, all on this machine's loopback.

Its own SLURM_CONF keeps every command off any real one.
The partitions `low` and `high` share node1, so a job in `high` preempts.
`pair` has two nodes, `wide` three and `every` all.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import wait_for

NODES = ("node1", "node2", "node3", "node4")
CONFIGURATION = """
ClusterName=everyn-test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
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
SlurmdSpoolDir={dir}/spool-%n
SlurmctldPidFile={dir}/slurmctld.pid
SlurmdPidFile={dir}/slurmd-%n.pid
SlurmctldLogFile={dir}/slurmctld.log
SlurmdLogFile={dir}/slurmd-%n.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
MaxArraySize=4
ReturnToService=2
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2
NodeName=node3 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[3]} CPUs=2
NodeName=node4 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[4]} CPUs=2
PartitionName=every Nodes=node[1-4] PriorityTier=1
PartitionName=low Nodes=node1 Default=YES PriorityTier=1
PartitionName=high Nodes=node1 PriorityTier=2
PartitionName=wide Nodes=node[1-3] PriorityTier=1
PartitionName=pair Nodes=node[1-2] PriorityTier=1
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket()) for _ in range(count)]
        for listener in listeners:
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in listeners]


def start_cluster(add_cleanup):
    """Returns the path of its configuration. Skips the tests where it cannot start."""
    if os.geteuid() != 0 or not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch"))):
        raise unittest.SkipTest("a private Slurm needs root, slurmctld, slurmd and slurm-client")
    host = socket.gethostname().split(".")[0]
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    for name in ("state", *(f"spool-{node}" for node in NODES)):
        Path(folder.name, name).mkdir()
    configuration = Path(folder.name, "slurm.conf")
    configuration.write_text(CONFIGURATION.format(host=host, ports=free_ports(1 + len(NODES)), dir=folder.name))
    options = {"env": {"PATH": os.environ["PATH"], "SLURM_CONF": str(configuration)}, "stderr": subprocess.DEVNULL}

    def ask(*command):
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, **options).stdout.strip()

    commands = [["slurmctld", "-D"], *(["slurmd", "-D", "-N", node] for node in NODES)]
    daemons = [subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) for command in commands]
    for daemon in daemons:
        add_cleanup(daemon.wait)
        add_cleanup(daemon.terminate)
    wait_for(lambda: any(d.poll() is not None for d in daemons) or ask("sinfo", "-h", "-o", "%t") == "idle")
    if any(daemon.poll() is not None for daemon in daemons):
        raise unittest.SkipTest("Slurm's daemons do not start here")
    add_cleanup(wait_for, lambda: not ask("squeue", "-h"))
    add_cleanup(ask, "scancel", "--user=root")
    return configuration
