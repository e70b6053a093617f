from test_program import ProgramTest


class Generate(ProgramTest):
    def test_every_shape_passes_the_gate_in_both_dialects_and_backends(self):
        shapes = ["independent", "chain", "diamonds", "skewed"]
        entries = [self.hopacsota("generate", shape, "--shape", shape).stdout.strip() for shape in shapes]
        for settings in [[], ["--backend", "c"], ["--dialect", "single-flight"]]:
            self.hopacsota("check", *entries, *settings, "--policies", "bfs,tbb:4,sim:1:3")

    def test_unannotated_methods_make_their_callers_wait(self):
        def parallelism(share):
            self.hopacsota("generate", "app", "--modules", 20, "--unannotated", share)
            return self.json_of("study", "app/main.spi")["parallelism"]

        self.assertEqual(parallelism(1), 1)
        self.assertGreater(parallelism(0), 10)

    def test_a_users_file_is_never_replaced(self):
        self.assert_refused(["generate", "app", "--unannotated", "1.5"], "from 0 to 1")
        entry = self.package()
        self.assert_refused(["generate", "app"], "was not generated")
        self.assertIn("double", self.read(entry))
        self.assertFalse((self.folder / "app/m0.spi").exists())
