#include "core/eval/builtins/builtins.h"

#include <fmt/core.h>

namespace hopacsota::core::eval {
namespace {

std::string describe_arguments(std::string_view signature) {
  if (signature == "!") return "no use in a program: it appears only in residuals";
  if (signature.empty()) return "no arguments";
  std::string text;
  for (const char letter : signature)
    text += fmt::format("{}a {}", text.empty() ? "" : ", ", letter == 't' ? "type" : "term");
  return text;
}

[[noreturn]] void refuse(const Call& call) { call.fail_malformed(describe_arguments(info(call.builtin).arguments)); }

}  // namespace

void Call::fail_malformed(std::string_view expected) const {
  evaluator.fail({ErrorCode::malformed_builtin,
                  {},
                  fmt::format("these are not the arguments that `{}` takes", info(builtin).spelling),
                  std::string(expected)});
}

Value* builtin::bool_and(const Call& call) { refuse(call); }
Value* builtin::bool_or(const Call& call) { refuse(call); }

Value* evaluate_builtin(Evaluator& evaluator, const lowered::BuiltinCall& node, Frame frame) {
  static constexpr std::array functions = {
#define HOPACSOTA_BUILTIN(name, spelling, arguments) &builtin::name,
#include "core/base/builtins.def"
#undef HOPACSOTA_BUILTIN
  };
  const Call call(evaluator, node, frame);
  if (!node.fits) refuse(call);
  return functions[static_cast<std::size_t>(node.builtin)](call);
}

}  // namespace hopacsota::core::eval
