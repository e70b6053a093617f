#include "core/residual/type.h"

#include <algorithm>
#include <numeric>

#include "core/base/small_vector.h"

namespace hopacsota::core::residual {
namespace {

[[gnu::noinline]] std::vector<Field> with_lookups(std::span<const Field> fields) {
  std::vector<std::uint32_t> order(fields.size());
  if (fields.size() > Shape::longest_scanned) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t position) { return fields[position].name.word(); });
  }
  std::vector<Field> indexed(fields.begin(), fields.end());
  for (std::size_t index = 0; index < indexed.size(); ++index) indexed[index].lookup = order[index];
  return indexed;
}

}  // namespace

Types::Types(std::uint64_t salt)
    : interner_(salt),
      empty_(make(head(Sort::empty))),
      unit_(make(head(Sort::unit))),
      exists_(make(head(Sort::exists))),
      forall_(make(head(Sort::forall))) {
  for (std::size_t index = 0; index < primitive_count; ++index) primitives_[index] = make(head(Sort::primitive, index));
}

std::optional<std::size_t> Shape::search(Name name) const {
  const auto found = std::ranges::lower_bound(fields(), name.word(), {},
                                              [&](const Field& each) { return this->name(each.lookup).word(); });
  if (found == fields().end() || this->name(found->lookup) != name) return std::nullopt;
  return found->lookup;
}

Shape Types::shape(std::span<const Field> fields) {
  const auto interned = [&](std::span<const Field> all) {
    return Shape(sched::to_word(interner_.intern({reinterpret_cast<const char*>(all.data()), all.size_bytes()})));
  };
  // A field may have been copied from a wide shape.
  std::uint32_t lookups = 0;
  for (const Field& field : fields) lookups |= field.lookup;
  if (lookups == 0 && fields.size() <= Shape::longest_scanned) return interned(fields);
  return interned(with_lookups(fields));
}

Type Types::record(Shape shape, std::span<const Type> members) {
  return make_long(head(Sort::record), shape.word(), members);
}

Type Types::macro(std::span<const MacroPart> parts) {
  SmallVector<Word> words{head(Sort::macro)};
  for (const MacroPart& part : parts) {
    words.push_back(part.tag);
    words.push_back(part.content);
  }
  return Type(intern(words.view()));
}

Type Types::type_function(const lowered::TypeFunction& definition, std::span<const Type> captures) {
  return make_long(head(Sort::type_function), sched::to_word(&definition), captures);
}

Type Types::union_of(Shape cases, std::span<const Type> members, UnionLayout layout, Word builder, Word ordinal) {
  return make_long(head(Sort::union_of, layout), cases.word(), members, std::array{builder, ordinal});
}

Type Types::make_long(Word first, Word second, std::span<const Type> types, Words trailer) {
  SmallVector<Word> words{first, second};
  for (const Type type : types) words.push_back(type.word());
  for (const Word word : trailer) words.push_back(word);
  return Type(intern(words.view()));
}

}  // namespace hopacsota::core::residual
