import csv
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path

from test_program import ILL_TYPED, ROOT, ProgramTest

GRAPHS = Path(os.environ.get("HOPACSOTA_SHARED", ROOT.parent / "shared")).resolve() / "graphs"
CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
MARKUP = "</title><img src=x>|*a* & \"b\" 'c'"


def graph(*bodies, name="f"):
    origins = [{"kind": "method", "name": name, "position": f"{name}.spi:{line}:1"} for line in range(len(bodies))]
    listed = [{"cost": cost, "references": references} for cost, *references in bodies]
    stages = [{"name": name, "roots": [0]}]
    return json.dumps({"format": "hopacsota-graph", "version": 1, "origins": origins, "stages": stages, "bodies": listed})


def fan(name="f"):
    return graph((10, [2, 1, "fork"], [4, 2, "await"]), (20,), (5,), name=name)


class Programs(ProgramTest):
    def generated(self, *arguments):
        return self.hopacsota("generate", "app", *arguments).stdout.strip()

    def test_the_graph_is_the_same_under_every_policy(self):
        for shape in ["diamonds", "skewed"]:
            entry = self.generated("--shape", shape, "--modules", 16)
            policies = ["inline", "dfs", "bfs", "random:3", "tbb:4", "sim:1:3", "pct:2:3"]
            saved = {self.hopacsota("study", entry, "--policy", p, "--save-graph", "-").stdout for p in policies}
            self.assertEqual(len(saved), 1)

    def test_a_saved_graph_gives_the_same_study(self):
        direct = self.json_of("study", self.generated(), "--save-graph", "graph.json")
        self.assertEqual({**self.json_of("study", "graph.json"), "name": direct["name"]}, direct)

    def test_steps_are_the_evaluators_alone(self):
        found = self.json_of("study", self.package())
        self.assertEqual({row["kind"]: row["bodies"] for row in found["kinds"]}, {"main": 1, "method": 2})

    def test_advice_names_the_join_point_and_says_what_the_engine_lacks(self):
        found = self.json_of("study", self.generated("--unannotated", 1))
        advice = {item["technique"]: item for item in found["chains"][0]["advice"]}
        self.assertRegex(advice["annotate"]["target"]["position"], r"^app/m\d+\.spi:\d+:\d+$")
        self.assertFalse(advice["annotate"]["simulated_only"])
        self.assertFalse(advice["hint"]["simulated_only"])
        self.assertTrue(advice["speculate"]["simulated_only"])
        self.assertGreater(advice["hint"]["speedup"], 4)

    def test_time_covers_every_phase_and_is_measured_on_real_workers_only(self):
        entry = self.generated()
        found = self.json_of("study", entry, "--cost", "time", "--measure", "--repeat", 1, "--workers", "1,100000")
        phases = json.loads(self.hopacsota("build", entry, "--stats", "-").stdout)["milliseconds"]
        self.assertLessEqual(set(phases), {stage["name"] for stage in found["stages"]})
        self.assertEqual({(row["workers"], row["stage"]) for row in found["measurements"]}, {(1, p) for p in [*phases, None]})

    def test_scaling_shows_growth_for_each_shape(self):
        arguments = ["study", "--scaling", "10,100", "--shape", "independent,chain", "--unannotated", 0]
        small, large, short, long = studies = self.json_of(*arguments)["studies"]
        self.assertGreater(large["parallelism"], 2 * small["parallelism"])
        self.assertGreater(long["span"], 5 * short["span"])
        self.assertEqual(self.json_of(*arguments)["studies"], studies)

    def test_a_suite_lists_the_programs_that_do_not_build(self):
        rows = f"entry\tstatus\n{self.package()}\tok\n{self.package(ILL_TYPED, 'bad')}\ttype-error\n"
        self.assertIn("does not build: type-error", self.hopacsota("study", "--suite", self.write("a.tsv", rows)).stdout)
        self.assertIn("bad/main.spi:1:", self.hopacsota("study", "bad/main.spi", code=1).stderr)

    def test_a_build_that_stops_before_any_work_is_refused(self):
        entry = self.package()
        for phase in ["packages", "tokens", "syntax", "types", "lowered"]:
            self.assert_refused(["study", entry, "--emit", phase], "--emit code")
        self.assert_refused(["study", "--scaling", 2, "--emit", "types"], "--cost time")
        self.assert_refused(["study", entry, "--emit", "tokens", "--cost", "time"], "--emit code")
        self.assertGreater(self.json_of("study", entry, "--emit", "types", "--cost", "time")["work"], 0)


class Graphs(ProgramTest):
    def test_an_extension_may_be_in_any_case(self):
        self.assertEqual(self.json_of("study", self.write("FAN.JSON", fan()))["work"], 35)
        found = self.json_of("study", self.write("TWO.STG", "2\n0 0 0\n1 3 1 0\n2 4 1 0\n3 0 2 1 2\n"))
        self.assertEqual((found["bodies"], found["work"], found["span"]), (2, 7, 4))

    def test_the_figures_of_a_small_graph(self):
        found = self.json_of("study", self.write("fan.json", fan()), "--workers", "1,2")
        self.assertEqual((found["work"], found["span"], found["parallelism"]), (35, 22, 35 / 22))
        self.assertEqual([(row["workers"], row["makespan"]) for row in found["schedules"]], [(1, 35), (2, 22)])
        self.assertEqual(self.json_of("study", "fan.json", "--fork-cost", 3)["schedules"][1]["makespan"], 25)
        self.assertEqual(self.json_of("study", "fan.json", "--cutoff", 21)["schedules"][1]["makespan"], 35)

    def test_a_bad_graph_is_refused_with_its_place(self):
        for text, part in [
            (graph((1, [0, 1, "await"]), (1, [0, 0, "await"])), "a cycle: body"),
            (graph((1, [0, 7, "fork"])), "refers to body 7"),
            (graph((-1,)), "bodies[0].cost"),
            (fan()[:-9], "line 1"),
        ]:
            self.assert_refused(["study", self.write("bad.json", text)], "bad.json: ", part)

    def test_flags_that_cannot_be_met_are_refused(self):
        name = self.write("fan.json", fan())
        self.assert_refused(["study", name, "--measure"], "is a graph")
        self.assert_refused(["study", name, name, "--trace", "trace.json"], "one program")
        self.assert_refused(["study", name, "--workers", "1,0"], "--workers")
        self.assert_refused(["study", name, "--priority", "best"], "critical-path")
        self.assert_refused(["study", name, "--json", name], "are both")


@unittest.skipUnless(GRAPHS.is_dir() or "HOPACSOTA_SHARED" in os.environ, "the published graphs are not here")
class PublishedGraphs(ProgramTest):
    def test_makespans_lie_between_the_optimum_and_grahams_bound(self):
        rows = list(csv.DictReader((GRAPHS / "stg/optimal.csv").read_text().splitlines()))
        self.assertEqual(len(rows), 72)
        for row in rows:
            path, workers = GRAPHS / "stg" / row["file"], int(row["processors"])
            trailer = dict(re.findall(r"(CP Length|Parallelism)\s*:\s*([\d.]+)", path.read_text()))
            for priority in ["critical-path", "fifo", "leaves-first", "id", "random:1"]:
                found = self.json_of("study", path, "--workers", workers, "--priority", priority)
                self.assertEqual(found["bodies"], int(path.parent.name))
                self.assertEqual(found["span"], int(trailer["CP Length"]))
                self.assertAlmostEqual(found["parallelism"], float(trailer["Parallelism"]), delta=1e-5)
                makespan = found["schedules"][0]["makespan"]
                self.assertGreaterEqual(makespan, int(row["optimal_makespan"]))
                self.assertLessEqual(makespan * workers, found["work"] + (workers - 1) * found["span"])

    def test_grahams_anomaly(self):
        for name, workers, makespan in [("base", 3, 12), ("base", 4, 15), ("shorter", 3, 13), ("fewer_edges", 3, 16)]:
            found = self.json_of("study", GRAPHS / f"graham/{name}.stg", "--workers", workers, "--priority", "id")
            self.assertEqual(found["schedules"][0]["makespan"], makespan)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def count(self, tag, style=None):
        return sum(name == tag and style in (None, attributes.get("class")) for name, attributes in self.elements)


class Reports(ProgramTest):
    def report(self, flag, name=MARKUP):
        return self.hopacsota("study", self.write("fan.json", fan(name)), flag, "-").stdout

    def test_the_terminal_gets_no_control_characters(self):
        self.assertIn("\ufffd[31m", self.hopacsota("study", self.write("fan.json", fan("\x1b[31m"))).stdout)

    def test_markdown_keeps_names_as_text(self):
        self.assertIn(r"| \</title\>\<img src=x\>\|\*a\* \& ", self.report("--markdown"))

    def test_the_trace_holds_all_the_work(self):
        slices = [event for event in json.loads(self.report("--trace"))["traceEvents"] if event["ph"] == "X"]
        self.assertEqual(sum(event["dur"] for event in slices), 35)
        self.assertEqual({event["name"] for event in slices}, {MARKUP})

    def test_the_page_does_not_grow_with_the_graph(self):
        wide = graph((100000, *([at, at + 1, "fork"] for at in range(100000))), *[(1,)] * 100000)
        self.assertLess(len(self.hopacsota("study", self.write("wide.json", wide), "--html", "-").stdout), 1_500_000)

    @unittest.skipUnless(CHROMIUM, "Chromium is not installed")
    def test_a_browser_shows_the_charts_and_keeps_names_as_text(self):
        self.write("page.html", self.report("--html"))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [CHROMIUM, *flags, "--dump-dom", (self.folder / "page.html").as_uri()]
        page = Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300).stdout)
        self.assertEqual((page.count("svg"), page.count("circle", "predicted"), page.count("polyline", "bounds")), (3, 4, 1))
        self.assertGreater(page.count("rect", "critical"), 0)
        self.assertIn(MARKUP, page.texts)
        self.assertEqual([tag for tag, attributes in page.elements if {"src", "href"} & set(attributes)], [])
