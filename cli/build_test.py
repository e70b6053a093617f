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

    def test_its_extension_chooses_the_backend(self):
        entry = self.package()
        for name, backend in [("a.c", "c"), ("B.C", "c"), ("a.h", "c"), ("a.fsx", "fsharp"), ("a.txt", "fsharp")]:
            self.hopacsota("build", entry, "-o", name)
            self.assertEqual(self.read(name), self.hopacsota("build", entry, "--backend", backend, "-o", "-").stdout)

    def test_an_extension_against_the_set_backend_is_refused(self):
        entry = self.package()
        self.assert_refused(["build", entry, "--backend", "fsharp", "-o", "a.c"], "a.c", "--backend c")
        self.write("hopacsota.toml", 'backend = "c"\n')
        self.assert_refused(["build", entry, "-o", "a.fs"], "a.fs", "--backend fsharp")
        self.assertEqual(sorted(os.listdir(self.folder)), ["app", "hopacsota.toml"])
        self.hopacsota("build", entry, "--backend", "fsharp", "-o", "a.fs")

    def test_another_name_for_an_open_stream_adds_to_it(self):
        entry = self.package()
        residual = self.hopacsota("build", entry, "-o", "-").stdout
        (self.folder / "link").symlink_to("/dev/stdout")
        names = [("/dev/stdout", "stdout"), ("link", "stdout"), ("log", "stdout"), ("/dev/stderr", "stderr")]
        for name, stream in [*names, ("/dev/fd/{}", None)]:
            with self.subTest(name):
                with open(self.folder / self.write("log", "before\n"), "a") as log:
                    options = {stream: log} if stream else {"pass_fds": [log.fileno()]}
                    self.hopacsota("build", entry, "-o", name.format(log.fileno()), **options)
                    log.write("after\n")
                self.assertEqual(self.read("log"), f"before\n{residual}after\n")

    def test_another_name_for_stdout_gets_the_residual_alone(self):
        entry = self.package(PRINTING)
        self.assertEqual(self.hopacsota("build", entry, "-o", "/dev/stdout").stdout, "0\n")
        self.assert_refused(["build", entry, "-o", "/dev/stdout", "--stats", "-"], "both stdout")

    def test_a_read_only_file_is_kept(self):
        entry = self.package()
        (self.folder / self.write("app/main.fsx", "old")).chmod(0o444)
        for flags in [[], ["-o", "-", "--stats", "app/main.fsx"], ["-o", "-", "--trace", "app/main.fsx"]]:
            self.assert_refused(["build", entry, *flags], "app/main.fsx", "read-only")
        self.assertEqual(self.read("app/main.fsx"), "old")

    def test_never_replaces_what_a_build_reads(self):
        entry = self.package()
        self.write("app/other.spi", "")
        self.write("hopacsota.toml", "")
        (self.folder / "link.fsx").symlink_to("app/other.spi")
        for name in ["app/package.spiproj", "app/other.spi", "hopacsota.toml", "link.fsx"]:
            before = self.read(name)
            self.assert_refused(["build", entry, "-o", name], name, "source")
            self.assertEqual(self.read(name), before)

    def test_keeps_a_link_to_a_file_that_is_not_there_yet(self):
        (self.folder / "link.fsx").symlink_to("app/new.fsx")
        self.hopacsota("build", self.package(), "-o", "link.fsx")
        self.assertIn("method", self.read("app/new.fsx"))
        (self.folder / "loop").symlink_to("loop")
        self.assert_refused(["build", "app/main.spi", "-o", "loop"], "symbolic links")

    def test_a_listing_of_tokens_is_whole_or_an_error(self):
        entry = self.package("inl main () = 10 – 3\n")
        self.assertIn("U+2013", self.hopacsota("build", entry, "--emit", "tokens", code=1).stderr)
        (self.folder / entry).write_bytes(b"// caf\xe9\n")
        self.assertIn("UTF-8", self.hopacsota("build", entry, "--emit", "tokens", code=1).stderr)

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

    def test_a_project_file_is_toml(self):
        entry = self.package(LITERALS)
        for steps in ["100_000_000", "100000000", "0xFFFF", '"9000"']:
            self.write("hopacsota.toml", f'max_steps = {steps}\n"default-int" = "\\u00758"\npackage-dir = [\n  "app",\n]')
            self.assertIn("1uy", self.residual(entry))

    def test_a_project_file_is_never_read_in_part(self):
        entry = self.package()
        for text, part in [
            ("max-steps = 2,500", "not TOML"),
            ("max-steps = 2 500", "not TOML"),
            ("max-steps", "not TOML"),
            ("dialect = upstream", 'dialect = "upstream"'),
            ("max-steps = 2.500", "whole number"),
            ("max-steps = -1", "whole number"),
            ("max-steps = [2, 500]", "one value"),
            ('backend = "fsharp"', "redefine"),
            ("max_if_depth = 9", "twice"),
            ("[build]", "no table"),
        ]:
            self.write("hopacsota.toml", f'backend = "c"\nmax-if-depth = 5\n{text}\n')
            self.assert_refused(["build", entry], "hopacsota.toml:3", part)


class PackageFiles(ProgramTest):
    def test_a_field_without_a_value_leaves_the_next_line_alone(self):
        entry = self.package("inl main () : i32 = 3 + 4\n")
        for field in ["name:", "version: // none yet", "moduleDir:", "packageDir:", "moduleDir: . // here", "name:\n  a"]:
            self.write("app/package.spiproj", f"{field}\npackages: |core-\nmodules: main\n")
            self.assertEqual(self.hopacsota("build", entry, "-o", "-").stdout, "7\n")
