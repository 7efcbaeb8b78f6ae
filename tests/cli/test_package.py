import os
import shutil
import unittest

from harness import BUILD, FIXTURES, ROOT, Case
from proofs import BENCH, HAS_PROVER


class Package(Case):
    def build_outside_project(self, *options):
        self.execute("cmake", "-S", ROOT / "tests" / "package", "-B", "outside", *options)
        self.execute("cmake", "--build", "outside", "--target", "divide", "--parallel", "2")
        self.assertIn("holds", self.execute(self.dir / "outside" / "divide", "--to", "1e6").stdout)

    def test_the_installed_files_work_away_from_the_checkout(self):
        prefix = self.dir / "prefix"
        self.execute("cmake", "--install", BUILD, "--prefix", prefix)
        self.execute(prefix / "bin" / "everyn", "sweep", "--to", "1e6")
        shutil.copy(FIXTURES / "solutions" / "faulty" / "popcount_32.c", self.dir)
        self.execute(prefix / "bin" / "everyn", "check", "popcount_32.c", code=1)
        equal = [
            prefix / "bin" / "everyn",
            "equal",
            BENCH / "tricks.c",
            "parity_plain",
            "parity",
            "--to",
            "1e6",
            "--method",
        ]
        for method in ["sweep", "proof"] if HAS_PROVER else ["sweep"]:
            self.assertIn(f"a {method}", self.execute(*equal, method).stdout)
        self.assertIn("\\-\\-ledger", (prefix / "share" / "man" / "man1" / "everyn.1").read_text())
        complete = 'source "$0"; COMP_WORDS=(everyn sweep wy); COMP_CWORD=2; _everyn; echo "${COMPREPLY[@]}"'
        self.assertEqual(
            self.execute(
                "bash", "-c", complete, prefix / "share" / "bash-completion" / "completions" / "everyn"
            ).stdout,
            "wythoff\n",
        )
        for header in (prefix / "include").rglob("*.hpp"):
            self.assertNotRegex(header.read_text(), r"#include [<\"](hwy|bdd|CLI|nlohmann|fmt|oneapi|core)")
        self.build_outside_project(f"-DCMAKE_PREFIX_PATH={prefix}")

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_fetch_content(self):
        # A repository of the working tree, so that changes not yet committed are tested too.
        for name in ("include", "src", "scripts"):
            shutil.copytree(ROOT / name, self.dir / "origin" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.dir / "origin")
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "test"]):
            self.execute(*git, *step)
        self.build_outside_project(f"-DEVERYN_GIT=file://{self.dir}/origin")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_deb_names_its_libraries(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        depends = self.execute("dpkg-deb", "--field", next(self.dir.glob("everyn_*.deb")), "Depends").stdout
        for library in ("libtbb", "libhwy", "libfmt", "libstdc++"):
            self.assertIn(library, depends)

    def test_the_tarball_carries_its_libraries(self):
        self.execute("tar", "-xzf", self.execute(ROOT / "scripts" / "tarball", BUILD, self.dir).stdout.strip())
        os.rename(self.dir / "everyn", self.dir / "moved")
        program = self.dir / "moved" / "bin" / "everyn"
        self.execute(program, "sweep", "--to", "1e6")
        for line in self.execute("ldd", program).stdout.splitlines():
            self.assertRegex(line, r"/moved/|lib[cm]\.so|ld-linux|vdso")
