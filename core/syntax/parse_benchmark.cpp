#include <benchmark/benchmark.h>

#include <string>

#include "core/stdlib/stdlib.h"
#include "core/syntax/parse.h"
#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {
namespace {

/// The top-down modules of the bundled library, as one text.
std::string library_text() {
  std::string text;
  for (const stdlib::File& file : stdlib::files()) {
    if (file.path.ends_with(".spi")) text += file.text;
  }
  return text;
}

void tokenize_library(benchmark::State& state) {
  const std::string text = library_text();
  sched::Interner names;
  sched::Stack stack;
  Block block;
  while (state.KeepRunning()) {
    Tokenizer tokenizer(FileId::none, text, upstream_dialect, names, stack);
    while (tokenizer.read(block)) benchmark::DoNotOptimize(block.tokens.data());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(tokenize_library);

void parse_library(benchmark::State& state) {
  const std::string text = library_text();
  sched::Interner names;
  sched::Stack stack;
  while (state.KeepRunning()) benchmark::DoNotOptimize(parse(FileId::none, text, {}, names, stack));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(parse_library);

void parse_bindings(benchmark::State& state) {
  std::string text = "inl main () =\n";
  for (std::int64_t count = 0; count < state.range(); ++count) text += "    inl x" + std::to_string(count) + " = f 1\n";
  text += "    ()\n";
  sched::Interner names;
  sched::Stack stack;
  while (state.KeepRunning()) benchmark::DoNotOptimize(parse(FileId::none, text, {}, names, stack));
  state.SetComplexityN(state.range());
}
BENCHMARK(parse_bindings)->RangeMultiplier(10)->Range(1'000, 100'000)->Complexity(benchmark::oN);

}  // namespace
}  // namespace hopacsota::core::syntax
