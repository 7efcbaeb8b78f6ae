from harness import Case


class Games(Case):
    def test_a_shifted_formula_is_only_consistent(self):
        job = ["sweep", "subtraction", "-p", "moves=1,2", "--formula", "(n+1) % 3"]
        self.assert_fields(self.json(*job, "--from", "1000", "--to", "1999"), scope="consistency")
        first = self.json(*job, "--to", "1999", code=1)["first_mismatches"][0]
        self.assertEqual(first, {"n": "0", "expected": "0", "actual": "1", "kind": "inconsistent", "solved": "0"})

    def test_nothing_one_move_deep_is_called_settled_unless_no_move_leaves_it(self):
        job = ["subtraction", "-p", "moves=1", "--formula", "(n+1) % 2", "--from", "1", "--to", "999"]
        self.assert_fields(self.json("sweep", *job), verified_prefix=None)
        self.assert_fields(self.json("sweep", *job, "--inputs", "edges"), scope="consistency")
        self.assertIn("a wrong formula could pass", self.everyn("prove", "subtraction", "--from", "1").stdout)

    def test_a_box_is_swept_whole_and_equals_its_table(self):
        game = ["wythoff", "-p", "size=40", "-p", "d=2"]
        self.assert_fields(self.json("sweep", *game), scope="exhaustive", checked="1600", totals=self.json("table", *game)["totals"])
        self.assertEqual(self.json("sweep", *game, "--formula", "a == b", code=1)["first_mismatches"][0]["position"], ["1", "1"])

    def test_a_table_in_each_form(self):
        table = self.json("table", "subtraction-pass", "--html", "page.html")
        self.assertEqual("".join(table["values"][:16]), "0120110011001342")
        self.assert_fields(table, preperiod="45", period="24")
        self.assertIn("<svg", (self.dir / "page.html").read_text())
        self.assertEqual(self.everyn("table", "nim", "-p", "heaps=2", "-p", "size=2", "--csv").stdout,
                         "n,a,b,value\n0,0,0,1\n1,1,0,0\n2,0,1,0\n3,1,1,1\n")
        self.assertIn("(0,0) (2,1) (1,2) (5,3)", self.everyn("table", "wythoff", "-p", "size=9").stdout)
        self.assertEqual(self.json("table", "counter", "-p", "size=9")["values"], list("01121223"))

    def test_a_list_is_split_at_its_commas_first(self):
        self.assertEqual(self.json("table", "subtraction", "-p", "moves=512,2,2^3")["parameters"]["moves"], "2,8,512")

    def test_refusals_come_before_any_work(self):
        for command, naming in [
            ("sweep wytoff", "'wythoff'"), ("table nim -p heap=2", "'heaps'"), ("sweep nim -p size=2^22", "2^64 positions"),
            ("table wythoff -p size=2^31", "memory"), ("table collatz -p size=2^60", "memory"), ("sweep subtraction-pass -p k=2", "the least is 3"),
            ("sweep modular-nim -p m=4 -p heaps=3", "no closed form"), ("sweep wythoff --formula c", "unknown name"),
        ]:
            with self.subTest(command):
                self.refused(*command.split(), naming=naming)
