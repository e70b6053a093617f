"""Folders as programs, and suites that `check --accept` writes."""

import hashlib

from test_program import ILL_TYPED, ROOT, TWO_METHODS, ProgramTest

PRINTS = (ROOT / "fixtures/schedule/prints.spi").read_text()
FEW = ("--policies", "dfs,bfs")


class Repository(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("lib/package.spiproj", "packages: |core-\nmodules: maths\n")
        self.write("lib/maths.spi", "let double (x : i32) : i32 = x * 2\n")
        for name in ("one", "two"):
            self.write(f"{name}/package.spiproj", "packages:\n  |core-\n  lib-\nmodules: main\n")
            self.write(f"{name}/main.spi", f"inl main () : i32 = maths.double (dyn {len(name) + ord(name[0])})\n")

    def accept(self, *arguments, code=0):
        return self.hopacsota("check", *arguments, "--suite", "cases.tsv", "--accept", *FEW, code=code).stdout

    def gate(self, *arguments, code=0):
        return self.hopacsota("check", *arguments, "--suite", "cases.tsv", *FEW, code=code).stdout

    def entries(self, *arguments, code=0):
        return [each["entry"] for each in self.json_of("check", *arguments, *FEW, code=code)["programs"]]


class Folders(Repository):
    def test_every_listed_module_with_a_main_is_found(self):
        self.package(folder=".hidden")
        self.write("one/draft.spi", TWO_METHODS)
        self.write("lib/maths.spi", self.read("lib/maths.spi") + "// inl main () = 1\ninl main' () = 1i32\n")
        self.assertEqual(self.entries("."), ["one/main.spi", "two/main.spi"])
        self.assertEqual(self.entries("two/package.spiproj"), ["two/main.spi"])
        self.assertIn("one/draft.spi", self.hopacsota("check", ".", *FEW).stderr)
        self.assert_refused(("check", "lib"), "no module below lib defines `main`")

    def test_a_main_that_does_not_parse_stays_in_the_gate(self):
        self.write("one/main.spi", "inl main () = (\n")
        self.assertEqual(self.entries(".", code=1), ["one/main.spi", "two/main.spi"])

    def test_samples_may_have_a_core_of_their_own(self):
        self.write("samples/core/package.spiproj", "modules: own-\n")
        self.write("samples/core/own.spi", "let seven () = 7i32\n")
        self.write("samples/a/package.spiproj", "packages: core-\nmodules: main\n")
        self.write("samples/a/main.spi", "inl main () = seven ()\n")
        self.package(folder="samples/b")
        self.assertEqual(self.entries("samples/"), ["samples/a/main.spi", "samples/b/main.spi"])

    def test_study_and_bench_take_folders(self):
        self.assertEqual([each["name"] for each in self.json_of("study", "one")["studies"]], ["one/main.spi"])
        programs = self.json_of("bench", ".", "--repeat", 1, "--warm-up", 0)["programs"]
        self.assertEqual([each["settings"]["dialect"] for each in programs], ["upstream"] * 2)

    def test_an_error_that_rows_share_is_shown_once(self):
        self.write("lib/maths.spi", 'let double (x : i32) : i32 = "text"\n')
        text = self.hopacsota("check", ".", *FEW, code=1).stdout
        self.assertEqual(text.count("lib/maths.spi:1:"), 1)
        self.assertIn("the same error fails 1 more program: two/main.spi", text)


class Accepting(Repository):
    def test_a_change_is_shown_and_then_accepted(self):
        self.package(ILL_TYPED, "bad")
        self.assertIn("3 added", self.accept("."))
        self.assertIn("bad/main\tbad/main.spi\tfsharp\ttype-error\t\t\n", self.read("cases.tsv"))
        self.assertIn("passed: 3 programs", self.gate("."))
        self.write("lib/maths.spi", "let double (x : i32) : i32 = x * 3\n")
        text = self.gate("--save-outcomes", "out", code=1)
        self.assertRegex(text, r"2 lines differ \(1 removed, 1 added\), the first in method0\n")
        self.assertRegex(text, r"\n  - .*\* 2\n  \+ .*\* 3\n")
        self.assertEqual(self.read("out/one_main/expected/residual.fsx"), self.read("goldens/one/main.fsx"))
        self.assertIn("0 added, 2 changed, 1 unchanged", self.accept())
        self.assertEqual(self.read("out/one_main/inline/residual.fsx"), self.read("goldens/one/main.fsx"))
        self.gate()

    def test_it_keeps_the_users_own_bytes(self):
        rows = '\ufeffOur tests\r\n\r\nOwner\tEntry\tnote\r\nus \ttwo/main.spi\t"a ""b"""\r\n\r\n'
        self.write("cases.tsv", rows + "them\tone/main.spi")
        self.package(PRINTS, "=new")
        self.accept(".")
        self.assertEqual(
            (self.folder / "cases.tsv").read_bytes().decode(),
            '\ufeffOur tests\r\n\r\nOwner\tEntry\tnote\tstatus\texpected\r\n'
            'us \ttwo/main.spi\t"a ""b"""\tok\tgoldens/two/main.fsx\r\n\r\n'
            "them\tone/main.spi\t\tok\tgoldens/one/main.fsx\r\n\t./=new/main.spi\t\tok\tgoldens/_new/main.fsx\r\n",
        )
        self.assertIn("0 added, 0 changed, 3 unchanged", self.accept("."))

    def test_it_accepts_nothing_on_which_policies_disagree(self):
        self.package(PRINTS, "racy")
        text = self.accept("racy", "one", "--inject", "effects-in-completion-order", code=1)
        self.assertIn("refused racy/main.spi", text)
        self.assertIn("the lines are the same but for their order", text)
        self.assertEqual(self.entries("--suite", "cases.tsv"), ["one/main.spi"])
        unchecked = ("check", "two", "--suite", "cases.tsv", "--accept", "--policies", "inline")
        self.assertIn("0 added", self.hopacsota(*unchecked, code=1).stdout)

    def test_a_hash_stays_a_hash_and_flags_become_cells(self):
        self.write("cases.tsv", f"entry\texpected\none/main.spi\tsha256:{'0' * 64}\n")
        self.accept()
        residual = self.hopacsota("build", "one/main.spi", "-o", "-").stdout
        self.assertIn(hashlib.sha256(residual.encode()).hexdigest(), self.read("cases.tsv"))
        self.accept("two", "--backend", "c", "--only", "two/*")
        self.assertIn("int32_t", self.read("goldens/two/main.c"))
        self.gate()

    def test_it_replaces_no_file_that_another_needs(self):
        self.write("goldens/one/main.fsx", "mine\n")
        self.write("both.fsx", self.hopacsota("build", "two/main.spi", "-o", "-").stdout)
        self.write("cases.tsv", "entry\texpected\none/main.spi\tboth.fsx\ntwo/main.spi\tboth.fsx\n")
        self.accept()
        self.gate()
        self.assertEqual(self.read("goldens/one/main.fsx"), "mine\n")
        self.write("cases.tsv", "entry\texpected\none/main.spi\tlib/maths.spi\n")
        self.assert_refused(("check", "--suite", "cases.tsv", "--accept", *FEW), "it is a source")

    def test_a_row_follows_its_program_into_an_error_and_back(self):
        self.write("cases.tsv", "entry\terror_at\none/main.spi\tone/main.spi:9:1\n")
        source = self.read("one/main.spi")
        for text, cells in (
            (ILL_TYPED, "one/main.spi:1:21\ttype-error"),
            (source, "spi\t\tok\t"),
            (ILL_TYPED, "\ttype-error\tgoldens"),
        ):
            self.write("one/main.spi", text)
            self.accept()
            self.assertIn(cells, self.read("cases.tsv"))
            self.gate()

    def test_a_missing_golden_fails_its_own_row(self):
        self.accept(".")
        (self.folder / "goldens/one/main.fsx").unlink()
        report = self.json_of("check", "--suite", "cases.tsv", *FEW, code=1)
        self.assertEqual([each["passed"] for each in report["programs"]], [False, True])
        self.assertIn("wrote goldens/one/main.fsx", self.accept())

    def test_it_needs_one_suite_and_a_whole_sweep(self):
        self.assert_refused(("check", ".", "--accept"), "--suite")
        self.assert_refused(("check", ".", "--accept", "--suite", "a.tsv", "--shard", "1/2"), "whole sweep")
