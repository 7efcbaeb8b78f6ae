"""A ledger is bound to the bytes of all the code that ran, unless a revision vouches for it."""

import shutil
import subprocess
import sys

from harness import EVERYN, FIXTURES, SEAMS, Case, wait_for

SOLVE = f"'{sys.executable}' '{FIXTURES}/solutions/correct/program.py'"
SAME = "int same(short x) { return x; }\n"
PYTHON_RULE = "def winner(n): return 'Louise' if bin(n - 1).count('1') % 2 else 'Richard'\n"


class BoundCase(Case):
    def build(self, library, source):
        self.write("part.c", source)
        self.execute("cc", "-fPIC", "-c", "part.c")
        (self.dir / library).unlink(missing_ok=True)
        self.execute(
            *(
                ["ar", "rcs", library, "part.o"]
                if library.endswith(".a")
                else ["cc", "-shared", "part.o", "-o", library]
            )
        )
        return self.dir / library

    def assert_bound(self, command, change, naming):
        """The ledger resumes until `change` is made. Then it is refused, and left as it was."""
        ledger = self.dir / "run.ledger"
        ledger.unlink(missing_ok=True)
        command = [*command, "--ledger", ledger]
        self.execute(*command)
        self.assertIn("checked nothing new", self.execute(*command).stdout)
        before = ledger.read_bytes()
        change()
        self.assertRegex(self.execute(*command, code=2).stderr, f"another version of .*{naming}")
        self.assertEqual(ledger.read_bytes(), before)


class Equal(BoundCase):
    def test_a_library_that_is_named_or_linked(self):
        self.write("f.c", SAME + "int other(short);\n")
        for name in "libother.so", "libother.a":
            for sides, flags in (["f.c:same", f"{name}:other"], ""), (["f.c", "same", "other"], str(self.dir / name)):
                with self.subTest(sides=sides, flags=flags):
                    self.env["LDLIBS"] = flags
                    self.build(name, "int other(short x) { return x; }")
                    self.assert_bound(
                        [EVERYN, "equal", *sides], lambda: self.build(name, "int other(short x) { return 0; }"), name
                    )

    def test_a_library_that_is_opened_during_the_run(self):
        plugin = self.build("plugin.so", SAME)
        self.write(
            "f.c",
            f"""#include <dlfcn.h>
            {SAME}
            int lazy(short x) {{ return x < 30000 ? x : """
            f'((int (*)(short))dlsym(dlopen("{plugin}", RTLD_NOW), "same"))(x); }}',
        )
        self.assert_bound(
            [EVERYN, "equal", "f.c", "same", "lazy"], lambda: self.build("plugin.so", "int same;"), "plugin.so"
        )

    def test_a_name_that_comes_to_mean_another_library(self):
        self.write(
            "f.c",
            f"""#include <dlfcn.h>
            {SAME}
            int lazy(short x) {{ return x < 30000 ? x : """
            '((int (*)(short))dlsym(dlopen("plugin.so", RTLD_NOW), "same"))(x); }',
        )
        for folder, source in ("a", SAME), ("b", "int same(short x) { return 0; }"):
            (self.dir / folder).mkdir()
            (self.dir / folder / "plugin.so").symlink_to(self.build(f"{folder}.so", source))
        self.env["LD_LIBRARY_PATH"] = str(self.dir / "a")
        command = [EVERYN, "equal", "f.c", "same", "lazy"]
        self.assert_bound(command, lambda: self.env.update(LD_LIBRARY_PATH=f"{self.dir}/b:{self.dir}/a"), "plugin.so")
        self.env["LD_LIBRARY_PATH"] = str(self.dir / "a")
        self.assert_bound(command, lambda: (self.dir / "b/plugin.so").replace(self.dir / "a/plugin.so"), "plugin.so")

    def test_flags_in_the_compilers_name(self):
        self.write("f.cpp", SAME + "int other(short x) { return x + STEP; }")
        self.env["CXX"] = "c++ -DSTEP=0"
        self.assert_bound(
            [EVERYN, "equal", "f.cpp", "same", "other"], lambda: self.env.update(CXX="c++ -DSTEP=1"), "f.cpp"
        )

    def test_two_libraries_that_change_places(self):
        self.build("a.so", SAME)
        self.build("b.so", SAME + "int more;")
        self.everyn("equal", "a.so:int same(short)", "b.so:same", "--ledger", "run.ledger")
        self.refused("equal", "b.so:int same(short)", "a.so:same", "--ledger", "run.ledger", naming="another version")

    def test_the_same_code_builds_to_the_same_bytes_anywhere(self):
        for number, flags in enumerate(["-g", "-flto", "-fsanitize=address,undefined"]):
            with self.subTest(flags):
                self.env["CFLAGS"] = flags
                self.write("f.c", SAME)
                for shard in "1/2", "2/2":
                    self.everyn("equal", "f.c", "same", "same", "--shard", shard, "--ledger", f"{number}.ledger")
                self.everyn("report", f"{number}.ledger")


class LibraryPrograms(BoundCase):
    def test_a_shared_library_beside_the_program(self):
        preloaded = self.build("libextra.so", SAME)
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.assert_bound(
            ["env", f"LD_PRELOAD={preloaded}", SEAMS, "plain", "--to", "99"],
            lambda: self.build("libextra.so", "int other;"),
            "libextra.so",
        )

    def test_a_program_that_is_started_through_the_loader(self):
        loader = next(
            word for word in subprocess.check_output(["ldd", SEAMS], text=True).split() if "/ld-linux" in word
        )
        # LeakSanitizer does not know the loader's own memory when the loader is the program.
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        program = shutil.copy(SEAMS, self.dir / "mine")
        self.assert_bound(
            [loader, program, "plain", "--to", "99"], lambda: program.write_bytes(SEAMS.read_bytes() + b"\0"), "mine"
        )


class Solutions(BoundCase):
    def test_a_shared_library_of_a_function_or_a_program(self):
        call = 'int odd(unsigned long);\n#define WINNER(n) (odd(n - 1) ? "Louise" : "Richard")\n'
        self.write("function.c", call + "const char* counterGame(unsigned long n) { return WINNER(n); }")
        self.write(
            "program.c",
            "#include <stdio.h>\n"
            + call
            + 'int main() { unsigned long n; for (scanf("%lu", &n); scanf("%lu", &n) == 1;) puts(WINNER(n)); }',
        )
        for name in "function.c", "program.c":
            with self.subTest(name):
                self.env["LDLIBS"] = str(
                    self.build("libodd.so", "int odd(unsigned long n) { return __builtin_parityl(n); }")
                )
                self.assert_bound(
                    [EVERYN, "sweep", "--code", name, "--to", "99"],
                    lambda: self.build("libodd.so", "int odd(unsigned long n) { return 0; }"),
                    "libodd.so",
                )

    def test_a_python_module_however_and_whenever_it_is_imported(self):
        late = "import importlib\ndef counterGame(n): return importlib.import_module('pkg.rule').winner(n)\n"
        self.write("late.py", late)
        self.write("early.py", "from pkg.rule import winner as counterGame")
        self.write("program.py", late + "for _ in range(int(input())): print(counterGame(int(input())))")
        (self.dir / "pkg").mkdir()
        for name in "late.py", "early.py", "program.py":
            with self.subTest(name):
                self.write("pkg/rule.py", PYTHON_RULE)
                self.assert_bound(
                    [EVERYN, "sweep", "--code", name, "--to", "99"],
                    lambda: self.write("pkg/rule.py", "def winner(n): return 'Louise'"),
                    "rule.py",
                )

    def test_an_import_just_before_a_crash_is_no_change_of_code(self):
        self.write("last_words.py", "")
        crash = "    if n == 65:\n        import last_words\n        os.abort()\n"
        self.write("dies.py", f"def counterGame(n):\n{crash}    return ('Richard', 'Louise')[(n - 1).bit_count() % 2]")
        report = self.json("sweep", "--code", "dies.py", "--to", "99", code=1)
        self.assertEqual([(m["n"], m["kind"]) for m in report["first_mismatches"]], [("65", "crash")])

    def test_a_late_import_that_comes_to_find_another_module(self):
        self.write("late.py", "def counterGame(n):\n    import rule\n    return rule.winner(n)\n")
        for folder, source in ("a", PYTHON_RULE), ("b", "def winner(n): return 'Louise'"):
            (self.dir / folder).mkdir()
            self.write(f"{folder}/rule.py", source)
        self.env["PYTHONPATH"] = str(self.dir / "a")
        self.assert_bound(
            [EVERYN, "sweep", "--code", "late.py", "--to", "99"],
            lambda: self.env.update(PYTHONPATH=str(self.dir / "b")),
            "rule.py",
        )

    def test_code_that_changes_during_a_run_ends_it(self):
        self.write("rule.py", PYTHON_RULE)
        self.write("program.py", "import rule\nfor _ in range(int(input())): print(rule.winner(int(input())))")
        process = self.start(EVERYN, "sweep", "--code", "program.py", "--ledger", "run.ledger", "--json")
        wait_for((self.dir / "run.ledger").exists)
        self.write("rule.py", PYTHON_RULE + "# edited")
        report = self.finish(process, 4)
        self.assert_fields(report, verdict="error", mismatches="0")
        self.assertIn("rule.py changed during the run", report["error"])
        self.assertNotEqual(report["gaps"], [])


class Revisions(BoundCase):
    def test_a_command_resumes_only_under_a_revision(self):
        job = ["sweep", "--program", SOLVE, "--to", "99", "--ledger"]
        self.assertIn("--revision", self.everyn(*job, "plain.ledger").stderr)
        self.refused(*job, "plain.ledger", naming="--revision")
        self.everyn(*job, "run.ledger", "--revision", "v1")
        self.assert_fields(self.json(*job, "run.ledger", "--revision", "v1"), checked_now="0", revision="v1")
        self.refused(*job, "run.ledger", "--revision", "v2", naming="revision 'v1', not revision 'v2'")
        self.refused(*job, "run.ledger", naming="not code without a revision")
        self.refused(
            "sweep", "--program", f"{SOLVE} ", "--ledger", "run.ledger", "--revision", "v1", naming="another job"
        )

    def test_shards_of_a_command_merge_only_once_they_are_vouched_for(self):
        shards = [
            ["sweep", "--program", SOLVE, "--to", "99", "--shard", f"{i}/2", "--ledger", f"{i}.ledger"] for i in (1, 2)
        ]
        for shard in shards:
            self.everyn(*shard)
        self.refused("report", "1.ledger", "2.ledger", naming="--revision")
        for shard in shards:
            self.assert_fields(self.json(*shard, "--revision", "v1"), checked_now="0")
        self.assertIn("rests on that word", self.everyn("report", "1.ledger", "2.ledger").stdout)

    def test_a_revision_vouches_for_changed_code_and_the_report_says_so(self):
        job = ["equal", "f.c", "same", "same", "--ledger", "run.ledger"]
        self.write("f.c", SAME)
        self.everyn(*job, "--shard", "1/2")
        self.write("f.c", SAME + "int unrelated = 1;")
        self.refused(*job, "--shard", "2/2", naming="--revision")
        self.assert_fields(self.json(*job, "--shard", "2/2", "--revision", "a"), checked_now="32768")
        self.assertIn("rests on that word", self.everyn("report", "run.ledger").stdout)

    def test_a_revision_is_only_for_code_that_has_none(self):
        self.refused("sweep", "--revision", "a", naming="your own code")
        self.ends_without_result(SEAMS, "revised", "--revision", "a", code=2, naming="the revision '2'; leave it out")

    def test_ledgers_of_version_2_go_on(self):
        for name in "code", "equal", "revised":
            shutil.copy(FIXTURES / "ledgers-v2" / f"{name}.ledger", self.dir)
        self.execute(SEAMS, "revised", "--shard", "2/2", "--ledger", "revised.ledger", code=1)
        self.write(
            "right.c",
            'const char* counterGame(unsigned long n) { return __builtin_parityl(n - 1) ? "Louise" : "Richard"; }',
        )
        job = ["sweep", "--code", "right.c", "--shard", "1/1", "--ledger", "code.ledger"]
        self.refused(*job, naming="another version of right.c")
        self.assert_fields(self.json(*job, "--revision", "1"), checked="100000", checked_now="50000")
        self.write("half.c", "int half(short x) { return x / 2; }\nint shifted(short x) { return x >> 1; }")
        job = ["equal", "half.c", "half", "shifted", "--shard", "1/1", "--ledger", "equal.ledger"]
        revision = self.json("report", "equal.ledger", code=1)["revision"]
        self.refused(*job, naming=revision)
        self.assert_fields(self.json(*job, "--revision", revision, code=1), checked="65536", checked_now="32768")
