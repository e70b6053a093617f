import json
import os
import resource
import shutil

from test_program import ILL_TYPED, ROOT, ProgramTest

PRINTING = 'inl main () : i32 =\n    print_static "hello"\n    0\n'
LITERALS = "inl main () : i32 * i32 = real 1, 1.5\n"


class Output(ProgramTest):
    def test_goes_beside_the_entry_by_default(self):
        entry = self.package()
        self.hopacsota("build", entry)
        self.hopacsota("build", entry, "--backend", "c")
        self.assertEqual(self.read("app/main.fsx"), self.hopacsota("build", entry, "-o", "-").stdout)
        self.assertIn("#include", self.read("app/main.c"))

    def test_static_prints_leave_stdout_to_the_residual(self):
        entry = self.package(PRINTING)
        self.assertIn("hello", self.hopacsota("build", entry).stdout)
        piped = self.hopacsota("build", entry, "-o", "-")
        self.assertIn("hello", piped.stderr)
        self.assertNotIn("hello", piped.stdout)

    def test_is_untouched_by_a_failed_build(self):
        self.write("app/main.fsx", "old")
        self.assertIn("app/main.spi:1:", self.hopacsota("build", self.package(ILL_TYPED), code=1).stderr)
        self.assertEqual(self.read("app/main.fsx"), "old")

    def test_is_untouched_when_the_disk_fills(self):
        entry = self.package()
        self.write("app/main.fsx", "old")
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
        self.assertIn("cannot write app/main.fsx", self.hopacsota("build", entry, code=2, preexec_fn=limit).stderr)
        self.assertEqual(self.read("app/main.fsx"), "old")
        self.assertEqual(sorted(os.listdir(self.folder / "app")), ["main.fsx", "main.spi", "package.spiproj"])

    def test_a_full_stdout_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.hopacsota("build", self.package(), "-o", "-", code=2, stdout=full).stderr)

    def test_keeps_a_link_and_the_permissions(self):
        self.write("target.fsx", "old")
        (self.folder / "target.fsx").chmod(0o750)
        (self.folder / "link.fsx").symlink_to("target.fsx")
        self.hopacsota("build", self.package(), "-o", "link.fsx")
        self.assertIn("method", self.read("target.fsx"))
        self.assertEqual((self.folder / "target.fsx").stat().st_mode & 0o777, 0o750)

    def test_is_the_same_in_a_folder_with_spaces_and_accents(self):
        residuals = [self.hopacsota("build", self.package(folder=name), "-o", "-").stdout for name in ["a", "é t é"]]
        self.assertEqual(residuals[0], residuals[1])

    def test_every_phase_can_be_emitted(self):
        entry = self.package()
        phases = ["packages", "tokens", "syntax", "types", "lowered", "residual"]
        outputs = {self.hopacsota("build", entry, "--emit", phase).stdout for phase in phases}
        self.assertEqual(len(outputs - {""}), len(phases))


class Statistics(ProgramTest):
    def statistics(self, *arguments, code=0):
        self.hopacsota("build", *arguments, "--stats", "stats.json", code=code)
        return json.loads(self.read("stats.json"))

    def test_count_bodies_steps_threads_and_time(self):
        found = self.statistics(self.package(), "--policy", "inline")
        self.assertEqual((found["status"], found["bodies"]["method"], found["threads"]), ("ok", 2, 1))
        self.assertEqual(sum(found["restarts"].values()), 0)
        self.assertGreater(found["steps"], 0)
        self.assertIn("evaluate", found["milliseconds"])

    def test_are_written_on_failure_too(self):
        self.assertEqual(self.statistics(self.package(ILL_TYPED), code=1)["status"], "type-error")


class Settings(ProgramTest):
    def residual(self, *arguments):
        return self.hopacsota("build", *arguments, "-o", "-").stdout

    def test_literals_take_the_default_types(self):
        residual = self.residual(self.package(LITERALS), "--default-int", "u8", "--default-float", "f32")
        self.assertIn("1uy", residual)
        self.assertIn("1.5f", residual)

    def test_a_limit_has_a_flag(self):
        self.assertIn("error[", self.hopacsota("build", self.package(), "--max-steps", "1", code=1).stderr)

    def test_diagnostics_can_be_json(self):
        errors = self.hopacsota("build", self.package(ILL_TYPED), "--diagnostics", "json", code=1).stderr
        self.assertIn("main.spi", json.dumps(json.loads(errors)))

    def test_core_can_be_the_users_own(self):
        shutil.copytree(ROOT / "core/stdlib/core", self.folder / "own")
        self.write("own/base.spi", self.read("own/base.spi") + "\ninl only_in_own_core : () -> i32 = fun () => 77\n")
        entry = self.package("inl main () : i32 = only_in_own_core ()\n")
        self.hopacsota("build", entry, code=1)
        self.assertIn("77", self.residual(entry, "--core", "own"))

    def test_package_dir_stands_in_for_a_folder_that_is_not_here(self):
        self.write("libraries/numbers/package.spiproj", "packages: |core-\nmodules: five\n")
        self.write("libraries/numbers/five.spi", "inl value () : i32 = 5\n")
        entry = self.package("inl main () : i32 = five.value ()\n")
        self.write("app/package.spiproj", "packageDir: ../elsewhere\npackages:\n  |core-\n  numbers-\nmodules: main\n")
        self.assertIn("elsewhere", self.hopacsota("build", entry, code=1).stderr)
        expected = self.residual(entry, "--package-dir", "libraries")
        self.write("hopacsota.toml", 'package-dir = "libraries"\n')
        self.assertEqual(self.hopacsota("build", "main.spi", "-o", "-", cwd=self.folder / "app").stdout, expected)

    def test_the_nearest_project_file_counts_and_flags_win(self):
        entry = self.package(LITERALS, "a/b")
        self.write("hopacsota.toml", 'default-int = "u8"\n')
        self.assertIn("1uy", self.residual(entry))
        self.write("a/hopacsota.toml", 'default-int = "i64"\n')
        self.assertIn("1L", self.residual(entry))
        self.assertIn("1us", self.residual(entry, "--default-int", "u16"))

    def test_a_project_file_sets_the_dialect(self):
        entry = self.package(LITERALS)
        upstream, single_flight = self.residual(entry), self.residual(entry, "--dialect", "single-flight")
        self.assertNotEqual(upstream, single_flight)
        self.write("hopacsota.toml", '\ufeff# The team\r\n\r\ndialect = "single-flight"  # ours \r\nvalidation = \'cached\'')
        self.assertEqual(self.residual(entry), single_flight)

    def test_a_mistake_in_a_project_file_names_the_file_and_the_key(self):
        entry = self.package()
        self.write("hopacsota.toml", 'dialekt = "upstream"\n')
        self.assert_refused(["build", entry], "hopacsota.toml", "`dialekt`", "dialect")
        self.write("hopacsota.toml", 'dialect = "fork"\n')
        self.assert_refused(["build", entry], "hopacsota.toml", "`fork`", "single-flight")
