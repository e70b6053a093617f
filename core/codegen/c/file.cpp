#include "core/codegen/c/file.h"

#include <algorithm>

#include "core/codegen/text.h"

namespace hopacsota::core::codegen {

void CFile::mention(CTypeName name) {
  const auto definition = std::ranges::find(open_, name, &Definition::name);
  if (definition == open_.end()) return;
  // A function type's own text starts by declaring it.
  if (name.family != "Fun" || name != open_.back().name) declare(*definition);
}

void CFile::embed(CTypeName name) {
  if (!open_.empty()) open_.back().embedded.push_back(name);
}

void CFile::declare(Definition& definition) {
  const auto [family, number] = definition.name;
  // A union on the heap always brings its own declarations.
  if (family == "UH" || std::exchange(definition.is_declared, true)) return;
  const Lines lines(declarations);
  lines.format("typedef struct {0}{1} {0}{1};", family, number);
  if (family == "US") lines.format("void USIncref{0}(US{0} * x);", number);
  if (family != "Tuple" && family != "Fun") lines.format("void {0}Decref{1}({0}{1} * x);", family, number);
}

bool CFile::is_ready(const Definition& definition) const {
  return std::ranges::none_of(definition.embedded, [&](CTypeName name) {
    return std::ranges::count(open_, name, &Definition::name) + std::ranges::count(waiting_, name, &Definition::name);
  });
}

void CFile::close_type(CSections text) {
  Definition closed = std::move(open_.back());
  open_.pop_back();
  if (!is_ready(closed)) declare(closed);
  closed.text = std::exchange(text.types, {});
  constexpr std::string_view nameless = "typedef struct {";
  if (closed.is_declared && closed.text.starts_with(nameless))
    closed.text.insert(nameless.size() - 1, fmt::format("{}{} ", closed.name.family, closed.name.number));
  append(text);

  waiting_.push_back(std::move(closed));
  const auto next_ready = [&] {
    return std::ranges::find_if(waiting_, [&](const Definition& each) { return is_ready(each); });
  };
  for (auto ready = next_ready(); ready != waiting_.end(); ready = next_ready()) {
    types += ready->text;
    waiting_.erase(ready);
  }
}

}  // namespace hopacsota::core::codegen
