#include <optional>

#include "fuzz/fuzzer.h"
#include "sim/graph/graph_files.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  for (const auto read : {sim::read_json_graph, sim::read_stg_graph}) {
    std::optional<sim::TaskGraph> graph;
    try {
      graph = read(fuzz::text_of(data, size));
    } catch (const sim::BadGraph&) {
      continue;
    }
    const std::string saved = sim::json_text(*graph);
    fuzz::require(sim::json_text(sim::read_json_graph(saved)) == saved, "a saved graph reads back as itself");
  }
  return 0;
}
