#pragma once

#include <algorithm>

#include "core/base/small_vector.h"
#include "core/eval/values/value.h"

namespace hopacsota::core::eval {

/// The fields of a record, or of a record type, while it is being put together.
template <class Member>
class Fields {
 public:
  Fields() = default;
  Fields(Shape shape, std::span<const Member> members)
      : fields_(shape.fields().begin(), shape.fields().end()), members_(members.begin(), members.end()) {}

  std::size_t size() const { return fields_.size(); }
  std::span<const Member> members() const { return members_.view(); }
  Shape shape(Types& types) const { return types.shape(fields_.view()); }

  /// The pointer holds until the next change.
  Member* find(Name name) {
    const auto found = std::ranges::find(fields_, name, &Field::name);
    return found == fields_.end() ? nullptr : &members_[found - fields_.begin()];
  }

  /// A field that is there keeps its rank.
  void set(Field field, Member member) {
    if (Member* present = find(field.name)) {
      *present = member;
      return;
    }
    std::ptrdiff_t position = std::ssize(fields_);
    while (position > 0 && field.precedes(fields_[position - 1])) --position;
    fields_.insert(fields_.begin() + position, field);
    members_.insert(members_.begin() + position, member);
  }

  void remove(Name name) {
    if (const Member* present = find(name)) {
      const std::ptrdiff_t position = present - members_.data();
      fields_.erase(fields_.begin() + position);
      members_.erase(members_.begin() + position);
    }
  }

 private:
  SmallVector<Field> fields_;
  SmallVector<Member> members_;
};

}  // namespace hopacsota::core::eval
