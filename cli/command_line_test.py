from test_program import ProgramTest

COMMANDS = ["build", "check", "explain", "study", "generate", "bench"]


class CommandLine(ProgramTest):
    def test_the_version_names_the_commit(self):
        self.assertRegex(self.hopacsota("--version").stdout, r"^hopacsota [\d.]+ \(commit ([0-9a-f]{12}|unknown)")

    def test_every_command_is_listed_and_has_help(self):
        listing = self.hopacsota("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", listing)
            self.assertIn(f"Usage: hopacsota {command}", self.hopacsota(command, "--help").stdout)

    def test_a_mistake_says_what_is_accepted(self):
        entry = self.package()
        self.assert_refused([], "name a command", "study")
        self.assert_refused(["biuld", entry], "`biuld`", "build")
        self.assert_refused(["build", entry, "--backened", "c"], "`--backened`", "--backend")
        self.assert_refused(["build", entry, "--backend", "rust"], "`rust`", "fsharp, c")
        self.assert_refused(["build", entry, "--policy", "tbbb"], "tbbb", "random:SEED")
        self.assert_refused(["build", entry, "--max-steps", "-1"], "--max-steps")
        self.assert_refused(["build", entry, "other.spi"], "`other.spi`")
        self.assert_refused(["build"], "ENTRY")

    def test_a_command_without_programs_is_wrong_usage(self):
        for command in ["check", "study", "bench"]:
            self.assert_refused([command], "ENTRY")

    def test_an_unreadable_file_is_wrong_usage(self):
        for command in ["build", "check", "study", "bench"]:
            self.assert_refused([command, "nowhere/main.spi"], "nowhere/main.spi")
        for command in ["check", "study", "bench"]:
            self.assert_refused([command, "--suite", "nowhere.tsv"], "nowhere.tsv")

    def test_a_report_never_replaces_its_input(self):
        entry = self.package()
        for command, flag in [("build", "-o"), ("build", "--stats"), ("check", "--json"), ("study", "--html")]:
            self.assert_refused([command, entry, flag, "./" + entry], entry)
        self.assertIn("double", self.read(entry))
