"""The manual is true. Blocks marked `sh`, `console` or `yaml` are run, and a `console` block's output is compared.

A block marked `bash` builds the project or needs outside sources, so only its scripts are looked for.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from test_program import PROGRAM, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMANDS = ("build", "check", "explain", "threads", "study", "generate", "bench")


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


class Examples(ProgramTest):
    def shell(self, command, folder):
        """A command that is meant to fail ends in `# exits 1`."""
        environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", re.sub(r"\S*scripts/run", "hopacsota", command)],
            cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False,
        )
        self.assertEqual(result.returncode, 1 if command.endswith("# exits 1") else 0, f"{command}\n{result.stdout}")
        return result.stdout

    def run_transcript(self, transcript, folder):
        """In what a command prints, `...` stands for any text."""
        for exchange in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
            command, _, shown = exchange.partition("\n")
            pattern = ".*".join(map(re.escape, shown.split("...")))
            self.assertRegex(self.shell(command, folder), re.compile(rf"\A{pattern}\Z", re.DOTALL))

    def run_workflow(self, workflow, folder):
        shards = re.search(r"shard: \[(.*)\]", workflow)[1].split(", ")
        for step in re.findall(r"run: >-\n((?: {10}.*\n)+)", workflow):
            for command in {step.replace("${{ matrix.shard }}", shard) for shard in shards}:
                self.shell(" ".join(command.split()).replace("tests/cases.tsv", "fixtures/cases.tsv"), folder)

    def test_every_page(self):
        kinds = set()
        for page in PAGES:
            with self.subTest(page.name):
                folder = self.folder / page.stem
                shutil.copytree(ROOT / "fixtures", folder / "fixtures")
                shutil.copytree(ROOT / "examples", folder / "examples")
                for kind, file, body in BLOCK.findall(page.read_text("utf-8")):
                    kinds.add(kind)
                    self.run_block(kind, file, body, folder)
        self.assertLessEqual({"sh", "console", "yaml"}, kinds)

    def run_block(self, kind, file, body, folder):
        if file:
            self.write(folder / file, body)
        elif kind == "console":
            self.run_transcript(body, folder)
        elif kind == "yaml":
            self.run_workflow(body, folder)
        elif kind in ("sh", "bash"):
            for script in re.findall(r"\bscripts/[\w-]+", body):
                self.assertTrue(os.access(ROOT / script, os.X_OK), script)
            for command in body.replace("\\\n", "").splitlines() if kind == "sh" else ():
                # It is what runs this test.
                if not command.startswith("scripts/test"):
                    self.shell(command, folder)


class Reference(ProgramTest):
    def test_it_has_every_flag_and_no_other(self):
        flag = re.compile(r"--[a-z][a-z-]+")
        offered = {each for command in COMMANDS for each in flag.findall(self.hopacsota(command, "--help").stdout)}
        self.assertEqual(set(flag.findall(BLOCK.sub("", text_of("commands.md")))), offered | {"--version"})

    def test_it_has_every_public_header(self):
        installed = re.search(r"set\(public_headers(.*?)\)", (ROOT / "cmake/install.cmake").read_text(), re.DOTALL)[1]
        self.assertEqual(set(re.findall(r"`([\w/]+\.h)`", text_of("library.md"))), set(installed.split()))

    def test_the_guide_shows_only_code_that_is_tested(self):
        tested = "".join("".join(path.read_text("utf-8").split()) for path in (ROOT / "examples").glob("*.cpp"))
        blocks = [body for kind, _, body in BLOCK.findall(text_of("guide.md")) if kind == "cpp"]
        self.assertTrue(blocks)
        for body in blocks:
            self.assertTrue("".join(body.split()) in tested, body)

    def test_the_guide_can_be_pasted(self):
        steps = text_of("guide.md").partition("## 6.")[0]
        pasted = "".join(body for kind, _, body in BLOCK.findall(steps) if kind == "cpp")
        example = (ROOT / "examples/guide_test.cpp").read_text("utf-8")
        self.assertEqual(pasted.split(), example[example.index("#include"):].split())

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            prose = BLOCK.sub("", page.read_text("utf-8"))
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = (page.parent / path if path else page).read_text("utf-8")
                    headings = re.findall(r"^#+ (.*)", target.lower(), re.MULTILINE)
                    anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, ["", *anchors])

    def test_the_readme_lists_every_page(self):
        listed = set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text("utf-8"), re.MULTILINE))
        self.assertEqual(listed, {page.name for page in PAGES[1:]})
