#include "core/codegen/output.h"

namespace hopacsota::core::codegen {

void Output::append_to(std::string& text, const Part& part) const {
  const char* next = part.text.data();
  for (const Filling& filling : std::span(fillings_).subspan(part.first_filling, part.fillings)) {
    text.append(next, filling.at - next).append(filling.text);
    next = filling.at;
  }
  text.append(next, part.text.end() - next);
}

void Output::append_to(std::string& text) const {
  std::size_t size = text.size() + filled_bytes_;
  for (const Part& part : parts) size += part.text.size();
  text.reserve(size);
  for (const Part& part : parts) append_to(text, part);
}

}  // namespace hopacsota::core::codegen
