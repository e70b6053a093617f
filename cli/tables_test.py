"""The table of policies, the table of bodies, and the way from a seed to its cause."""

import csv
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import unittest

from test_program import ILL_TYPED, ROOT, ProgramTest

PRINTS = ROOT / "fixtures/schedule/prints.spi"
CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
MIXED = """\
let (+.) (x : i32) (y : i32) : i32 = x + y
inl scaled (factor : i32) (x : i32) : i32 = real join !!!!Mult(factor, x)
inl main () : i32 =
    inl x = dyn 1i32
    scaled 7 x +. x
"""


class Tables(ProgramTest):
    def rows(self, *arguments, code=0):
        return list(csv.DictReader(self.hopacsota(*arguments, "--csv", "-", code=code).stdout.splitlines()))


class Policies(Tables):
    def policies(self, *arguments, code=0):
        return self.json_of("check", *arguments, "--by-policy", code=code)["programs"][0]["policies"]

    def test_each_policy_has_its_figures_and_the_one_hash(self):
        entry = self.package()
        inline, bfs = self.policies(entry, "--policies", "bfs")
        digest = hashlib.sha256(self.hopacsota("build", entry, "-o", "-").stdout.encode()).hexdigest()
        self.assertEqual((inline["sha256"], bfs["sha256"]), (digest, digest))
        self.assertEqual((inline["deferred"], inline["max_queue"], inline["max_nesting"]), ({}, 0, 2))
        self.assertEqual((bfs["deferred"], bfs["max_queue"], bfs["threads"]), ({"method": 2}, 3, 1))
        self.assertEqual([row["deferred_method"] for row in self.rows("check", entry, "--policies", "bfs")], ["0", "2"])

    def test_seeds_fold_unless_they_were_listed_or_differ(self):
        rows = self.policies(PRINTS, "--seeds", 3, "--policies", "sim:10:2,sim:9:2")
        expected = [("inline", 1), ("random", 3), ("sim", 3), ("sim:9:2", 1), ("sim:10:2", 1), ("pct", 3)]
        self.assertEqual([(row["policy"], row["runs"]) for row in rows], expected)
        rows = self.policies(PRINTS, "--inject", "names-from-fill-counter", code=1)
        hashes = {row["policy"]: row["sha256"] for row in rows}
        self.assertNotEqual(hashes["random:0"], hashes["inline"])

    def test_shards_merge_into_the_same_table(self):
        sweep = ("check", PRINTS, "--seeds", 5, "--policies", "dfs", "--by-policy")
        for number in (1, 2):
            self.hopacsota(*sweep, "--shard", f"{number}/2", "--json", f"{number}.json")
        merged = self.hopacsota("check", "--merge", "1.json", "2.json", "--by-policy").stdout
        self.assertEqual(merged, self.hopacsota(*sweep).stdout)
        self.assertRegex(merged, r"\nsim +5 +ok")

    def test_the_json_has_rows_only_if_they_were_asked_for(self):
        self.hopacsota("check", PRINTS, "--policies", "dfs", "--json", "plain.json")
        self.assertNotIn('"policies"', self.read("plain.json"))
        self.assert_refused(("check", "--merge", "plain.json", "--by-policy"), "plain.json", "each shard")


class Bodies(Tables):
    def test_a_row_for_each_body(self):
        main, scaled, plus = rows = self.rows("study", self.package(MIXED))
        self.assertEqual((main["parent"], main["waited_ids"], main["unwaited_ids"]), ("", "1", "2"))
        self.assertEqual((scaled["annotated"], plus["annotated"], plus["parent"]), ("false", "true", "0"))
        self.assertRegex(scaled["key"], r"_ : i32.*7|7.*_ : i32")
        self.assertEqual(plus["name"], "'+.")
        self.assertEqual(int(main["inclusive_cost"]), sum(int(row["self_cost"]) for row in rows))
        self.assertEqual((main["critical"], scaled["critical"]), ("true", "true"))

    def test_only_an_unannotated_method_is_waited_for(self):
        found = self.json_of("study", self.package(MIXED))
        kinds = {kind["kind"]: kind for kind in found["kinds"]}
        self.assertEqual((kinds["method"]["references"], kinds["method"]["waits"]), (2, 1))
        self.assertEqual(sum(kind["span"] for kind in kinds.values()), found["span"])

    def test_the_advised_spellings_annotate(self):
        entry = self.hopacsota("generate", "gen", "--modules", 4, "--unannotated", 1).stdout.strip()
        self.assertIn("`real (join BODY) : TYPE`", self.hopacsota("study", entry).stdout)
        self.write("app/low.spir", "inl f x = (join x) : i32\nlet g x : i32 = x\n")
        entry = self.package("inl main () : i32 = (real (join 1i32) : i32) + (real low.f 2i32) + (real low.g 3i32)\n")
        self.write("app/package.spiproj", "packages: |core-\nmodules:\n  low*\n  main\n")
        self.assertEqual([row["annotated"] for row in self.rows("study", entry)[1:]], ["true", "true", "false"])

    def test_the_json_is_not_cut_short(self):
        found = self.json_of("study", "--scaling", 30, "--shape", "chain")["studies"][0]
        self.assertEqual(sum(share["cost"] for share in found["heaviest"]), found["work"])
        self.assertEqual(sum(link["cost"] for link in found["chains"][0]["links"]), found["span"])

    def test_lists_of_priorities_and_cutoffs_are_compared(self):
        compared = self.json_of("study", PRINTS, "--priority", "fifo,id", "--cutoff", "0,1000")["comparison"]
        self.assertEqual(len(compared), 4)
        for row in compared:
            alone = self.json_of("study", PRINTS, "--priority", row["priority"], "--cutoff", row["cutoff"])
            self.assertEqual(row["schedules"], alone["schedules"])

    def test_programs_share_their_bodies_in_one_build(self):
        self.write("lib/package.spiproj", "packages: |core-\nmodules: maths\n")
        self.write("lib/maths.spi", "let double (x : i32) : i32 = x * 2\ninl main () = double (dyn 1)\n")
        self.write("one/package.spiproj", "packages:\n  |core-\n  lib-\nmodules: main\n")
        self.write("one/main.spi", "inl main () : i32 = maths.double (dyn 2)\n")
        self.package()
        self.package(ILL_TYPED, "bad")
        names = sorted(row["name"] for row in self.rows("study", ".", "--together", code=1))
        self.assertEqual(names, ["double", "double", "main", "main", "main", "square"])

    def test_settings_are_named_and_paths_have_one_spelling(self):
        self.write("far/lib/package.spiproj", "packages: |core-\nmodules: maths\n")
        self.write("far/lib/maths.spi", "let double (x : i32) : i32 = x * 2\n")
        self.package("inl main () : i32 = maths.double (dyn 2)\n")
        self.write("app/package.spiproj", "packages:\n  |core-\n  lib-\nmodules: main\n")
        self.write("hopacsota.toml", 'package-dir = "far"\ndialect = "single-flight"\n')
        rows = self.rows("study", "./app/main.spi")
        self.assertEqual([row["position"].split(":")[0] for row in rows], ["app/main.spi", "far/lib/maths.spi"])
        for command in ("study", "check", "explain"):
            text = self.hopacsota(command, "app").stdout
            self.assertIn("dialect single-flight, package-dir far, validation in-place", text)


class Causes(ProgramTest):
    def test_the_verdict_comes_first_and_names_the_body_and_its_call(self):
        racy = self.package(PRINTS.read_text(), "racy")
        self.write("cases.tsv", f"case\tentry\nother\t{self.package()}\nracy\t{racy}\n")
        explain = ("explain", "--suite", "cases.tsv", "--inject", "effects-in-completion-order")
        self.assert_refused(explain, "--only")
        lines = self.hopacsota(*explain, "--only", "racy", "--save-outcomes", "out", code=1).stdout.splitlines()
        self.assertIn("differs from inline", lines[0])
        self.assertIn("method shared at racy/main.spi:3:5", lines[1])
        self.assertIn("first called by left at racy/main.spi:6:", lines[2])
        self.assertLessEqual(max(map(len, lines)), 100)
        inline, shrunk = (self.read(f"out/racy/{side}/prints.txt") for side in ("inline", "shrunk"))
        self.assertNotEqual(inline, shrunk)
        self.assertEqual(sorted(inline.split()), sorted(shrunk.split()))

    def test_a_method_of_the_residual_is_traced_to_its_source(self):
        for backend in ("fsharp", "c"):
            fault = ("--inject", "leftover-state", "--backend", backend)
            body = self.json_of("explain", self.package(), *fault, code=1)["body"]
            self.assertEqual((body["name"], body["caller"]), ("double", "main"))

    def test_it_says_when_time_ran_out(self):
        explain = ("explain", PRINTS, "--inject", "effects-in-completion-order")
        self.assertIn("time ran out", self.hopacsota(*explain, "--time-budget", "0.000001", code=1).stdout)
        self.assertFalse(self.json_of(*explain, code=1)["cut_short"])


PROBE = """<script>
const seen = [], look = () => {
  const svg = document.querySelector('.timeline svg'), frame = svg.getBoundingClientRect();
  const texts = style => [...svg.querySelectorAll(style)].map(text => text.textContent);
  const clipped = [...document.querySelectorAll('svg text')].filter(text => {
    const box = text.getBoundingClientRect(), around = text.ownerSVGElement.getBoundingClientRect();
    return box.left < around.left || box.right > around.right || box.top < around.top || box.bottom > around.bottom;
  });
  seen.push({labels: texts('.label'), ticks: texts('.tick'), dim: texts('.dim').length, clipped: clipped.length});
};
const set = (control, value) => {
  document.querySelector(control).value = value;
  document.querySelector(control).dispatchEvent(new Event('input', {bubbles: true}));
  look();
};
look(); set('.filter', 'LONG'); set('.filter', ''); set('.zoom', 7); set('.pan', 1);
document.title = JSON.stringify(seen);
</script>"""


class Page(ProgramTest):
    def test_scaling_has_a_line_for_each_shape(self):
        page = self.hopacsota("study", "--scaling", "2,4,8", "--shape", "chain,skewed", "--html", "-").stdout
        self.assertEqual((page.count('<polyline class="line'), page.count('<circle class="point')), (2, 6))

    @unittest.skipUnless(CHROMIUM, "Chromium is not installed")
    def test_the_zoom_and_the_filter_work_in_a_browser(self):
        graph = {"format": "hopacsota-graph", "version": 1, "stages": [{"roots": [0]}]}
        graph["origins"] = [{"name": name} for name in ("main", "tiny</script>", "long")]
        forks = [[0, 1, "fork"], [5000, 2, "fork"]]
        graph["bodies"] = [{"cost": 9000, "references": forks}, {"cost": 30}, {"cost": 7777}]
        page = self.hopacsota("study", self.write("graph.json", json.dumps(graph)), "--html", "-").stdout
        self.write("page.html", page.replace("</body>", PROBE + "</body>"))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [CHROMIUM, *flags, "--dump-dom", (self.folder / "page.html").as_uri()]
        shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300).stdout
        whole, filtered, _, start, end = views = json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))
        self.assertEqual((set(whole["labels"]), whole["dim"]), ({"main", "long"}, 0))
        self.assertEqual(whole["ticks"][:3], ["0", "2,000", "4,000"])
        self.assertEqual(filtered["labels"], ["long"])
        self.assertGreater(filtered["dim"], 0)
        self.assertEqual((set(start["labels"]), start["ticks"][:2]), ({"main", "tiny</script>"}, ["0", "10"]))
        self.assertEqual(end["labels"], ["long"])
        self.assertEqual([view["clipped"] for view in views], [0] * 5)
