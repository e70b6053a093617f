#pragma once

#include <initializer_list>
#include <string>

#include "sim/graph/graph.h"

namespace hopacsota::sim {

struct Sketch {
  std::string name;
  Cost cost;
  std::initializer_list<Reference> references = {};
};

/// A graph of one stage, which starts with the first body. Every body is a `method` with an origin of its own.
inline TaskGraph graph_of(std::initializer_list<Sketch> bodies) {
  TaskGraph graph;
  graph.shape.stages.push_back({"evaluate", {0}});
  for (const Sketch& body : bodies) {
    graph.shape.add_body(graph.origins.size(), body.cost);
    graph.origins.push_back({"method", body.name, "a.spi:" + std::to_string(graph.shape.size()) + ":1"});
    for (const Reference& reference : body.references) graph.shape.add_reference(reference);
  }
  graph.validate();
  return graph;
}

}  // namespace hopacsota::sim
