#pragma once

#include <optional>
#include <vector>

#include "core/base/dialect.h"
#include "core/diagnostics/diagnostic.h"
#include "core/infer/instance_set.h"
#include "core/infer/type_store.h"

namespace hopacsota::core::infer {

/// A head and its arguments.
struct Spine {
  const Type* head;
  TypeList arguments;
};

/// Solves unknowns. It also keeps the equations on type variables that hold inside the arm of a generalized case.
class Unifier {
 public:
  Unifier(TypeStore& store, const Instances& instances, const Dialect& dialect)
      : store_(store), instances_(instances), dialect_(dialect) {}

  /// What the type is known to be here.
  const Type* resolve(const Type* type) const {
    type = solved(type);
    return type->shape == Shape::variable && !equations_.empty() ? follow_equations(type) : type;
  }
  Spine spine(const Type* type) const;

  /// On failure, `problem` tells why. With `refines`, type variables are solved too, until they are forgotten.
  bool unify(const Type* expected, const Type* observed, bool refines = false);
  /// With no span.
  Diagnostic problem(const Type* expected, const Type* observed) const;

  std::size_t equation_count() const { return equations_.size(); }
  void forget_equations(std::size_t kept) { equations_.resize(kept); }

  /// Whether a type that stands for an earlier error was met. What is unknown after that is no news.
  bool is_tainted() const { return is_tainted_; }
  void set_tainted(bool value) { is_tainted_ = value; }

  /// Whether `test` holds for some unknown or variable in the type.
  template <class Test>
  bool any_leaf(const Type* type, const Test& test) {
    type = resolve(type);
    if (type->is_ground()) return false;
    if (type->parts.empty()) return test(type);
    return store_.deeper([&] {
      const bool binds = type->shape == Shape::forall || type->shape == Shape::exists || type->shape == Shape::lambda;
      if (binds) {
        const std::size_t outer = bound_.size();
        bound_.insert(bound_.end(), type->parts.begin(), type->parts.end() - 1);
        const bool found = any_leaf(type->parts.back(), test);
        bound_.resize(outer);
        return found;
      }
      for (const Type* part : type->parts) {
        if (any_leaf(part, test)) return true;
      }
      return false;
    });
  }
  /// Within `any_leaf`, whether the type itself binds the variable.
  bool is_bound_inside(const Type* variable) const { return std::ranges::find(bound_, variable) != bound_.end(); }
  bool mentions(const Type* type, const Type* leaf) {
    return any_leaf(type, [&](const Type* found) { return found == leaf; });
  }
  bool has_unsolved(const Type* type);

  Constraints join(Constraints left, Constraints right);

 private:
  enum class Cause : std::uint8_t { types, kinds, cycle, escape, constraint };
  struct Failure {
    Cause cause = Cause::types;
    const Type* culprit = nullptr;
    const Kind* expected_kind = nullptr;
    const Kind* observed_kind = nullptr;
    Constraints unmet = {};
  };
  bool fail(Failure failure) {
    failure_ = failure;
    return false;
  }

  const Type* follow_equations(const Type* variable) const;
  bool match(const Type* left, const Type* right);
  bool match_parts(const Type* left, const Type* right);
  bool match_binders(const Type* left, const Type* right);
  bool match_kinds(const Kind* expected, const Kind* observed);
  bool solve(const Unknown* unknown, const Type* type);
  bool equate(const Variable* variable, const Type* type);
  bool impose(Constraints constraints, const Type* type);
  bool impose_prototype(const Global* prototype, const Type* type);

  TypeStore& store_;
  const Instances& instances_;
  const Dialect& dialect_;
  std::vector<std::pair<const Type*, const Type*>> equations_;
  std::vector<const Type*> bound_;
  bool refines_ = false;
  bool is_tainted_ = false;
  Failure failure_;
};

}  // namespace hopacsota::core::infer
