from harness import Case


class Games(Case):
    def test_a_shifted_formula_is_only_consistent(self):
        job = ["sweep", "subtraction", "-p", "moves=1,2", "--formula", "(n+1) % 3"]
        self.assert_fields(
            self.json(*job, "--from", "1000", "--to", "1999", code=3), scope="consistency", mismatches="0"
        )
        first = self.json(*job, "--to", "1999", code=1)["first_mismatches"][0]
        self.assertEqual(
            first,
            {"n": "0", "expected": "0", "actual": "1", "kind": "inconsistent", "solved": "0", "hosts": first["hosts"]},
        )

    def test_nothing_one_move_deep_is_called_settled_unless_no_move_leaves_it(self):
        job = ["subtraction", "-p", "moves=1", "--formula", "(n+1) % 2", "--from", "1", "--to", "999"]
        self.assert_fields(self.json("sweep", *job, code=3), verified_prefix=None)
        self.assert_fields(self.json("sweep", *job, "--inputs", "edges", code=3), scope="consistency")
        self.assertIn("a wrong formula could pass", self.everyn("prove", "subtraction", "--from", "1", code=3).stdout)

    def test_a_shard_passes_on_consistency_only_if_its_whole_job_is_settled(self):
        job = ["sweep", "subtraction", "-p", "moves=1", "--to", "999", "--shard", "2/2"]
        self.assert_fields(self.json(*job), scope="consistency", verdict="holds")
        self.assert_fields(self.json(*job, "--from", "1", code=3), scope="consistency", gaps=[])

    def test_a_box_is_swept_whole_and_equals_its_table(self):
        game = ["wythoff", "-p", "size=40", "-p", "d=2"]
        self.assert_fields(
            self.json("sweep", *game), scope="exhaustive", checked="1600", totals=self.json("table", *game)["totals"]
        )
        self.assertEqual(
            self.json("sweep", *game, "--formula", "a == b", code=1)["first_mismatches"][0]["position"], ["1", "1"]
        )

    def test_a_slow_claim_has_a_short_default_range(self):
        self.assert_fields(self.json("sweep", "midy", "--shard", "1/1000"), from_="2", to="46")
        self.assert_fields(self.json("sweep", "parity-vector", "--shard", "1/2^20"), from_="0", to="31")

    def test_a_table_in_each_form(self):
        table = self.json("table", "subtraction-pass", "--html", "page.html")
        self.assertEqual("".join(table["values"][:16]), "0120110011001342")
        self.assert_fields(table, preperiod="45", period="24")
        self.assertIn("<svg", (self.dir / "page.html").read_text())
        self.assertEqual(
            self.everyn("table", "nim", "-p", "heaps=2", "-p", "size=2", "--csv").stdout,
            "n,a,b,value\n0,0,0,1\n1,1,0,0\n2,0,1,0\n3,1,1,1\n",
        )
        self.assertIn("(0,0) (2,1) (1,2) (5,3)", self.everyn("table", "wythoff", "-p", "size=9").stdout)
        self.assertEqual(self.json("table", "counter", "-p", "size=9")["values"], list("01121223"))

    def test_a_table_shows_fractions_and_illegal_positions(self):
        penney = ["table", "penney", "-p", "length=2"]
        self.assertRegex(self.everyn(*penney, "--html", "page.html").stdout, r"\n  1 +1/2 +0 +1/2 +3/4\n")
        self.assertIn("<title>(3, 1): 3/4</title>", (self.dir / "page.html").read_text())
        self.assertEqual(self.json(*penney)["values"][7], str(3 * 2**32 + 4))
        self.assertIn(f"\n7,3,1,{3 * 2**32 + 4}\n", self.everyn(*penney, "--csv").stdout)
        welter = ["table", "p-nim", "-p", "welter=1", "-p", "size=2"]
        self.assertRegex(self.everyn(*welter).stdout, r"\n  0 +- +0\n  1 +0 +-\n")
        self.assert_fields(self.json(*welter), values=["0"] * 4, p_positions=[["1", "0"], ["0", "1"]])

    def test_parameters_with_no_closed_form_still_have_a_table_and_take_a_formula(self):
        # This count is the project's own.
        self.assertEqual(
            self.json("table", "cookie-monster", "-p", "odd=0", "-p", "size=64")["totals"], {"p_positions": "2887"}
        )
        self.everyn("sweep", "hypergraph-nim", "-p", "k=1", "-p", "size=8", "--formula", "a ^ b ^ c")

    def test_a_mismatch_says_what_its_n_stands_for(self):
        for job, key, value in [
            ("graph-nimors --formula parity(n)", "edges", ["0-1", "0-2", "1-2"]),
            ("cut-and-paste -p length=4 --formula n!=9", "position", ["1", "2", "3", "0"]),
            ("vertex-nim -p size=3 --formula a==0", "position", ["1", "1", "0", "0"]),
        ]:
            with self.subTest(job):
                self.assertEqual(self.json("sweep", *job.split(), code=1)["first_mismatches"][0][key], value)

    def test_the_list_has_a_line_for_each_claim_and_a_page_for_one(self):
        claims = self.json("list")["claims"]
        lines = self.everyn("list").stdout.split("\nDevices")[0].splitlines()
        self.assertEqual(
            [line.split()[0] for line in lines if line.startswith(" ")], [claim["name"] for claim in claims]
        )
        self.assertEqual(
            [line[:-1] for line in lines if line.endswith(":")],
            list(dict.fromkeys(claim["family"] for claim in claims)),
        )
        for claim in claims:
            with self.subTest(claim["name"]):
                self.assertLessEqual({"summary", "source", "from", "to", "parameters", "provable"}, set(claim))
                page = " ".join(self.everyn("list", claim["name"]).stdout.split())
                for text in [
                    claim["rules"],
                    claim["source"],
                    *(f"-p {p['name']}={p['default']} {p['meaning']}" for p in claim["parameters"]),
                ]:
                    self.assertIn(text, page)
        self.assertEqual(self.json("list", claims[5]["name"])["claims"], [claims[5]])

    def test_graphs_on_which_the_solver_is_compared_with_itself_are_counted(self):
        def counted(job):
            return self.json("sweep", "graph-nimors", *job.split())["totals"]["closed_form_only_asks_solver"]

        self.assertEqual(counted("-p vertices=4 --from 63 --count 1"), "1")  # K4
        self.assertEqual(counted("-p vertices=5 --from 127 --count 1"), "0")  # K4 and a bridge
        # Of the 10 and 238 blocks on four and five labelled vertices, 3 and 12 are cycles.
        self.assertEqual(counted("-p vertices=4"), "7")
        self.assertEqual(counted("-p vertices=5"), str(5 * 7 + 226))

    def test_a_missing_closed_form_is_not_called_unknown(self):
        for job in ["hypergraph-nim -p k=1 -p size=3", "necklace-nim -p heaps=7 -p size=2"]:
            self.refused("sweep", *job.split(), naming="no closed form is offered")

    def test_a_solver_that_is_too_large_names_the_broken_limit_and_the_cause(self):
        for size, positions in [(5, "13,841,287,201"), (40, "more than 2^64")]:
            cause = f"would have {positions} positions, and 2^32 is the most"
            error = self.refused("sweep", "vertex-nim", "-p", "heaps=12", "-p", f"size={size}", naming=cause)
            self.assertIn("(size+2)^heaps", error)
            self.assertNotIn("MiB", error)

    def test_a_box_with_no_legal_position_is_refused(self):
        game = ["p-nim", "-p", "welter=1", "-p", "heaps=4"]
        self.refused("sweep", *game, "-p", "size=3", "--formula", "0", naming="no position is legal")
        self.refused("table", *game, "-p", "size=3", naming="at least 4")
        self.assertEqual(self.json("sweep", *game, "-p", "size=4")["totals"], {"p_positions": "24"})

    def test_a_mismatch_shows_its_fractions_or_its_permutation(self):
        penney = ["sweep", "penney", "-p", "length=2", "--from", "2", "--count", "1", "--formula", str(2**32 + 2)]
        self.assert_fields(
            self.json(*penney, code=1)["first_mismatches"][0], expected_fraction="1/4", actual_fraction="1/2"
        )
        self.assertIn("A = 10, B = 00; expected 1/4; actual 1/2", self.everyn(*penney, code=1).stdout)
        self.assertIn(
            "permutation (1, 2, 3, 0)",
            self.everyn("sweep", "cut-and-paste", "-p", "length=4", "--formula", "n != 9", code=1).stdout,
        )

    def test_a_table_shows_each_permutation_and_its_moves(self):
        job = ["table", "cut-and-paste", "-p", "length=4"]
        self.assertRegex(self.everyn(*job, "--html", "page.html").stdout, r"\n  9 +1 +1 2 3 0 +1\n")
        self.assertIn("1 2 3 0", (self.dir / "page.html").read_text())
        lines = self.everyn(*job, "--csv").stdout.splitlines()
        self.assertEqual(
            [lines[0], lines[1], lines[8]], ["n,value,permutation,moves", "0,1,0 1 2 3,0", "7,1,1 0 3 2,2"]
        )
        table = self.json("table", "cut-and-paste", "-p", "length=8")
        self.assertEqual(table["permutation"][-1], "7 6 5 4 3 2 1 0")
        for most in (1, 2, 3):
            within = sum(table["moves"].count(str(moves)) for moves in range(most + 1))
            self.assertEqual(str(within), table["totals"][f"within_{most}"])
        self.assertEqual(table["moves"].count(">3"), 40320 - within)

    def test_the_size_of_an_open_heap_is_for_tables_only(self):
        for command in ["sweep midy", "sweep counter", "prove subtraction"]:
            self.refused(*command.split(), "-p", "size=40", naming="--to")
        for name in ["midy", "counter"]:
            self.assertIn("Only for `everyn table`:\n  -p size=256", self.everyn("list", name).stdout)
            self.assertEqual(self.json("list", name)["claims"][0]["table_parameters"][0]["name"], "size")
        self.assertNotIn("everyn table", self.everyn("list", "wythoff").stdout)

    def test_a_list_is_split_at_its_commas_first(self):
        self.assertEqual(self.json("table", "subtraction", "-p", "moves=512,2,2^3")["parameters"]["moves"], "2,8,512")

    def test_refusals_come_before_any_work(self):
        for command, naming in [
            ("sweep wytoff", "'wythoff'"),
            ("table nim -p heap=2", "'heaps'"),
            ("sweep nim -p size=2^22", "2^64 positions"),
            ("table wythoff -p size=2^31", "2^32 is the most"),
            ("table collatz -p size=2^60", "2^32 is the most"),
            ("sweep subtraction-pass -p k=2", "the least is 3"),
            ("sweep modular-nim -p m=4 -p heaps=3", "no closed form"),
            ("sweep wythoff --formula c", "unknown name"),
            ("list peney", "'penney'"),
            ("sweep cookie-monster -p odd=0", "no closed form"),
            ("sweep necklace-nim -p k=2", "no closed form"),
            ("sweep hypergraph-nim -p k=1", "no closed form"),
            ("table necklace-nim -p heaps=3", "less than the 3 heaps"),
            ("table hypergraph-nim -p k=4", "only 3 heaps"),
            ("sweep beatty-wythoff -p square=9", "perfect square"),
            ("sweep vertex-nim -p size=60000", "2^32 is the most"),
            ("sweep misere-classes -p size=999", "2^32 is the most"),
            ("table seeded-period -p size=2^17", "the most is"),
            ("sweep misere-classes -p heaps=1 -p size=3000", "moves deep"),
            ("sweep midy --to 2^25", "2^24"),
            ("table midy -p size=1", "2 .. 2^24"),
        ]:
            with self.subTest(command):
                self.refused(*command.split(), naming=naming)
