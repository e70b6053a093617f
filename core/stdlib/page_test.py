"""docs/core.md lists what the bundled `core` defines, and nothing else."""

import re
from pathlib import Path

from test_program import ROOT, ProgramTest

LIBRARY = Path(__file__).resolve().parent / "core"
MODULES = {".".join(path.relative_to(LIBRARY).with_suffix("").parts): path
           for pattern in ("*.spi", "*.spir") for path in LIBRARY.rglob(pattern)}
SECTIONS = dict(re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", (ROOT / "docs/core.md").read_text("utf-8"), re.M | re.S))
EDITION3 = SECTIONS.pop("In `edition3`")
EDITION3_MODULES = [module for module in MODULES if module == "arraym" or module.endswith("later")]


def spans(text):
    return [inner.strip().replace(r"\|", "|") for _, inner in re.findall(r"(`+)(.+?)\1", text)]


def listed_in(section):
    """The first word of each code span in a table's first column."""
    return {span.split()[0] for cell in re.findall(r"^\| (.*?) \| ", section, re.M) for span in spans(cell)}


class Page(ProgramTest):
    def defined_in(self, *modules):
        types = "".join(self.hopacsota("build", MODULES[module], "--emit", "types").stdout for module in modules)
        return set(re.findall(r"^(?:(?:union|nominal|type) )?(\S+)", types, re.M))

    def test_it_has_every_module(self):
        listed = [*spans(" ".join(SECTIONS)), *spans(SECTIONS["Helpers"]), "am.generic", *EDITION3_MODULES]
        self.assertCountEqual(listed, MODULES)

    def test_it_has_every_name_of_a_module(self):
        for heading, section in SECTIONS.items():
            with self.subTest(heading):
                self.assertEqual(listed_in(section), self.defined_in(*spans(heading)))

    def test_each_name_that_edition3_adds_is_in_its_library(self):
        names = {span.split()[0] for cell in re.findall(r"^\|.*? \| (.*?) \| ", EDITION3, re.M) for span in spans(cell)}
        texts = "".join(MODULES[module].read_text("utf-8") for module in EDITION3_MODULES)
        defined = set(re.findall(r"^(?:inl|nominal|type|prototype) \(?([^\s)]+)", texts, re.M))
        self.assertIn("fromList", names)
        self.assertLessEqual(names, defined)

    def test_it_says_how_the_generic_array_functions_differ(self):
        arrays = next(section for heading, section in SECTIONS.items() if "am.main" in heading)
        differing = self.defined_in("am.main") ^ self.defined_in("am.generic")
        self.assertLessEqual(differing, set(spans(arrays.partition("|")[0])))
