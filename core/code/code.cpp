#include "core/code/code.h"

#include <algorithm>

namespace hopacsota::core::lowered {

Span Code::operator[](SpanId id) const {
  const auto number = static_cast<std::uint32_t>(id);
  const auto after = std::ranges::upper_bound(annexes_, number, {}, [](const auto& annex) { return annex->origin; });
  return after == annexes_.begin() ? Span() : after[-1]->spans[number - after[-1]->origin];
}

void Code::place(const Piece& piece) {
  annexes_.push_back(piece.annex());
  std::memcpy(edit<std::byte>(annexes_.back()->origin), piece.bytes().data(), piece.bytes().size());
  assigns |= piece.assigns;
}

NamePlaces Code::name_places() {
  NamePlaces places;
  for (const std::shared_ptr<const Annex>& annex : annexes_) {
    for (const Annex::Named& run : annex->named) run.add(edit<std::byte>(run.offset), run.count, places);
  }
  for (Nominal& nominal : nominals) places.add(nominal);
  return places;
}

}  // namespace hopacsota::core::lowered
