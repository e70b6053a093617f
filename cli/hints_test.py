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
        for damaged in ("", whole[:20], whole[:-3], whole.replace("hints 1", "hints 9")):
            self.write("main.hints", damaged)
            self.assertEqual(self.build(entry).stderr, "")
            self.assertEqual(self.read("main.hints"), whole)

    def test_another_file_is_left_as_it_is(self):
        entry = self.package(PROGRAM)
        for name, text in (("a", "my notes"), ("b", "hop"), ("c", "hopacsota-hints are slow"), ("new.spi", "")):
            built = self.hopacsota("build", entry, "-o", "-", "--hints", self.write(name, text))
            self.assertIn("not a file of hints", built.stderr)
            self.assertEqual(self.read(name), text)

    def test_other_commands_do_not_change_them(self):
        self.build(self.package(OTHER_TYPE))
        stale, entry = self.read("main.hints"), self.package(PROGRAM)
        self.hopacsota("bench", entry, "--hints", "main.hints", "--repeat", 1)
        for command in ("check", "study"):
            self.assert_refused([command, entry, "--hints", "main.hints", "--json", "main.hints"], "--hints and --json")
        self.assertEqual(self.read("main.hints"), stale)

    def test_a_wrong_one_hides_no_fault_from_the_gate(self):
        source = """\
let left () : () = print_static "left"
let right () : () = print_static "right"
inl main () : i32 =
    inl _ = real
        inl _ = join
            1i32
        ()
    left ()
    right ()
    0
"""
        self.build(self.package(source))
        gate = ("check", self.package(source.replace("1i32", '"text"')), "--hints", "main.hints", "--policies", "dfs")
        self.assertIn("wrong-guess", self.hopacsota(*gate).stdout)
        self.assertIn("no hints: dfs", self.hopacsota(*gate, "--inject", "effects-in-completion-order", code=1).stdout)

    def test_a_project_file_cannot_name_where_they_go(self):
        entry = self.package(PROGRAM)
        self.write("app/hopacsota.toml", 'hints = "elsewhere"\n')
        self.assertIn("give it as the flag --hints", self.hopacsota("build", entry, code=2).stderr)
