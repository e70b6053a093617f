#pragma once

#include <string>

#include "reports/format/document.h"
#include "sim/bench/comparison.h"

namespace hopacsota::reports {

Document document_of(const sim::Bench& bench);
std::string bench_json(const sim::Bench& bench);

}  // namespace hopacsota::reports
