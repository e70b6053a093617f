"""The study of a whole build, the functions that make a body heavy, and the gate on a baseline."""

import json

from test_program import ILL_TYPED, ROOT, ProgramTest

PHASES = {"start-up", "loading", "parsing", "checking", "lowering", "evaluation", "merge", "code generation", "writing"}


def summing(count):
    return f"""\
inl rec sum_to (n : i32) (x : i32) : i32 = if n = 0 then x else sum_to (n - 1) (x + n)
inl twice (x : i32) : i32 = x * 2
let heavy (x : i32) : i32 = twice (sum_to {count} x)
inl main () : i32 = heavy (dyn 1)
"""


class WholeBuild(ProgramTest):
    def test_it_has_every_phase_and_leads_the_report(self):
        entry = self.package()
        whole = self.json_of("study", entry)["whole_build"]
        self.assertLessEqual(PHASES, {phase["name"] for phase in whole["phases"]})
        self.assertEqual(sum(phase["work"] for phase in whole["phases"]), whole["work"])
        self.assertEqual(sum(phase["span"] for phase in whole["phases"]), whole["span"])
        self.assertEqual(whole["schedules"][0]["makespan"], whole["work"])
        self.assertTrue(0 < whole["serial_share"] < 1)
        for flags in [(), ("--html", "-"), (entry,)]:
            text = self.hopacsota("study", entry, *flags).stdout
            self.assertLess(text.index(f"{whole['work']:,}"), text.index("Evaluation alone"))

    def test_it_is_the_same_under_every_policy(self):
        entry = self.hopacsota("generate", "app", "--modules", 40).stdout.strip()
        for backend in ("fsharp", "c"):
            oracle = self.json_of("study", entry, "--backend", backend, "--policy", "inline")
            for policy in ("dfs", "tbb:3", "sim:1:3"):
                self.assertEqual(self.json_of("study", entry, "--backend", backend, "--policy", policy), oracle)

    def test_code_that_is_never_evaluated_costs_the_front_end_alone(self):
        small = self.json_of("study", self.package(summing(5)))
        unused = "".join(f"inl unused{index} (x : i32) : i32 = x + {index}\n" for index in range(500))
        large = self.json_of("study", self.package(unused + summing(5)))
        self.assertEqual(large["work"], small["work"])
        before, after = ({row["name"]: row["work"] for row in one["whole_build"]["phases"]} for one in (small, large))
        for phase in ("parsing", "checking"):
            self.assertGreater(after[phase], before[phase], phase)

    def test_every_kind_of_body_has_its_own_weights(self):
        for dialect in ("upstream", "single-flight", "edition3"):
            whole = self.json_of("study", ROOT / "fixtures/tour/main.spi", "--dialect", dialect)["whole_build"]
            self.assertLessEqual({row["phase"] for row in whole["counts"]}, PHASES | {"clearing away"})

    def test_a_generated_package_shows_no_limit_that_was_not_asked_for(self):
        self.assertNotIn("max-", self.hopacsota("study", "--scaling", 2).stdout)

    def test_a_heavy_body_names_what_it_inlines(self):
        entry = self.package(summing(2000))
        heavy = self.json_of("study", entry)["heaviest"][0]
        first = heavy["inlined"][0]
        self.assertEqual((heavy["name"], first["name"]), ("heavy", "sum_to"))
        self.assertRegex(first["position"], r"^app/main\.spi:1:")
        self.assertTrue(0.9 * heavy["cost"] < first["steps"] <= heavy["cost"])
        self.assertNotIn("twice", [function["name"] for function in heavy["inlined"]])
        self.assertRegex(self.hopacsota("study", entry).stdout, r"sum_to +app/main\.spi:1:")


class Baseline(ProgramTest):
    def setUp(self):
        super().setUp()
        self.entry = self.package(summing(2000))
        self.hopacsota("study", self.entry, "--json", "before.json")

    def test_a_span_that_grows_too_much_fails(self):
        gate = ("study", self.entry, "--baseline", "before.json", "--max-span-growth")
        self.assertIn("Against the baseline", self.hopacsota(*gate, 0).stdout)
        self.package(summing(9000))
        self.assertRegex(self.hopacsota(*gate, "5%", code=1).stderr, r"app/main.spi: the span grew by .* is 5%")
        found, before = self.json_of(*gate, 1000), json.loads(self.read("before.json"))["whole_build"]
        self.assertEqual((found["breaches"], found["baseline"]["span"]), ([], before["span"]))
        self.assertAlmostEqual(found["baseline"]["span_growth"], found["whole_build"]["span"] / before["span"] - 1)

    def test_too_little_parallelism_fails(self):
        has = json.loads(self.read("before.json"))["whole_build"]["parallelism"]
        self.hopacsota("study", self.entry, "--min-parallelism", has - 0.01)
        self.assertEqual(len(self.json_of("study", self.entry, "--min-parallelism", has + 0.01, code=1)["breaches"]), 1)

    def test_the_rows_of_a_suite_are_matched_by_name_and_settings(self):
        rows = f"case\tentry\tbackend\napp\t{self.entry}\tc\napp\t{self.entry}\tfsharp\n"
        self.hopacsota("study", "--suite", self.write("a.tsv", rows), "--json", "suite.json")
        self.write("a.tsv", rows + f"new\t{self.package(folder='new')}\tc\n")
        gate = ("study", "--suite", "a.tsv", "--baseline", "suite.json", "--max-span-growth", 0)
        growths = [study.get("baseline", {}).get("span_growth") for study in self.json_of(*gate)["studies"]]
        self.assertEqual(growths, [0, 0, None])
        self.assertIn("not in the baseline", self.hopacsota(*gate).stdout)

    def test_no_advice_is_about_the_compilers_own_serial_work(self):
        chains = self.json_of("study", ROOT / "fixtures/tour/main.spi")["whole_build"]["chains"]
        self.assertIn("start-up", json.dumps(chains[0]["links"]))
        self.assertNotIn("start-up", json.dumps(chains[0]["advice"]))

    def test_a_long_chain_of_small_bodies_is_summed_by_kind(self):
        chain = "".join(f"let f{n + 1} (x : i32) : i32 = f{n} x + 1\n" for n in range(600))
        entry = self.package(f"let f0 (x : i32) : i32 = x\n{chain}inl main () : i32 = f600 (dyn 1)\n", "chain")
        self.assertRegex(self.hopacsota("study", entry).stdout, r"% .* lower +\(all others\)")

    def growths_after(self, before, after, code=0):
        self.hopacsota("study", "--suite", self.write("a.tsv", "case\tentry\tbackend\n" + before), "--json", "a.json")
        self.write("a.tsv", "case\tentry\tbackend\n" + after)
        found = self.json_of("study", "--suite", "a.tsv", "--baseline", "a.json", "--max-span-growth", 0, code=code)
        return [study.get("baseline", {}).get("span_growth") for study in found["studies"]]

    def test_a_row_is_still_matched_when_it_gets_a_namesake(self):
        rows = f"app\t{self.entry}\tc\nother\t{self.entry}\tc\n"
        self.assertEqual(self.growths_after(rows, f"app\t{self.entry}\tfsharp\n" + rows), [None, 0, 0])

    def test_rows_of_one_name_and_other_spellings_are_matched(self):
        small = self.package("inl main () = 0i32\n", "small")
        rows = f"app\t{self.entry}\tc\napp\t{small}\tc\n"
        self.assertEqual(self.growths_after(rows + f"a/b\t{small}\tc\n", rows + f"./a/b\t{small}\tc\n"), [0, 0, 0])

    def test_a_renamed_row_does_not_pass_unseen(self):
        rows = f"app\t{self.entry}\tc\nold\t{self.entry}\tc\n"
        self.assertEqual(self.growths_after(rows, rows.replace("old", "new"), code=1), [0, None])

    def test_a_study_without_a_whole_build_is_compared_by_evaluation(self):
        stored = ROOT / "fixtures/stored/study.json"
        found = self.json_of("study", ROOT / "fixtures/tour/main.spi", "--baseline", stored)
        before = json.loads(stored.read_text())
        self.assertEqual((found["baseline"]["whole_build"], found["baseline"]["span"]), (False, before["span"]))
        self.assertAlmostEqual(found["baseline"]["span_growth"], found["span"] / before["span"] - 1)

    def test_a_bad_baseline_is_refused_with_its_cause(self):
        good = self.read("before.json")
        self.hopacsota("study", self.package(ILL_TYPED, "bad"), "--json", "unbuilt.json", code=1)
        for text, cause in [
            (good[:-9], "ends too soon"),
            ("[]", "not what `study --json` writes"),
            (self.hopacsota("study", self.entry, "--save-graph", "-").stdout, "not what `study --json` writes"),
            (good.replace('"span": ', '"span": -'), "`span` is not a whole number"),
            (self.read("unbuilt.json"), "no program that built"),
            (good.replace('"instructions"', '"ns"'), "are in `ns`"),
        ]:
            self.assert_refused(["study", self.entry, "--baseline", self.write("b.json", text)], "b.json: ", cause)
        self.assert_refused(["study", self.entry, "--baseline", "absent.json"], "absent.json")
        self.assert_refused(["study", "--scaling", "1,2", "--baseline", "before.json"], "none of these programs")
        self.assert_refused(["study", self.entry, "--max-span-growth", 5], "needs --baseline")
        self.assert_refused(["study", self.entry, "--baseline", "before.json", "--json", "before.json"], "are both")
        self.assertEqual(self.read("before.json"), good)
