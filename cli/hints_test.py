import json

from test_program import ProgramTest

PROGRAM = "inl main () : i32 = real\n    inl x = real_core.dyn 1i32\n    join x\n"
OTHER_TYPE = PROGRAM.replace("i32 = real", "i32 = real\n    inl _ = join\n        1i32")


class Hints(ProgramTest):
    def build(self, entry, code=0):
        return self.hopacsota(
            "build", entry, "--hints", "main.hints", "--policy", "tbb:2", "--stats", "stats.json", "-o", "-", code=code
        )

    def restarts(self):
        return json.loads(self.read("stats.json"))["restarts"]

    def test_are_saved_and_change_no_output(self):
        entry = self.package(PROGRAM)
        plain = self.hopacsota("build", entry, "-o", "-").stdout
        self.assertEqual([self.build(entry).stdout for _ in range(2)], [plain, plain])
        self.assertRegex(self.read("main.hints"), r"^hopacsota-hints 1 \w+\n\w+ \w+ \w+\n$")
        self.hopacsota("check", entry, "--hints", "main.hints", "--seeds", "5")

    def test_a_stale_type_restarts_one_build(self):
        self.build(self.package(OTHER_TYPE))
        entry = self.package(OTHER_TYPE.replace("        1i32", '        "text"'))
        plain = self.hopacsota("build", entry, "-o", "-").stdout
        self.assertEqual(self.build(entry).stdout, plain)
        self.assertEqual(self.restarts().get("wrong-guess"), 1)
        self.assertEqual(self.build(entry).stdout, plain)
        self.assertFalse(self.restarts().get("wrong-guess"))

    def test_a_damaged_file_is_made_again(self):
        entry = self.package(PROGRAM)
        self.build(entry)
        whole = self.read("main.hints")
        for damaged in ("", whole[:5], whole[:-3], whole.replace("hints 1", "hints 9")):
            self.write("main.hints", damaged)
            self.assertEqual(self.build(entry).stderr, "")
            self.assertEqual(self.read("main.hints"), whole)

    def test_another_file_is_left_as_it_is(self):
        self.write("main.hints", "my notes")
        self.assertIn("not a file of hints", self.build(self.package(PROGRAM)).stderr)
        self.assertEqual(self.read("main.hints"), "my notes")

    def test_a_project_file_cannot_name_where_they_go(self):
        entry = self.package(PROGRAM)
        self.write("app/hopacsota.toml", 'hints = "elsewhere"\n')
        self.assertIn("give it as the flag --hints", self.hopacsota("build", entry, code=2).stderr)
