// Erases the type indices that would grow without end. An *index* is a type built from nominals of `()` alone, such as
// `succ (succ zero)`.
//
// - A union that holds itself at a larger index, and each union that it holds, has one layout for all indices. So has
//   any union whose index has an erased part.
// - A method that is called, below an open call of the same join point, at an index that contains that call's, is
//   specialized at the erased index.
//
// The second rule looks at callers, so a body's exact key holds its *ancestry*: the indices of the methods that were
// open when it was referred to. Its name key does not, and the merge keeps the body of the first canonical caller.

#include <fmt/core.h>

#include <algorithm>

#include "core/eval/operations.h"

namespace hopacsota::core::eval {
namespace {

constexpr std::size_t deepest_index = 256;

/// An ancestry is zero, or an interned run of these.
struct Ancestor {
  /// The join point's body, and the position among its types.
  Word site;
  Word index;

  bool operator==(const Ancestor&) const = default;
};

std::span<const Ancestor> ancestors_in(Word ancestry) {
  if (ancestry == 0) return {};
  const auto* interned = sched::from_word<sched::Interned>(ancestry);
  return {reinterpret_cast<const Ancestor*>(interned->data()), interned->bytes / sizeof(Ancestor)};
}

Word site_of(const lowered::JoinPoint& node, std::size_t position) {
  return static_cast<Word>(node.body) << 32 | position;
}

bool is_index(Evaluator& evaluator, Type type) {
  if (type == evaluator.program().erased_index) return true;
  if (!type.head().is(Sort::nominal)) return false;
  const lowered::Nominal& nominal = evaluator.code()[type.head().nominal()];
  if (nominal.is_union || nominal.has_terms) return false;
  return evaluator.deeper([&] {
    if (type.is(Sort::applied) && !is_index(evaluator, type.second())) return false;
    const Type inner = evaluator.open(type);
    return inner.is(Sort::unit) || (type.is(Sort::applied) && is_index(evaluator, inner));
  });
}

bool contains(Evaluator& evaluator, Type whole, Type part) {
  return whole == part || ((whole.is(Sort::applied) || whole.is(Sort::pair)) && evaluator.deeper([&] {
           return contains(evaluator, whole.first(), part) || contains(evaluator, whole.second(), part);
         }));
}

bool is_deeper_than(Evaluator& evaluator, Type type, std::size_t depth) {
  return type.is(Sort::applied) && (depth == 0 || evaluator.deeper([&] {
           return is_deeper_than(evaluator, type.first(), depth - 1) ||
                  is_deeper_than(evaluator, type.second(), depth - 1);
         }));
}

/// Whether the type is a union with all its arguments, the last of which is an index.
bool is_indexed_union(Evaluator& evaluator, Type type) {
  if (!type.is(Sort::applied) || !type.head().is(Sort::nominal) || !evaluator.code()[type.head().nominal()].is_union ||
      !is_index(evaluator, type.second()))
    return false;
  const Type function = evaluator.open(type.first());
  return function.is(Sort::type_function) &&
         evaluator.code().get(function.definition().body).kind == lowered::TypeKind::join_point;
}

/// Compares pairs and records part by part, and other types that differ with `leaves_agree`.
template <class Agree>
bool agree(Evaluator& evaluator, Type left, Type right, const Agree& leaves_agree) {
  if (left == right) return true;
  const auto parts_agree = [&](Type first, Type second) {
    return evaluator.deeper([&] { return agree(evaluator, first, second, leaves_agree); });
  };
  if (left.is(Sort::pair) && right.is(Sort::pair))
    return parts_agree(left.first(), right.first()) && parts_agree(left.second(), right.second());
  if (left.is(Sort::record) && right.is(Sort::record))
    return left.shape() == right.shape() && std::ranges::equal(left.members(), right.members(), parts_agree);
  return left.is(Sort::applied) && right.is(Sort::applied) &&
         evaluator.deeper([&] { return leaves_agree(left, right); });
}

bool have_one_layout(Evaluator& evaluator, Type left, Type right) {
  return agree(evaluator, left, right, [&](Type first, Type second) {
    return have_one_layout(evaluator, evaluator.open(first), evaluator.open(second));
  });
}

}  // namespace

bool has_erased_index(Evaluator& evaluator, Type type) {
  return evaluator.program().dialect.erases_growing_indices &&
         contains(evaluator, type, evaluator.program().erased_index);
}

Type with_erased_index(Evaluator& evaluator, Type nominal) {
  if (!nominal.is(Sort::applied) || !nominal.head().is(Sort::nominal)) return nominal;
  const bool is_due =
      evaluator.code()[nominal.head().nominal()].erases_index || has_erased_index(evaluator, nominal.second());
  if (!is_due || !is_indexed_union(evaluator, nominal)) return nominal;
  return evaluator.types().applied(nominal.first(), evaluator.program().erased_index);
}

void erase_grown_indices(Evaluator& evaluator, const lowered::JoinPoint& node, std::span<Type> types) {
  for (std::size_t position = 0; position < types.size(); ++position) {
    Type& type = types[position];
    const auto has_grown = [&](const Ancestor& ancestor) {
      return ancestor.site == site_of(node, position) && ancestor.index != type.word() &&
             contains(evaluator, type, Type(ancestor.index));
    };
    if (std::ranges::any_of(ancestors_in(evaluator.ancestry()), has_grown) && is_index(evaluator, type))
      type = evaluator.program().erased_index;
    if (!is_deeper_than(evaluator, type, deepest_index)) continue;
    evaluator.fail(
        {.code = ErrorCode::index_depth_limit,
         .span = {},
         .message = fmt::format("this join point is specialized at a type that nests more than {} deep", deepest_index),
         .notes = {"only an index built from nominals of `()`, such as `succ zero`, is erased when it grows"}});
  }
}

Word with_ancestor(Evaluator& evaluator, Word ancestry, const lowered::JoinPoint& node, std::span<const Type> types) {
  if (!evaluator.program().dialect.erases_growing_indices) return 0;
  std::vector<Ancestor> all(ancestors_in(ancestry).begin(), ancestors_in(ancestry).end());
  for (std::size_t position = 0; position < types.size(); ++position) {
    const Ancestor added{site_of(node, position), types[position].word()};
    // In the order of the calls, which no address can change.
    if (std::ranges::count(all, added) == 0 && is_index(evaluator, types[position])) all.push_back(added);
  }
  if (all.size() == ancestors_in(ancestry).size()) return ancestry;
  return evaluator.types().intern({reinterpret_cast<const Word*>(all.data()), all.size() * 2});
}

bool differ_only_in_indices(Evaluator& evaluator, Type left, Type right) {
  return evaluator.program().dialect.erases_growing_indices &&
         agree(evaluator, left, right, [&](Type first, Type second) {
           return differ_only_in_indices(evaluator, first.first(), second.first()) &&
                  ((is_indexed_union(evaluator, first) && is_indexed_union(evaluator, second)) ||
                   differ_only_in_indices(evaluator, first.second(), second.second()));
         });
}

void require_same_layout(Evaluator& evaluator, Type expected, Type observed, std::string_view message) {
  if (expected != observed &&
      !(differ_only_in_indices(evaluator, expected, observed) && have_one_layout(evaluator, expected, observed)))
    evaluator.require_same(expected, observed, message);
}

void fail_on_erased_index(Evaluator& evaluator) {
  evaluator.fail({.code = ErrorCode::erased_index,
                  .span = {},
                  .message = "this depends on an index that was erased because it grows without end",
                  .notes = {"recur with `inl` to keep the index, or carry what it says in a value"}});
}

}  // namespace hopacsota::core::eval
