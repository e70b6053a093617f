"""Programs that are large enough for their functions to be drafted in several bodies."""

import json
import re

from test_program import ProgramTest

POLICIES = "dfs,bfs,random:1,tbb:3,sim:1:3,pct:2:4"
BACKENDS = ("fsharp", "c")


def program(count=120, odd=lambda index: "x"):
    """Each method has a union of its own, a tuple, a closure and a loop, and calls the one before it."""
    lines = ["let f0 (x : i32) : i32 * i32 = x, x"]
    for index in range(1, count):
        lines += [
            f"union u{index} = A{index} : i32 | B{index} : string",
            f"let f{index} (x : i32) : i32 * i32 =",
            f"    inl a, b = f{index - 1} ({odd(index)})",
            f'    inl ~u = if a < b then A{index} a else B{index} "b"',
            f"    inl ~g = fun (y : i32) => y + a + {index}",
            "    inl m = mut a",
            "    loop.for' {from=0i32; nearTo=b} (fun i => m <- *m + i)",
            f"    (match u with A{index} n => g n | B{index} _ => *m), b",
        ]
    return "\n".join([*lines, f"inl main () : i32 = fst (f{count - 1} (dyn 1))", ""])


class Drafts(ProgramTest):
    def statistics(self, entry, *flags):
        return json.loads(self.hopacsota("build", entry, "-o", "out", "--stats", "-", *flags).stdout)

    def test_a_small_program_takes_no_body_for_them(self):
        self.assertNotIn("drafts", self.statistics(self.package())["bodies"])

    def test_every_schedule_gives_the_text_of_inline(self):
        entry = self.package(program())
        for backend in BACKENDS:
            self.assertGreater(self.statistics(entry, "--backend", backend)["bodies"]["drafts"], 3)
            self.hopacsota("check", entry, "--backend", backend, "--policies", POLICIES)

    def test_numbers_follow_one_walk_through_all_of_them(self):
        entry = self.package(program())
        fsharp = self.hopacsota("build", entry, "-o", "-").stdout
        # A call comes before the rest of its caller, so the innermost method meets the first union.
        matched = re.findall(r"(US\d+)_0\(v\d+\) -> \(\* A(\d+) ", fsharp)
        self.assertEqual(matched, [(f"US{n}", str(n + 1)) for n in range(119)])
        c = self.hopacsota("build", entry, "--backend", "c", "-o", "-").stdout
        temporaries = [int(number) for number in re.findall(r"Tuple0 tmp(\d+) = ", c)]
        self.assertEqual(temporaries, list(range(120)))

    def test_the_first_error_of_the_walk_wins_with_all_its_callers(self):
        def odd(index):
            return "x" if index not in (7, 110) else f'x + ($"\\\\v \\\\v {index}" : i32)'

        entry = self.package(program(odd=odd))
        oracle = self.hopacsota("build", entry, "--backend", "c", "-o", "out", "--policy", "inline", code=1).stderr
        self.assertIn("\\v 110", oracle)
        self.assertIn(f"app/main.spi:{2 + 8 * 119}:", oracle)
        self.assertNotIn("\\v 7", oracle)
        self.hopacsota("check", entry, "--backend", "c", "--policies", POLICIES, "--allow-errors")

    def test_they_count_toward_no_limit(self):
        entry = self.package(program())
        found = self.json_of("study", entry)
        bodies = sum(kind["bodies"] for kind in found["kinds"] if kind["kind"] not in ("main", "generation"))
        for policy in ("inline", "dfs"):
            build = ("build", entry, "-o", "out", "--policy", policy)
            self.hopacsota(*build, "--max-bodies", bodies, "--max-build-steps", found["work"])
            self.assertIn("specializations", self.hopacsota(*build, "--max-bodies", bodies - 1, code=1).stderr)

    def test_a_type_may_declare_the_variable_of_a_c_macro(self):
        source = 'nominal cells = $"int \\\\v[3]"\nnominal minus = $"-1"\n'
        source += 'let inner () : i32 =\n    inl a = $"`cells" : i32\n    $"!a-`minus"\n'
        source += 'inl main () : i32 = inner () + $"0 - `minus"\n'
        text = self.hopacsota("build", self.package(source), "--backend", "c", "-o", "-").stdout
        self.assertIn("    int v0[3];\n    int32_t v1;\n    v1 = v0-(-1);\n", text)
        self.assertEqual(text.count("inner0("), 2)

    def test_a_sign_is_kept_apart_from_an_operator_that_ends_a_type(self):
        source = 'nominal less = $"a<b>"\nnominal minus = $"-1"\n'
        source += 'inl main () : i32 =\n    inl n = -2i32\n    $"`less!n x-`minus (`minus)"\n'
        self.assertIn("a<b>(-2) x-(-1) (-1)", self.hopacsota("build", self.package(source), "-o", "-").stdout)
