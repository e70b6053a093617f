#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "sim/explore/verdict.h"

namespace hopacsota::reports {

/// A table, each failure, warnings and a summary. It has no times, so a repeatable sweep always prints the same.
std::string gate_text(const sim::GateResult& result);

/// For each program, a table with a row for each of its `policies`.
std::string policies_text(const sim::GateResult& result);
/// The same as one table, with whole hashes.
std::string policies_csv(const sim::GateResult& result);

std::string gate_json(const sim::GateResult& result);
/// Reads what `gate_json` wrote for one shard of several, or for a whole sweep, which has only a count of its
/// schedules. Throws `std::invalid_argument`.
sim::GateResult read_gate_json(std::string_view text);

/// A test case for each program, under a name of its own. One that was left unchecked fails.
std::string gate_junit(const sim::GateResult& result, std::string_view command = "check");

/// `2 closure, 5 method`, or `0`.
std::string counts_text(const std::map<std::string, std::uint64_t>& counts);
/// One line that says what went wrong.
std::string headline(const sim::Failure& failure);
/// One line that says what was left unchecked.
std::string headline(sim::GateResult::Gap gap);
/// The failure's detail and its command, in whole lines.
std::string particulars(const sim::Failure& failure);

}  // namespace hopacsota::reports
