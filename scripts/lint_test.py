import runpy
import unittest
from pathlib import Path

problems = runpy.run_path(str(Path(__file__).with_name("lint")))["problems"]


def rules(files, allowlist=""):
    return [line.split()[-1] for line in problems(files, allowlist)]


class Lint(unittest.TestCase):
    def test_core_has_no_locks_threads_clocks_or_chance(self):
        for code in ["std::mutex m;", "#include <atomic>", "thread_local int x;", "steady_clock::now()", "rand()"]:
            self.assertEqual(rules({"core/eval/a.cpp": code}), ["[purity]"], code)

    def test_comments_and_literals_are_not_code(self):
        self.assertEqual(rules({"core/eval/a.cpp": "// a mutex\nf(1'000, \"thread\", R\"(\natomic)\", '\"');"}), [])

    def test_the_engine_does_not_replay(self):
        self.assertEqual(rules({"policies/a.h": "void take_Snapshot();"}), ["[no-replay]"])

    def test_includes_follow_the_arrows(self):
        never = [
            ("core/eval", "policies"),
            ("sim/graph", "core/base"),
            ("sched/oracle", "sched/dispatch"),
            ("sched", "sched/cells"),
            ("core/codegen/c", "core/eval"),
            ("core/eval/builtins", "core/lower"),
            ("os", "sched/support"),
            ("driver", "cli"),
        ]
        for folder, other in never:
            self.assertEqual(rules({f"{folder}/a.h": f'#include "{other}/a.h"'}), ["[includes]"], folder)
        self.assertEqual(rules({"sim/explore/a.h": '#include "sched/support/a.h"'}), [])

    def test_a_folder_is_known_and_not_crowded(self):
        self.assertEqual(rules({"core/misc/a.h": ""}), ["[folders]"])
        self.assertEqual(rules({f"os/{n}.h": "" for n in range(33)}), ["[crowding]"])

    def test_lengths_are_limited(self):
        self.assertEqual(rules({"docs/a.md": "\n" * 1001}), ["[length]"])
        self.assertEqual(rules({f"sched/{n}.h": "\n" * 989 for n in range(6)}), ["[budget]"])
        self.assertEqual(rules({f"sched/{n}_test.cpp": "\n" * 989 for n in range(6)}), [])

    def test_an_exception_needs_a_reason_and_a_use(self):
        files = {"sched/a.cpp": "fiber.resume();"}
        self.assertEqual(rules(files, "no-replay sched/a.cpp resume Boost's name"), [])
        self.assertEqual(rules(files, "no-replay sched/a.cpp resume"), ["REASON"])
        self.assertIn("allows nothing", next(problems({}, "no-replay sched/a.cpp resume Boost's name")))


if __name__ == "__main__":
    unittest.main()
