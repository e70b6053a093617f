import json
import shlex
import signal
import subprocess
import xml.etree.ElementTree as xml

from test_program import ILL_TYPED, PROGRAM, ROOT, ProgramTest
from test_terminal import on_terminal

SHARED_AWAIT = ROOT / "fixtures/schedule/shared_await.spir"
PRINTS = ROOT / "fixtures/schedule/prints.spi"


class Gate(ProgramTest):
    def test_the_usual_runs(self):
        report = self.json_of("check", self.package(), "--seeds", 5, "--repeat", 2)
        self.assertEqual(report["runs"], 1 + 2 + 3 * 5 + 4 * 2)
        self.assertEqual((report["passed"], report["failures"]), (True, []))
        self.assertGreater(report["coverage"]["distinct_schedules"], 5)

    def test_a_program_that_fails_against_its_row_can_be_checked_again(self):
        entry = self.package(ILL_TYPED)
        suite = self.write("cases.tsv", f"entry\tstatus\n{entry}\tok\n")
        (failure,) = self.json_of("check", "--suite", suite, code=1)["failures"]
        self.assertIn("type-error", failure["detail"])
        self.hopacsota(*shlex.split(failure["reproduce"])[1:], code=1)

    def test_no_choice_is_a_warning(self):
        self.assertIn("proves nothing", self.hopacsota("check", self.package("inl main () = 1i32\n")).stdout)
        self.assertNotIn("proves nothing", self.hopacsota("check", self.package()).stdout)

    def test_the_front_end_is_explored_on_request(self):
        entry = self.package("inl main () = 1i32\n")
        self.assertGreater(self.json_of("check", entry, "--front-end")["coverage"]["choices"], 0)

    def test_native_compares_the_exit_code(self):
        entry = self.package()
        self.hopacsota("check", "--native", "--suite", self.write("right.tsv", f"entry\texit_code\n{entry}\t22\n"))
        wrong = self.write("wrong.tsv", f"entry\texit_code\n{entry}\t23\n")
        self.assertIn("22", self.hopacsota("check", "--native", "--suite", wrong, code=1).stdout)

    def test_a_difference_shows_its_lines_and_a_command_that_a_shell_can_run(self):
        entry = self.package(PRINTS.read_text(), "it's $HOME & café")
        arguments = ("check", entry, "--inject", "effects-in-completion-order", "--policies", "dfs")
        (failure,) = self.json_of(*arguments, code=1)["failures"]
        self.assertRegex(failure["detail"], r"(?m)^- .*right")
        again = subprocess.run(failure["reproduce"], shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(again.returncode, 1)
        self.assertIn(failure["reproduce"], again.stdout)
        self.assertIn(self.hopacsota("--version").stdout.split()[-1].strip("()"), again.stdout)

    def test_junit_keeps_names_as_text(self):
        name = "<b>&amp;]]>\x1b"
        suite = self.write("cases.tsv", f"case\tentry\tstatus\n{name}\t{self.package()}\ttype-error\n")
        self.hopacsota("check", "--suite", suite, "--junit", "junit.xml", code=1)
        (case,) = xml.fromstring(self.read("junit.xml")).iter("testcase")
        self.assertTrue(case.get("name").startswith(name[:-1]))
        self.assertIsNotNone(case.find("failure"))

    def test_exhaustive_says_whether_it_finished(self):
        self.assertRegex(self.hopacsota("check", PRINTS, "--exhaustive", "--preemptions", 1).stdout, r"tried all \d+")
        unfinished = self.hopacsota("check", PRINTS, "--exhaustive", "--max-schedules", 3, code=1)
        self.assertIn("did not finish", unfinished.stdout)


class Sweeps(ProgramTest):
    def test_shards_merge_into_the_whole(self):
        sweep = ("check", SHARED_AWAIT, PRINTS, "--seeds", 30, "--first-seed", 100, "--policies", "dfs")
        for number in (1, 2, 3):
            self.hopacsota(*sweep, "--shard", f"{number}/3", "--json", f"{number}.json")
        merged = self.hopacsota("check", "--merge", "1.json", "2.json", "3.json").stdout
        self.assertEqual(merged, self.hopacsota(*sweep).stdout)
        self.assert_refused(("check", "--merge", "1.json", "3.json"), "2/3")
        self.assert_refused(("check", "--merge", self.write("cut.json", '{"format": "hop')), "cut.json")

    def test_a_time_budget_ends_an_endless_sweep(self):
        self.assertEqual(self.json_of("check", PRINTS, "--time-budget", "2s")["ending"], "out-of-time")

    def test_ctrl_c_keeps_the_results_and_cleans_the_terminal(self):
        command = [PROGRAM, "check", PRINTS, "--time-budget", "1h", "--json", self.folder / "so-far.json"]
        code, screen = on_terminal(command, interrupt_at=r"[1-9][\d,]{2,} runs")
        self.assertEqual((code, screen.left), (-signal.SIGINT, ""))
        report = json.loads(self.read("so-far.json"))
        self.assertEqual((report["ending"], report["passed"]), ("interrupted", False))
        self.assertGreater(report["runs"], 99)


class Explain(ProgramTest):
    def test_a_schedule_names_workers_bodies_and_lines(self):
        text = self.hopacsota("explain", SHARED_AWAIT, "--policy", "sim:3:2", "--trace", "trace.json").stdout
        self.assertRegex(text, r"positive.*shared_await\.spir:4:")
        self.assertEqual(text, self.hopacsota("explain", SHARED_AWAIT, "--policy", "sim:3:2").stdout)
        names = {event["name"] for event in json.loads(self.read("trace.json"))["traceEvents"] if event["ph"] == "X"}
        self.assertLessEqual({"main", "left", "right", "positive"}, names)

    def test_a_stall_shows_who_waits_for_whom(self):
        failures = self.json_of("check", SHARED_AWAIT, "--inject", "lost-wake-up", "--seeds", 100, code=1)["failures"]
        self.assertRegex(failures[0]["detail"], r"waits .*shared_await\.spir:\d+")


class LiveView(ProgramTest):
    def test_the_residual_is_the_same_and_a_log_gets_no_escapes(self):
        entry = self.package()
        watched = self.hopacsota("build", entry, "-o", "-", "--hud", "--policy", "tbb:2", "--trace", "trace.json")
        self.assertEqual(watched.stdout, self.hopacsota("build", entry, "-o", "-").stdout)
        self.assertRegex(watched.stderr, r"\d+ cells filled")
        self.assertNotIn("\x1b", watched.stderr)
        self.assertIn("square", {event["name"] for event in json.loads(self.read("trace.json"))["traceEvents"]})

    def test_it_shows_each_worker_and_leaves_the_terminal_clean_after_ctrl_c(self):
        entry = self.folder / self.package("inl rec spin () : i32 = spin ()\ninl main () = join spin ()\n")
        command = [PROGRAM, "build", entry, "--hud", "--max-steps", "100000000000", "--max-body-memory", "4000"]
        code, screen = on_terminal(command, interrupt_at=r"frontier \d+, cells filled \d+(?s:.*)worker \d: method")
        self.assertEqual((code, screen.left), (-signal.SIGINT, ""))

    def test_colour_follows_the_terminal_and_no_color(self):
        command = [PROGRAM, "build", self.folder / self.package(ILL_TYPED)]
        self.assertIn("\x1b[", on_terminal(command)[1].written)
        self.assertNotIn("\x1b[", on_terminal(command, NO_COLOR="1")[1].written)
        self.assertNotIn("\x1b[", self.hopacsota(*command[1:], code=1).stderr)
