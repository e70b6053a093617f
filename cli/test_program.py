"""What the tests of the command line share: the program, and a scratch folder to run it in."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("HOPACSOTA", str(ROOT / "build/release/hopacsota"))

TWO_METHODS = """\
let double (x : i32) : i32 = x * 2
let square (x : i32) : i32 = x * x
inl main () : i32 = double 3 + square 4
"""
ILL_TYPED = 'inl main () : i32 = "text"\n'


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def package(self, source=TWO_METHODS, folder="app"):
        self.write(f"{folder}/package.spiproj", "packages: |core-\nmodules: main\n")
        return self.write(f"{folder}/main.spi", source)

    def hopacsota(self, *arguments, code=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder, **options}
        result = subprocess.run([PROGRAM, *map(str, arguments)], encoding="utf-8", check=False, **options)
        self.assertEqual(result.returncode, code, f"{arguments}\n{result.stdout}\n{result.stderr}")
        return result

    def json_of(self, *arguments, code=0):
        return json.loads(self.hopacsota(*arguments, "--json", "-", code=code).stdout)

    def assert_refused(self, arguments, *parts):
        message = self.hopacsota(*arguments, code=2).stderr
        for part in parts:
            self.assertIn(part, message)
