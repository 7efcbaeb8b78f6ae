"""A mutation test of the verdict: plant one fault, and require that the exit is never 0 if it fired.

The fault is PLANT_FAULT (wrong, crash or hang) at N = PLANT_N, on call number PLANT_CALL for that N,
counted across processes; 0 is every call. It writes the file `fired` first. Set PLANTINGS and
PLANT_SEED for a longer run.
"""

import collections
import os
import random
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BUILD, EVERYN, PATIENCE, Case

PLANT = BUILD / "everyn-plant"

C_FUNCTION = r"""
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int fires(void) {
  const int calls = open("calls", O_WRONLY | O_CREAT | O_APPEND, 0600);
  const long call = write(calls, "x", 1) == 1 ? lseek(calls, 0, SEEK_CUR) : -1;
  const long planted = atol(getenv("PLANT_CALL"));
  close(calls);
  if (planted != 0 && call != planted) return 0;
  close(creat("fired", 0600));
  if (strcmp(getenv("PLANT_FAULT"), "crash") == 0) abort();
  if (strcmp(getenv("PLANT_FAULT"), "hang") == 0) sleep(3600);
  return 1;
}
const char* counterGame(unsigned long long n) {
  static unsigned long long planted;
  if (!planted) planted = strtoull(getenv("PLANT_N"), 0, 10);
  return __builtin_parityll(n - 1) ^ (n == planted && fires()) ? "Louise" : "Richard";
}
"""

C_MAIN = r"""
#include <stdio.h>
int main(void) {
  unsigned long long n;
  for (int first = 1; scanf("%llu", &n) == 1; first = 0)
    if (!first) puts(counterGame(n));
}
"""

PYTHON_FUNCTION = """
import os, time
PLANTED = int(os.environ["PLANT_N"])

def fires():
    calls = os.open("calls", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.write(calls, b"x")
    if int(os.environ["PLANT_CALL"]) not in (0, os.lseek(calls, 0, os.SEEK_CUR)):
        return False
    os.close(os.open("fired", os.O_CREAT))
    if os.environ["PLANT_FAULT"] == "crash":
        raise RuntimeError("planted")
    if os.environ["PLANT_FAULT"] == "hang":
        time.sleep(3600)
    return True

def counterGame(n):
    return "Louise" if bin(n - 1).count("1") % 2 != (n == PLANTED and fires()) else "Richard"
"""

KINDS = ["kernel", "formula", "C", "Python", "command", "library", "game"]
FAULTS = ["wrong", "crash", "hang"]


def planting(number, seed, sources):
    """Returns the command and the variables of one planting."""
    rng = random.Random(f"{seed}/{number}")
    kind, fault = KINDS[number % len(KINDS)], FAULTS[number // len(KINDS) % len(FAULTS)]
    count = rng.randint(1, {"kernel": 2**23, "formula": 2**18, "library": 2**20, "C": 2**19}.get(kind, 5000))
    first = rng.choice([1, rng.getrandbits(rng.randint(2, 62)) + 1])
    n = rng.choice([first, first + count - 1] + [first + rng.randrange(count)] * 6)
    options = ["--from", first, "--count", count, "--threads", rng.randint(1, 3)]
    options += rng.choice(
        [[], [], ["--inputs", "spread"], ["--fail-fast"], ["--ledger", "run.ledger"], ["--max-listed", "0"]]
    )
    solutions = {
        "C": ["--code", sources / rng.choice(["function.c", "program.c"])],
        "Python": ["--code", sources / "function.py"],
        "command": ["--program", sources / "program"],
    }
    if kind in solutions and rng.random() < 0.25:
        n = 2 ** rng.randint(2, 63) + rng.randint(-3, 3)
        command = [EVERYN, "check", *solutions[kind][kind != "command" :], "--time-limit", "5"]
    elif kind in solutions:
        command = [EVERYN, "sweep", *solutions[kind], *options]
    else:
        # In the first game a wrong value always changes what the rules give, so none can be masked.
        # The second is settled directly. They take turns, once each has had every fault.
        games = [["subtraction", "-p", "moves=1", "--formula", "n % 2"], ["parity-vector", "--formula", "n % 65536"]]
        claim = {
            "kernel": [rng.choice(["counter", "counter-winner"])],
            "formula": ["counter", "--formula", "popcount(n-1)"],
            "game": games[number // (len(KINDS) * len(FAULTS)) % 2],
            "library": [],
        }[kind]
        # Nothing but the time limit ends a hang in everyn's own process.
        command = [PLANT, kind, *claim, *options, *["--time-limit", "3"] * (fault == "hang")]
    variables = {
        "PLANT_N": n,
        "PLANT_FAULT": fault,
        "PLANT_CALL": rng.choice([0, 1, 1, 1, 2]),
        "PLANT_SIDE": rng.choice(["reference", "candidate"]),
    }
    return kind, [str(word) for word in command], {key: str(value) for key, value in variables.items()}


class Mutation(Case):
    def run_planting(self, kind, command, variables):
        with tempfile.TemporaryDirectory(dir=self.dir) as folder:
            done = subprocess.run(
                command,
                cwd=folder,
                env={**self.env, **variables},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=PATIENCE,
            )
            return (
                kind,
                variables["PLANT_FAULT"],
                Path(folder, "fired").exists(),
                done.returncode,
                f"{variables} {command}\n{done.stdout}{done.stderr}",
            )

    def test_no_fault_that_fired_ends_in_exit_0_and_no_other_run_fails(self):
        self.write("function.c", C_FUNCTION)
        self.write("function.py", PYTHON_FUNCTION)
        self.execute("cc", "-O1", self.write("program.c", C_FUNCTION + C_MAIN), "-o", "program")
        count, seed = int(os.environ.get("PLANTINGS", 84)), os.environ.get("PLANT_SEED", "1")
        # Most of the time goes into waiting for hangs, so many run at once.
        with ThreadPoolExecutor(10) as pool:
            results = list(pool.map(lambda number: self.run_planting(*planting(number, seed, self.dir)), range(count)))
        for number, (_, fault, fired, code, _) in enumerate(results):
            # While the others hold up a program's second run too, its first is rightly taken for slow.
            if (fault, fired, code) == ("hang", True, 0):
                results[number] = self.run_planting(*planting(number, seed, self.dir))
        for kind, fault, fired, code, story in results:
            with self.subTest(story):
                self.assertIn(code, (1, 3, 4, -signal.SIGABRT, -signal.SIGALRM) if fired else (0, 3))
        self.assertEqual(
            {(kind, fault) for kind, fault, fired, _, _ in results if fired},
            {(kind, fault) for kind in KINDS for fault in FAULTS},
        )
        exits = collections.Counter((fired, code) for _, _, fired, code, _ in results)
        print(f"\n{count} plantings, as (fired, exit): {sorted(exits.items())}", file=sys.stderr)
