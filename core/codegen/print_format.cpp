#include "core/codegen/print_format.h"

#include <fmt/core.h>

namespace hopacsota::core::codegen {

std::vector<PrintedPiece> printed_pieces(Context& context, const Statement& statement) {
  const std::string_view format = statement.atoms(0)[0].literal().as_string().text();
  const Atoms values = statement.atoms(1);
  std::vector<PrintedPiece> pieces(1);
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      pieces.back().text += format[at];
      continue;
    }
    const char letter = ++at < format.size() ? format[at] : '\0';
    if (letter == '%') {
      pieces.back().text += '%';
      continue;
    }
    if (letter != 's' && letter != 'd')
      context.fail(ErrorCode::malformed_format, "a format can hold `%s` for a string, `%d` for an integer, and `%%`");
    if (pieces.size() <= values.size()) {
      const Atom& value = values[pieces.size() - 1];
      if (letter == 's' ? !value.type.is(Primitive::string) : !value.type.is(is_integer)) {
        context.fail(ErrorCode::malformed_format,
                     fmt::format("value {} is for a `%{}`, so it must be {}", pieces.size(), letter,
                                 letter == 's' ? "a string" : "an integer"),
                     value.type);
      }
      pieces.back().value = &value;
    }
    pieces.emplace_back();
  }
  if (pieces.size() - 1 != values.size())
    context.fail(ErrorCode::malformed_format,
                 fmt::format("this format takes {} values, and is given {}", pieces.size() - 1, values.size()));
  return pieces;
}

}  // namespace hopacsota::core::codegen
