"""What a newcomer's mistakes are told."""

from test_program import ProgramTest

UNION = "union shape = Circle : i32 | Square : i32 | Line\n"


class FirstContact(ProgramTest):
    def errors(self, source):
        return self.hopacsota("build", self.package(source), "-o", "-", code=1).stderr

    def test_the_nearest_name_is_suggested(self):
        for source, meant in (
            ("inl main () =\n    inl total = 1i32\n    totla\n", "total"),
            ("inl main () = {width = 1i32}.widht\n", "width"),
            ("inl main () : i32 = real {width = 1i32}.widht\n", "width"),
            ("inl main () = listm.flod\n", "fold"),
            ("open lsitm\ninl main () = 1i32\n", "listm"),
            (UNION + "inl main () = match Line with Cricle _ => 1i32 | _ => 2\n", "Circle"),
        ):
            self.assertIn(f"did you mean `{meant}`?", self.errors(source))
        self.assertNotIn("did you mean", self.errors("inl main () = quite_unknown\n"))

    def test_the_nearest_package_and_module_file_are_suggested(self):
        self.package(folder="library")
        entry = self.package()
        self.write("app/helpers.spi", "")
        self.write("app/package.spiproj", "packages:\n  |croe-\n  librray\nmodules:\n  helper\n  main\n")
        errors = self.hopacsota("build", entry, "-o", "-", code=1).stderr
        for meant in ("core", "library", "helpers"):
            self.assertIn(f"did you mean `{meant}`?", errors)

    def test_the_missing_case_is_named(self):
        match = UNION + "inl main () : i32 =\n    match {} with\n    | {} => 1\n"
        self.assertIn("no arm for `Line | Square`", self.errors(match.format("dyn Line", "Circle _")))
        self.assertIn("no arm for `Square`", self.errors(match.format("Square 1", "Circle _")))
        nested = match.format("1i32, Some (dyn Line)", "_, Some (Line)")
        self.assertIn("no arm for `_, Some (Circle | Square)`", self.errors(nested))

    def test_an_array_literal_says_what_it_needs(self):
        errors = self.errors("inl main () = ;[1i32]\n")
        self.assertIn("needs a function `array` in scope, such as `inl array x = x`", errors)
        self.hopacsota("build", self.package("inl array x = x\ninl main () = ;[1i32]\n"), "-o", "-")

    def test_another_dialect_is_named_only_if_it_would_pass(self):
        entry = self.package("inl main () : i32 = 0xFF\n")
        for command in (("build", entry, "-o", "-"), ("check", entry), ("study", entry)):
            result = self.hopacsota(*command, code=1)
            self.assertIn("--dialect single-flight", result.stdout + result.stderr)
        self.assertNotIn("--dialect", self.errors("inl main () : i32 = (\n"))

    def test_a_file_of_another_kind_is_told_so(self):
        notes = self.write("notes.txt", "some words\n")
        for command in ("build", "check", "explain"):
            self.assert_refused((command, notes), "notes.txt is no Spiral module")
        self.assert_refused(("study", notes), "no Spiral module", "no graph")
