"""Runs the examples of the README and the manual, so that what they show cannot go stale.

A `console` block is run, command by command, and its output compared apart from times, rates and hosts. A line of `...`
stands for any lines. A comment just before a block says more:

    <!-- file NAME -->    save the block under that name
    <!-- varies -->       compare its words but not its numbers
    <!-- needs WHAT -->   skip the rest of the page without that
    <!-- not run -->      it needs a cluster, or takes too long
"""

import os
import platform
import re
import shutil
import unittest
from pathlib import Path

from harness import BUILD, HAS_MPFR, ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:^<!-- ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"
UNSTEADY = [
    (r"^\s*\d{4}-\d\d-\d\dT.*", "RUN"),
    (rf"(?:{NUMBER} (?:ns|us|ms|s|min|h)\b ?)+", "TIME "),
    (rf"{NUMBER} N/s", "RATE"),
    (r"\d+ threads?", "THREADS"),
    (r"kernel \w+", "KERNEL"),
]
AVAILABLE = {
    "BuDDy": lambda: os.environ.get("EVERYN_HAS_BUDDY", "ON") == "ON",
    "prover": lambda: (BUILD / "everyn-prover").exists(),
    "glibc 2.36 and MPFR": lambda: HAS_MPFR and AVAILABLE["glibc 2.36"](),
    "pkg-config": lambda: shutil.which("pkg-config"),
    "glibc 2.36": lambda: platform.libc_ver() == ("glibc", "2.36") and " fma " in Path("/proc/cpuinfo").read_text(),
}


def steady(text, numbers_vary):
    lines = []
    for line in text.splitlines():
        if line.startswith("everyn: after "):
            continue
        for pattern, name in UNSTEADY + [(rf"2\^\d+(?:[-+]\d+)?|\b[0-9a-f]{{16}}\b|{NUMBER}", "N")] * numbers_vary:
            line = re.sub(pattern, name, line)
        lines.append(" ".join(line.split()))
    return "".join(line + "\n" for line in lines if line)


def matches(shown, printed, numbers_vary):
    parts = re.split(r"^\.\.\.\n", steady(shown, numbers_vary), flags=re.M)
    return re.fullmatch(r"(?:.*\n)*?".join(map(re.escape, parts)), steady(printed, numbers_vary)) is not None


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(Case):
    def run_page(self, page):
        folder = self.dir / f"{page.parent.name}-{page.stem}"
        folder.mkdir()
        (folder / "build").symlink_to(BUILD)
        (folder / "docs").symlink_to(ROOT / "docs")
        self.env["HOME"] = str(folder)
        setup = [f"cd {folder.name}", "exec 2>&1", 'PATH="$PWD/build:$PATH"']
        for note, language, body in BLOCK.findall(page.read_text()):
            if note.startswith("needs ") and not AVAILABLE[note.removeprefix("needs ")]():
                raise unittest.SkipTest(f"{page.name} {note}")
            if note.startswith("file "):
                (folder / note.removeprefix("file ")).write_text(body)
            if language != "console" or note == "not run":
                continue
            for step in re.split(r"^\$ ", body, flags=re.M)[1:]:
                command, _, shown = step.partition("\n")
                printed = self.execute("bash", "-c", "\n".join([*setup, command]), code=None).stdout
                self.assertTrue(
                    matches(shown, printed, note == "varies"), f"{page.name}: `{command}` printed\n{printed}"
                )
                if command.startswith("export "):
                    setup.append(command)

    def test_the_examples_print_what_is_shown(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.run_page(page)

    def test_the_comparison_can_fail(self):
        self.assertTrue(matches("a 5\n...\nin 2 s\n", "a  5\nb\nin 1 min 03 s\n", False))
        self.assertFalse(matches("a 5\n...\n", "a 6\nb\n", False))
        self.assertFalse(matches("holds 5\n", "fails 6\n", True))
        self.assertFalse(matches("a\n", "a\nb\n", False))

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_is_short_and_lists_every_page(self):
        readme = PAGES[0].read_text()
        self.assertLessEqual(len(readme.splitlines()), 120)
        self.assertEqual([page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme], [])
