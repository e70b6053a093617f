// Whole builds of one module. The checker, the evaluator and the backends may refuse it, but never crash or disagree.

#include "core/pipeline/build.h"
#include "fuzz/fuzzer.h"
#include "os/scratch_folder.h"
#include "policies/parse.h"
#include "sched/execute.h"

namespace {

// These stand in for the core library, which would take most of the time of each run.
constexpr std::string_view top_down_prelude = R"(
union option t = Some : t | None
union rec list t = Nil | Cons : t * list t
inl (::) x y = Cons (x, y)
inl (+) forall n {number}. (x : n) (y : n) : n = !!!!Add(x, y)
inl (-) forall n {number}. (x : n) (y : n) : n = !!!!Sub(x, y)
inl (*) forall n {number}. (x : n) (y : n) : n = !!!!Mult(x, y)
inl (<) forall n {number}. (x : n) (y : n) : bool = !!!!LT(x, y)
inl (=) forall t {prim}. (x : t) (y : t) : bool = !!!!EQ(x, y)
inl dyn ~x = x
inl mut forall t. (x : t) : mut t = !!!!LayoutToHeapMutable(x)
inl global (x : string) : () = !!!!Global(x)
inl print_static x : () = !!!!PrintStatic(x)
)";
constexpr std::string_view bottom_up_prelude = R"(
inl (+) x y = !!!!Add(x, y)
inl (-) x y = !!!!Sub(x, y)
inl (*) x y = !!!!Mult(x, y)
inl (<) x y = !!!!LT(x, y)
inl (=) x y = !!!!EQ(x, y)
inl dyn ~x = x
inl global x = !!!!Global(x)
inl print_static x = !!!!PrintStatic(x)
)";

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  static const os::ScratchFolder folder;
  // By the length, so that a plain source file is an input.
  const bool is_top_down = size % 2 == 0;
  const std::size_t variant = size / 2 % 5;
  core::BuildOptions options;
  folder.write("package.spiproj",
               is_top_down ? "modules: prelude-\n         main" : "modules: prelude*-\n         main*");
  folder.write(is_top_down ? "prelude.spi" : "prelude.spir", is_top_down ? top_down_prelude : bottom_up_prelude);
  options.entry = folder.write(is_top_down ? "main.spi" : "main.spir", fuzz::text_of(data, size));
  options.backend = variant % 4 == 0 ? core::Backend::c : core::Backend::fsharp;
  options.dialect = core::dialects.at(std::array{0U, 0U, 1U, 2U, 2U}.at(variant));
  options.limits = {.inline_depth = 50, .if_depth = 8, .steps = 20'000, .body_mebibytes = 16, .nested_bodies = 8};

  std::shared_ptr<const core::Analysis> analysis;
  const auto build = [&](sched::Engine& engine) {
    if (!analysis) analysis = core::analyze(engine, options);
    return core::compile(engine, *analysis, options);
  };
  const sched::Outcome oracle = sched::execute(build, sched::Policy()).outcome;
  fuzz::require(oracle.status == "ok" || !oracle.diagnostics.empty(), "a failed build says why");
  fuzz::require(sched::execute(build, policies::parse("sim:1:3")).outcome == oracle, "the schedule does not matter");
  return 0;
}
