"""Signals, and a machine that is short of threads or memory."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from test_program import ILL_TYPED, PROGRAM, ProgramTest

ENDLESS = "inl rec spin () : i32 = spin ()\ninl main () = join spin ()\n"
NO_LIMITS = ("--max-steps", 10**12, "--max-body-memory", 4000)
ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def ticks_of(process):
    return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])


class Signals(ProgramTest):
    def start(self, *arguments, ignored=()):
        def set_signals():
            for number in ENDING:
                signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

        self.scratch = self.folder / "scratch"
        self.scratch.mkdir(exist_ok=True)
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, "TMPDIR": str(self.scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=set_signals,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.addCleanup(process.stdout.close)
        return process

    def wait_until(self, process, condition):
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def end(self, process, number):
        process.send_signal(number)
        self.assertEqual(process.wait(timeout=60), -number)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_check_leaves_an_endless_build_and_writes_its_reports_though_nobody_reads_its_output(self):
        for number in ENDING:
            with self.subTest(number.name):
                process = self.start("check", self.package(ENDLESS), *NO_LIMITS, "--json", f"{number}.json")
                self.wait_until(process, lambda: ticks_of(process) > 10)
                process.stdout.close()
                self.end(process, number)
                report = json.loads(self.read(f"{number}.json"))
                self.assertEqual((report["ending"], report["passed"], report["failures"]), ("interrupted", False, []))

    def test_explain_leaves_an_endless_build(self):
        process = self.start("explain", self.package(ENDLESS), *NO_LIMITS)
        self.wait_until(process, lambda: ticks_of(process) > 10)
        self.end(process, signal.SIGTERM)

    def test_an_ignored_signal_stays_ignored(self):
        process = self.start("check", self.package(ENDLESS), *NO_LIMITS, ignored=[signal.SIGINT])
        self.wait_until(process, lambda: ticks_of(process) > 10)
        process.send_signal(signal.SIGINT)
        self.end(process, signal.SIGTERM)

    def test_study_and_bench_leave_no_scratch_folder(self):
        study = ("study", "--scaling", "50", "--cost", "time", "--repeat", 10**5)
        for command in (study, ("bench", self.package(), "--repeat", 10**5)):
            with self.subTest(command[0]):
                process = self.start(*command)
                self.wait_until(process, lambda: any(self.scratch.glob("*/*")))
                self.end(process, signal.SIGINT)

    def test_check_ends_a_residual_that_sleeps(self):
        self.package('inl main () : i32 =\n    global "#include <unistd.h>"\n    $"pause()"\n')
        suite = self.write("cases.tsv", "case\tentry\tbackend\texit_code\nsleeps\tapp/main.spi\tc\t0\n")
        process = self.start("check", "--suite", suite, "--native", "--json", "report.json")
        self.wait_until(process, lambda: any(self.scratch.glob("*/main")))
        self.end(process, signal.SIGTERM)
        self.assertEqual(json.loads(self.read("report.json"))["failures"], [])


class Shortage(ProgramTest):
    def test_check_goes_on_without_threads_and_says_so(self):
        def forbid_threads():
            if os.getuid() == 0:
                os.setuid(65534)  # The limit does not bind root.
            resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))

        self.folder.chmod(0o755)
        program = shutil.copy(PROGRAM, self.folder)
        arguments = ("check", self.package(), "--policies", "tbb:8", "--jobs", 4, "--json", "-")
        result = self.hopacsota(*arguments, executable=program, preexec_fn=forbid_threads, timeout=60)
        self.assertIn("refused some threads", result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual((report["passed"], report["coverage"]["threads"]), (True, 1))

    def test_a_lack_of_memory_is_not_blamed_on_the_program(self):
        entry = self.package("inl rec f (xs : list i32) : i32 = f (1 :: xs)\ninl main () = f []\n")
        for command in ("build", "check"):
            result = self.hopacsota(
                command, entry, code=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 << 20,) * 2)
            )
            self.assertIn("hopacsota: out of memory", result.stderr)


class BrokenReports(ProgramTest):
    def test_merge_names_what_is_wrong(self):
        report = self.json_of("check", self.package(ILL_TYPED), "--seeds", 1, code=1)
        whole = json.dumps(report)
        deep = "[" * 200_000 + "]" * 200_000
        del report["programs"][0]["coverage"]["parks"]
        for text, complaint in (
            (json.dumps(report), "`programs[0].coverage.parks` is missing"),
            (whole.replace('"attempt": 1', '"attempt": -1'), "`failures[0].attempt` is not a whole number"),
            (whole.replace('"version": 1', f'"version": {deep}'), "`version` is not a whole number"),
            (whole[:-9], "ends too soon"),
            ("{]", "not JSON at byte 2"),
            (deep, "not a report"),
        ):
            self.assert_refused(("check", "--merge", self.write("report.json", text)), "report.json", complaint)
