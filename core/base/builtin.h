#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hopacsota::core {

enum class Builtin : std::uint8_t {
#define HOPACSOTA_BUILTIN(name, spelling, arguments) name,
#include "core/base/builtins.def"
#undef HOPACSOTA_BUILTIN
};

struct BuiltinInfo {
  Builtin builtin;
  std::string_view spelling;
  /// As `builtins.def` explains.
  std::string_view arguments;
};

/// In the order of the enumeration, which is that of the spellings.
inline constexpr std::array builtins = {
#define HOPACSOTA_BUILTIN(name, spelling, arguments) BuiltinInfo{Builtin::name, spelling, arguments},
#include "core/base/builtins.def"
#undef HOPACSOTA_BUILTIN
};

constexpr const BuiltinInfo& info(Builtin builtin) { return builtins[static_cast<std::size_t>(builtin)]; }

}  // namespace hopacsota::core
