#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::proptests::values {

/// A primitive, a constructor of `modules/` with its arguments, or in a form's signature a variable.
struct Type {
  std::string_view name;
  std::vector<Type> parts = {};

  bool operator==(const Type&) const = default;
  bool is_primitive() const { return parts.empty() && name != "()"; }
};

struct Term {
  Type type;
  /// Spiral, with `$0` to `$9` for the parts, and `$let` for a keyword that is `inl` when folded and else `let`.
  std::string text;
  std::vector<Term> parts = {};
  /// The variable that the first part may use, if any. No two binders of a term share a name.
  std::string binds = {};
  bool is_variable = false;
};

/// Closed terms of primitive types, which share one C program because compiling it is most of the cost.
struct Batch {
  std::string_view dialect;
  std::vector<Term> terms;
};

std::string spelling(const Type& type);
/// The module `main`. Its C prints each term's folded value, and then its value at run time.
std::string source_of(const Batch& batch);

}  // namespace hopacsota::proptests::values
