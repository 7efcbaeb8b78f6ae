import random

from harness import MAX, Case

PUZZLE = f"4\n6\n1\n132\n{MAX}\n"
ANSWERS = "Richard\nRichard\nLouise\nLouise\n"


class Solve(Case):
    def test_every_way_of_saving_a_file_gives_the_same_answers(self):
        forms = [PUZZLE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16")] + [
            ("\ufeff" + PUZZLE).encode("utf-16-be")
        ]
        forms += [PUZZLE.replace("\n", end).encode() for end in ("\r\n", "\r", " \t\n\n ", " ", "\u00a0\n")]
        for form in [*forms, PUZZLE.strip().encode()]:
            with self.subTest(form):
                self.assertEqual(self.everyn("solve", input=form).stdout, ANSWERS)
        self.assertEqual(self.everyn("solve", self.write("in.txt", PUZZLE)).stdout, ANSWERS)

    def test_a_long_input_streams(self):
        rng = random.Random(1)
        values = [rng.getrandbits(rng.randint(1, 64)) or 1 for _ in range(100_000)]
        text = "\r\n".join(map(str, [len(values), *values]))
        expected = ["Louise" if bin(n - 1).count("1") % 2 else "Richard" for n in values]
        self.assertTrue(self.everyn("solve", input=text.encode("utf-16")).stdout.split() == expected)

    def test_bad_input_names_its_line(self):
        for text, line in [
            ("", 1),
            ("3\n1\n2\n", 3),
            ("1\n1\n\n2\n", 4),
            ("2\r\n5\r\n0\r\n", 3),
            (f"1\n{MAX + 1}", 2),
            ("1\nsix\n", 2),
            ("T\n1\n", 1),
            ("1\n-4\n", 2),
            ("1\n1.15292E+18\n", 2),
        ]:
            with self.subTest(text):
                self.refused("solve", input=text.encode(), naming=f"line {line}:")
        self.refused("solve", "/dev/zero", naming="line 1: the line is longer")
        self.refused("solve", "absent.txt", naming="No such file")
