#include "core/residual/type.h"

#include "core/base/small_vector.h"

namespace hopacsota::core::residual {

Types::Types(std::uint64_t salt)
    : interner_(salt),
      empty_(make(head(Sort::empty))),
      unit_(make(head(Sort::unit))),
      exists_(make(head(Sort::exists))),
      forall_(make(head(Sort::forall))) {
  for (std::size_t index = 0; index < primitive_count; ++index) primitives_[index] = make(head(Sort::primitive, index));
}

Shape Types::shape(std::span<const Field> fields) {
  return Shape(intern({reinterpret_cast<const Word*>(fields.data()), fields.size_bytes() / sizeof(Word)}));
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
