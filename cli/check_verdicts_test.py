"""A pass of `check` means that the program was checked."""

import json
import shlex
import shutil
import signal
import xml.etree.ElementTree as xml

from test_program import ILL_TYPED, ROOT, TWO_METHODS, ProgramTest

PRINTS = ROOT / "fixtures/schedule/prints.spi"


class ProgramsThatDoNotBuild(ProgramTest):
    def test_an_entry_fails_with_its_diagnostic(self):
        entry = self.package(ILL_TYPED)
        (failure,) = self.json_of("check", entry, code=1)["failures"]
        self.assertIn("app/main.spi:1:", failure["detail"])
        again = shlex.split(failure["reproduce"])[1:]
        self.hopacsota(*again, code=1)
        self.package()
        self.hopacsota(*again)

    def test_a_row_fails_unless_it_expects_to(self):
        entry = self.package(ILL_TYPED)
        for status, strict, allowing in (("", 1, 0), ("type-error", 0, 0), ("ok", 1, 1), ("parse-error", 1, 1)):
            with self.subTest(status):
                suite = self.write("cases.tsv", f"entry\tstatus\n{entry}\t{status}\n")
                self.hopacsota("check", "--suite", suite, code=strict)
                self.hopacsota("check", "--suite", suite, "--allow-errors", code=allowing)

    def test_an_unknown_status_is_bad_input(self):
        suite = self.write("cases.tsv", f"entry\tstatus\n{self.package()}\tokay\n")
        self.assert_refused(("check", "--suite", suite), "cases.tsv:2", "`okay`", "type-error")


class Gaps(ProgramTest):
    def assert_unchecked(self, why, *arguments):
        text = self.hopacsota("check", *arguments, "--json", "gate.json", "--junit", "gate.xml", code=1).stdout
        self.assertNotIn("passed", text)
        report = json.loads(self.read("gate.json"))
        (program,) = report["programs"]
        self.assertEqual((report["passed"], program["passed"], program["unchecked"]), (False, False, why))
        junit = xml.fromstring(self.read("gate.xml"))
        self.assertEqual((junit.get("failures"), len(list(junit.iter("failure")))), ("1", 1))

    def test_inline_alone(self):
        self.assert_unchecked("no-schedule", PRINTS, "--policies", "inline")
        self.assert_unchecked("no-schedule", PRINTS, "--policies", "inline", "--repeat", 3)

    def test_a_budget_that_ends_before_a_schedule(self):
        self.assert_unchecked("no-schedule", PRINTS, "--time-budget", "0.000001")

    def test_an_unfinished_search(self):
        self.assert_unchecked("unfinished-search", PRINTS, "--exhaustive", "--max-schedules", 3)

    def test_an_interrupted_sweep(self):
        report = self.json_of("check", PRINTS) | {"ending": "interrupted"}
        self.assert_unchecked("interrupted", "--merge", self.write("cut.json", json.dumps(report)))

    def test_a_program_that_only_other_shards_than_its_judge_came_to(self):
        sweep = ("check", self.package(ILL_TYPED), "--seeds", 4)
        self.hopacsota(*sweep, "--shard", "1/2", "--time-budget", "0.000001", "--json", "1.json", code=1)
        self.hopacsota(*sweep, "--shard", "2/2", "--json", "2.json")
        self.assert_unchecked("unjudged", "--merge", "1.json", "2.json")
        self.assert_unchecked("unjudged", "--merge", self.write("whole.json", self.read("gate.json")))

    def test_a_shard_leaves_a_program_to_the_others(self):
        for number in (1, 2, 3):
            self.hopacsota("check", PRINTS, "--policies", "dfs", "--shard", f"{number}/3", "--json", f"{number}.json")
        self.assertEqual(self.json_of("check", "--merge", "1.json", "2.json", "3.json")["runs"], 2)


class Schedules(ProgramTest):
    def test_a_departure_that_does_not_exist_is_refused(self):
        for departure, cause in (
            ("evaluate:9999-1", "no decision 9999"),
            ("evaluate:7-99", "not 99"),
            ("evalute:7-1", "no phase `evalute`"),
        ):
            for command in (("check", "--policies"), ("explain", "--policy")):
                self.assert_refused((*command, f"depart:0:{departure}", PRINTS), cause)

    def test_the_exhaustive_search_finds_what_no_order_of_bodies_shows(self):
        for fault in ("leftover-state", "order-from-name-hashes"):
            (failure,) = self.json_of("check", PRINTS, "--exhaustive", "--inject", fault, code=1)["failures"]
            self.hopacsota(*shlex.split(failure["reproduce"])[1:], code=1)

    def test_each_seed_gives_names_other_hashes(self):
        for front_end in ((), ("--front-end",)):
            leaking = ("check", PRINTS, "--inject", "order-from-name-hashes", *front_end)
            kinds = {each["policy"].split(":")[0] for each in self.json_of(*leaking, code=1)["failures"]}
            self.assertLessEqual({"random", "sim", "pct"}, kinds)
            # The oracle has the leak too, so under its salt there is nothing to see.
            self.hopacsota(*leaking, "--policies", "random:0")


class Merging(ProgramTest):
    def shard(self, number, *flags, folder="."):
        sweep = ("check", "--suite", "cases.tsv", "--shard", f"{number}/2", *flags)
        self.hopacsota(*sweep, "--json", self.folder / f"{number}.json", cwd=self.folder / folder)

    def setUp(self):
        super().setUp()
        self.write("cases.tsv", f"entry\n{self.package()}\n")
        self.shard(1)
        self.merge = ("check", "--merge", "1.json", "2.json")

    def test_another_checkout_of_the_same_sources_merges(self):
        shutil.copytree(self.folder / "app", self.folder / "elsewhere/app")
        self.write("elsewhere/cases.tsv", self.read("cases.tsv"))
        self.shard(2, folder="elsewhere")
        self.hopacsota(*self.merge)

    def test_other_sources_are_refused_even_with_the_same_residual(self):
        self.package("inl unused () = 1i32\n" + TWO_METHODS)
        self.shard(2)
        self.assert_refused(self.merge, "different sources", "app/main.spi")

    def test_other_settings_are_refused(self):
        for flags in (("--backend", "c"), ("--max-steps", "99999"), ("--allow-errors",)):
            self.shard(2, *flags)
            self.assert_refused(self.merge, "cannot merge")

    def test_other_expectations_are_refused(self):
        self.write("cases.tsv", "entry\tstatus\napp/main.spi\ttype-error\n")
        self.shard(2)
        self.assert_refused(self.merge, "expectations")


class Hangs(ProgramTest):
    def test_the_schedule_is_named_with_its_command(self):
        entry = self.package("inl rec spin (n : i32) : i32 = spin n\ninl main () : i32 = spin 0\n")
        endless = ("--max-steps", 10**12, "--max-build-steps", 10**12, "--max-body-memory", 4000)
        for command in ("check", "explain"):
            said = self.hopacsota(command, entry, *endless, "--timeout", "0.1s", code=-signal.SIGABRT).stderr
            self.assertIn("FAIL app/main.spi: the build under inline hung", said)
            self.assertRegex(said, r"check app/main.spi .* --policies inline,dfs\n")


class Junit(ProgramTest):
    def test_names_are_distinct_and_allowed_in_xml(self):
        entry = self.package()
        names = ("a", "a", "a (2)", "b\ufffe", "b\uffff")
        suite = self.write("cases.tsv", "case\tentry\n" + "".join(f"{name}\t{entry}\n" for name in names))
        junit = xml.fromstring(self.hopacsota("check", "--suite", suite, "--policies", "dfs", "--junit", "-").stdout)
        written = [case.get("name") for case in junit.iter("testcase")]
        self.assertEqual(written, ["a", "a (3)", "a (2)", "b\ufffd", "b\ufffd (2)"])
