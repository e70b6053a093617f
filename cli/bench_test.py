import hashlib
import shlex

from test_program import ILL_TYPED, PROGRAM, ProgramTest

ONCE = ["--repeat", 1, "--warm-up", 0]


class Bench(ProgramTest):
    def test_two_policies_cold_and_warm(self):
        for flags, mode in [([], "cold"), (["--warm"], "warm"), (["--phase", "evaluate"], "cold")]:
            found = self.json_of("bench", self.package(), "--policy", "dfs", "--repeat", 3, *flags)
            self.assertEqual((found["baseline"], found["candidate"], found["mode"]), ("inline", "dfs", mode))
            (row,) = found["programs"]
            ours, theirs = row["candidate"]["seconds"], row["baseline"]["seconds"]
            self.assertEqual(sorted(ours)[:2], [row["candidate"]["minimum"], row["candidate"]["median"]])
            self.assertEqual(row["ratio"], sorted(b / a for a, b in zip(theirs, ours))[1])
            self.assertEqual(found["losses"], [row["name"]] if row["ratio"] > 1 else [])

    def test_the_table_is_stamped(self):
        table = self.hopacsota("bench", self.package(folder="my app"), *ONCE).stdout
        self.assertRegex(table, r"Commit \S+, on .* core.*, by: hopacsota bench 'my app/main.spi' --repeat 1")
        self.assertIn("Cold", table)

    def test_another_binary_gets_the_build_settings(self):
        found = self.json_of("bench", self.package(), "--baseline-binary", PROGRAM, "--backend", "c", *ONCE)
        self.assertEqual(found["programs"][0]["baseline"]["status"], "ok")

    def test_a_path_in_a_command_stays_one_word(self):
        entry = self.package(folder="it's $(touch planted) {output}")
        for ending in ["-o {output}", "-o -"]:
            command = shlex.quote(PROGRAM) + " build {entry} --backend {backend} " + ending
            self.assertTrue(self.json_of("bench", entry, "--baseline-command", command, *ONCE)["passed"])
        self.assertFalse((self.folder / "planted").exists())

    def test_a_wrong_or_missing_residual_has_no_time(self):
        for command, status in [("echo 1", "wrong-output"), ("true {output}", "failed"), ("exit 3", "failed")]:
            (row,) = self.json_of("bench", self.package(), "--baseline-command", command, *ONCE, code=1)["programs"]
            self.assertEqual((row["baseline"]["status"], row["ratio"]), (status, None))

    def test_a_suites_hash_decides(self):
        entry = self.package()
        right = hashlib.sha256(self.hopacsota("build", entry, "-o", "-").stdout.encode()).hexdigest()
        rows = f"entry\tstatus\texpected\n{entry}\tok\tsha256:{right}\n{entry}\tok\tsha256:{'0' * 64}\n"
        suite = self.write("cases.tsv", rows + f"{self.package(ILL_TYPED, 'bad')}\ttype-error\t\n")
        found = self.json_of("bench", "--suite", suite, *ONCE, code=1)
        self.assertEqual([row["candidate"]["status"] for row in found["programs"]], ["ok", "wrong-output"])
        self.assertEqual(found["skipped"], 1)

    def test_a_timeout_stays_in_the_table(self):
        table = self.hopacsota("bench", self.package(), "--baseline-command", "sleep 1000", "--timeout", 0.2).stdout
        self.assertIn(">0.2 s", table)

    def test_max_ratio_is_a_gate(self):
        self.assertIn("FAILED", self.hopacsota("bench", self.package(), *ONCE, "--max-ratio", 0, code=1).stdout)
        self.hopacsota("bench", self.package(), *ONCE, "--max-ratio", 1e9)

    def test_flags_that_cannot_be_met_are_refused(self):
        entry = self.package()
        self.assert_refused(["bench", entry, "--warm", "--baseline-binary", PROGRAM], "--warm")
        self.assert_refused(["bench", entry, "--baseline-binary", "./nothing"], "cannot run ./nothing")
        self.assert_refused(["bench", entry, "--phase", "nothing"], "--phase", "evaluate")
