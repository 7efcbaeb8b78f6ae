"""Each way to install everyn. scripts/test-release tries those that need another build."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path

from harness import BUILD, ROOT, Case
from proofs import HAS_PROVER, NO_PROVER

OUTSIDE = ROOT / "tests" / "package"
IS_DEBIANS = shutil.which("dpkg-shlibdeps") and not (BUILD / "environment").exists()


def package_names(field):
    return {re.match(r"[\w.+-]+", entry.strip())[0] for entry in re.split("[,|]", field)}


@unittest.skipUnless(HAS_PROVER, NO_PROVER)
class Installed(Case):
    def use(self, prefix):
        for variable, folder in ("PATH", "bin"), ("PKG_CONFIG_PATH", "lib/pkgconfig"):
            self.env[variable] = f"{prefix / folder}:{self.env.get(variable, '')}"
        said = self.execute(OUTSIDE / "use-installed").stdout
        self.assertEqual(said, f"{prefix}/bin/everyn sweeps, proves and builds a library program\n")

    def build_with_cmake(self, prefix):
        self.execute("cmake", "-S", OUTSIDE, "-B", "outside", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.execute("cmake", "--build", "outside")
        report = json.loads(self.execute("outside/divide", "--from", "1", "--to", "1e6", "--json").stdout)
        self.assert_fields(report, verdict="holds", checked="1000000")

    def test_a_prefix(self):
        prefix = self.dir / "prefix"
        self.execute("cmake", "--install", BUILD, "--prefix", prefix)
        self.use(prefix)
        self.build_with_cmake(prefix)

        manual = (prefix / "share/man/man1/everyn.1").read_text().replace("\\-", "-")
        options = set(re.findall(r"--[a-z-]+", self.everyn("sweep", "--help").stdout))
        self.assertEqual(options - set(re.findall(r"--[a-z-]+", manual)), {"--help"})
        complete = 'source "$0"; COMP_WORDS=(everyn sweep wy); COMP_CWORD=2; _everyn; echo "${COMPREPLY[@]}"'
        script = prefix / "share/bash-completion/completions/everyn"
        self.assertEqual(self.execute("bash", "-c", complete, script).stdout, "wythoff\n")
        for header in (prefix / "include").rglob("*.hpp"):
            self.assertNotRegex(header.read_text(), r"#include [<\"](hwy|bdd|CLI|nlohmann|fmt|oneapi|core)")

    @unittest.skipUnless(IS_DEBIANS, "needs dpkg-dev, and a build on Debian's libraries")
    def test_the_deb_needs_only_what_a_sweep_loads(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        (deb,) = self.dir.glob("everyn_*.deb")
        depends, recommends = (
            package_names(self.execute("dpkg-deb", "--field", deb, field).stdout) for field in ("Depends", "Recommends")
        )
        stems = {re.match("lib[a-z]+", name)[0] for name in depends}
        self.assertEqual(stems, {"lib" + name for name in "bdd c dw elf fmt gcc hwy stdc tbb".split()})
        self.assertLessEqual({"g++", "cvc5", "libtbb-dev"}, recommends)
        self.assertEqual("mpi-default-bin" in recommends, (BUILD / "everyn-mpi").exists())
        self.execute("dpkg-deb", "--extract", deb, "root")
        self.use(self.dir / "root/usr")

    def test_the_tarball_carries_its_libraries(self):
        self.execute("tar", "-xzf", self.execute(ROOT / "scripts" / "tarball", BUILD, self.dir).stdout.strip())
        prefix = self.dir / "moved"
        os.rename(self.dir / "everyn", prefix)
        self.use(prefix)
        self.build_with_cmake(prefix)
        for program in prefix / "bin/everyn", prefix / "bin/everyn-prover":
            paths = re.findall(r"=> (\S+)", self.execute("ldd", program).stdout)
            others = {Path(path).name.split(".")[0] for path in paths if not path.startswith(str(prefix))}
            self.assertLessEqual(others, {"libc", "libm", "libdl", "libpthread", "librt"})


class Sources(Case):
    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_fetch_content_sets_up_the_library_alone(self):
        # A repository of the working tree, so that changes not yet committed are tested too.
        for name in ("include", "src", "scripts"):
            shutil.copytree(ROOT / name, self.dir / "origin" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.dir / "origin")
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "test"]):
            self.execute(*git, *step)
        options = [f"-DEVERYN_GIT=file://{self.dir}/origin", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        self.execute("cmake", "-S", OUTSIDE, "-B", "outside", "-DEVERYN_WITH_MPI=OFF", *options)
        self.execute("cmake", "--build", "outside", "--target", "everyn_version")

        # The same code has just been compiled, so it is enough that each file finds its headers.
        commands = json.loads((self.dir / "outside/compile_commands.json").read_text())
        for entry in commands:
            self.execute("sh", "-c", f"cd {entry['directory']} && {entry['command']} -M")
        targets = {re.search(r"CMakeFiles/([^/]+)\.dir", entry["command"])[1] for entry in commands}
        batches = {f"everyn_batch_{name}" for name in ("version", "model", "engine", "functions")}
        self.assertEqual(targets, {"divide", "divide-shared", *batches})

    def test_cmake_names_all_that_is_missing_at_once(self):
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("TBB", "hwy", "GTest")]
        errors = self.execute("cmake", "-S", ROOT, "-B", "b", *hidden, code=1).stderr
        self.assertEqual(re.findall(r"Debian: ([\w-]+)", errors), ["libtbb-dev", "libhwy-dev", "libgmock-dev"])


class FirstRun(Case):
    """scripts/run, with stand-ins for CMake and the package managers that note what they are asked."""

    TOOLS = {
        "dpkg-query": "echo installed",
        "micromamba": 'echo "$@" >>asked; mkdir -p checkout/build/environment/conda-meta',
        "cmake": """[ "$1" = --build ] || exec touch "$4/CMakeCache.txt"
            echo "$4" >>built
            case $4 in everyn-counter) program=$4 ;; *) program=everyn ;; esac
            rm -f "$2/$program"; cp /bin/echo "$2/$program" """,
    }

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.dir / "checkout/scripts")
        shutil.copy(ROOT / "environment.yml", self.dir / "checkout")
        (self.dir / "tools").mkdir()
        for name, text in self.TOOLS.items():
            self.write(f"tools/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
        self.env["PATH"] = f"{self.dir}/tools:{self.env['PATH']}"

    def built_for(self, *command):
        (self.dir / "built").unlink(missing_ok=True)
        self.assertEqual(self.execute(*command).stdout.split(), list(command[1:]) or ["sweep"])
        return (self.dir / "built").read_text().split()

    def test_each_command_builds_only_what_it_needs(self):
        for arguments, target in [
            ([], "everyn-counter"),
            (["sweep", "counter-winner", "--to", "9", "--json"], "everyn-counter"),
            (["sweep", "wythoff"], "everyn"),
            (["sweep", "--ledger", "--json"], "everyn"),
            (["sweep", "--to"], "everyn"),
            (["list"], "everyn"),
            (["equal", "a.c", "f", "g"], "everyn-programs"),
        ]:
            with self.subTest(arguments):
                shutil.rmtree(self.dir / "checkout/build", ignore_errors=True)
                self.assertEqual(self.built_for("checkout/scripts/run", *arguments), [target])

    def test_build_everyn_can_be_typed_after_the_first_run(self):
        self.execute("checkout/scripts/run")
        self.assertEqual(self.built_for("checkout/build/everyn", "sweep"), ["everyn-counter"])
        self.assertEqual(self.built_for("checkout/build/everyn", "list"), ["everyn-programs"])
        self.assertEqual(self.built_for("checkout/scripts/run"), ["everyn"])

    def test_conda_is_asked_only_for_the_part_that_is_missing(self):
        meta = self.dir / "checkout/build/environment/conda-meta"
        meta.mkdir(parents=True)
        self.execute("checkout/scripts/run")
        first = (self.dir / "asked").read_text().split("conda-forge ")[1].split()
        self.assertEqual({"tbb-devel", "spot", "valgrind", "openmpi"} & set(first), {"tbb-devel"})
        for package in first:
            (meta / f"{package.split('=')[0]}-1.0-0.json").touch()
        self.execute("checkout/scripts/run", "list")
        second = (self.dir / "asked").read_text().split("conda-forge ")[2].split()
        self.assertEqual(second, ["elfutils", "spot", "mpfr", "pkg-config"])

    def test_everyn_falls_back_on_the_compiler_of_its_environment(self):
        shutil.copy(BUILD / "everyn", self.dir)
        (self.dir / "environment/bin").mkdir(parents=True)
        self.env.update(CC="some-cc")
        for folder in "environment/bin", "tools":
            self.write(f"{folder}/some-cc", f"#!/bin/sh\necho the one in {folder} >&2; exit 1").chmod(0o755)
            self.ends_without_result("./everyn", "check", self.write("a.c", ""), code=2, naming=f"the one in {folder}")

    def test_the_first_program_refuses_what_it_lacks(self):
        first = [BUILD / "everyn-counter", "sweep", "--to", "1e6"]
        self.assertEqual(json.loads(self.execute(*first, "--json").stdout)["digest"], "fc2d48a93e090c85")
        for arguments in ["wythoff"], ["--formula", "n"], ["--device", "gpu"], ["-p", "k=1"]:
            self.assertEqual(self.execute(*first, *arguments, code=2).stdout, "")
