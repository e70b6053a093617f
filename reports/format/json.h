#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hopacsota::reports {

/// Keys stay in the order written.
using Json = nlohmann::ordered_json;

/// A whole file. Bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
inline std::string json_text(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hopacsota::reports
