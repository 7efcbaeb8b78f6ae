"""Runs under limits on the process. Sanitizers need more than these allow."""

import functools
import json
import resource

from harness import Case


class Limits(Case):
    def test_too_little_memory_for_the_threads_means_fewer_threads(self):
        for mebibytes in (300, 1024, 4096):
            limit = functools.partial(resource.setrlimit, resource.RLIMIT_AS, (mebibytes << 20,) * 2)
            done = self.everyn("sweep", "--to", "1e9", "--threads", "256", "--json", preexec_fn=limit)
            self.assertLess(json.loads(done.stdout)["threads"], 256)
            self.assertIn("limits on this process", done.stderr)
