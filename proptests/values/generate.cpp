#include "proptests/values/generate.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <map>

#include "proptests/values/forms.h"
#include "proptests/values/literals.h"
#include "proptests/values/shrink.h"

namespace hopacsota::proptests::values {
namespace {

using Bindings = std::map<std::string_view, Type>;

/// With a method's number after them, these are not C, or are names of libm, of the residual, or of each other.
constexpr std::array function_names = {"f'", "f''", "f_",     "f",    "f1",  "log",     "log1", "exp",   "y",    "j",
                                       "v",  "tmp", "método", "函数", "int", "method1", "main", "(+++)", "(<|>)"};

bool matches(const Type& pattern, const Type& type, Bindings& bindings) {
  const auto primitives = primitives_of(pattern);
  if (primitives.empty()) {
    return pattern.name == type.name &&
           std::ranges::equal(pattern.parts, type.parts,
                              [&](const Type& left, const Type& right) { return matches(left, right, bindings); });
  }
  bindings.emplace(pattern.name, type);
  return takes_any_type(pattern) || std::ranges::count(primitives, type.name) > 0;
}

void replace_all(std::string& text, std::string_view mark, std::string_view by) {
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + by.size()))
    text.replace(at, mark.size(), by);
}

class Generator {
 public:
  explicit Generator(const rc::Random& random) : random_(random) {}

  Term primitive_term(int budget) {
    // Comparisons give a `bool` or an `i32`, and they have the most forms.
    const std::array types = {Type{"bool"}, Type{"bool"}, Type{"i32"}, Type{"string"},
                              primitive(),  primitive(),  primitive()};
    return term(pick(random_, types), budget);
  }

  /// The budget is about the number of forms in it.
  Term term(const Type& type, int budget) {
    if (budget <= 0 || one_in(12)) {
      if (const Term* found = variable_of(type); found != nullptr && !one_in(4)) return *found;
      if (type.parts.empty()) return constant(type, budget);
    }
    // The forms that fit every type get half the picks, and fewer near the leaves, where they have little to work on.
    const bool wants_general = budget > 0 && (one_in(budget > 2 ? 2 : 6) || type.name == "()");
    std::vector<std::pair<const Form*, Bindings>> fitting;
    for (const Form& form : forms()) {
      Bindings bindings;
      if (takes_any_type(form.result) == wants_general && matches(form.result, type, bindings))
        fitting.emplace_back(&form, std::move(bindings));
    }
    auto [form, bindings] = budget > 0 ? pick(random_, fitting) : fitting.front();
    return apply(*form, type, bindings, budget);
  }

 private:
  bool one_in(unsigned count) { return random_.next() % count == 0; }
  Type primitive() { return {pick(random_, primitives_of({"primitive"}))}; }

  /// A negative budget asks for the plainest term.
  Term constant(const Type& type, int budget) {
    Term literal{type, literal_of(type, random_)};
    return budget < 0 || one_in(3) ? literal : Term{type, "staged $0", {literal}};
  }

  const Term* variable_of(const Type& type) {
    std::vector<const Term*> found;
    for (const Term& variable : scope_) {
      if (variable.type == type) found.push_back(&variable);
    }
    return found.empty() ? nullptr : pick(random_, found);
  }

  Type any_type(int depth) {
    // A type that is in scope lets a term use its variables, and so a closure capture them.
    if (!scope_.empty() && one_in(2)) return pick(random_, scope_).type;
    if (depth == 0 || one_in(3)) return one_in(10) ? Type{"()"} : one_in(4) ? Type{"string"} : primitive();
    Type type = pick(random_, constructors());
    for (Type& part : type.parts) part = any_type(depth - 1);
    return type;
  }

  Type instance(const Type& pattern, Bindings& bindings) {
    if (const auto primitives = primitives_of(pattern); !primitives.empty()) {
      if (!bindings.contains(pattern.name))
        bindings[pattern.name] = takes_any_type(pattern) ? any_type(2) : Type{pick(random_, primitives)};
      return bindings[pattern.name];
    }
    Type type{pattern.name};
    for (const Type& part : pattern.parts) type.parts.push_back(instance(part, bindings));
    return type;
  }

  Term apply(const Form& form, const Type& type, Bindings& bindings, int budget) {
    Term made{type, std::string(form.text)};
    const int share = budget <= 0 ? budget : (budget - 1) * 2 / static_cast<int>(form.parts.size() + 1);
    for (const Type& pattern : form.parts) {
      const Type part = instance(pattern, bindings);
      const bool binds = form.binds && made.parts.empty();
      if (binds) {
        made.binds = fmt::format("x{}", variables_++);
        scope_.push_back({.type = instance(*form.binds, bindings), .text = made.binds, .is_variable = true});
        replace_all(made.text, "$x", fmt::format("({} : {})", made.binds, spelling(scope_.back().type)));
      }
      made.parts.push_back(term(part, share));
      if (binds) scope_.pop_back();
    }
    replace_all(made.text, "$T", spelling(type));
    replace_all(made.text, "$f", pick(random_, function_names));
    if (made.text.find("$w") != std::string::npos) replace_all(made.text, "$w", std::to_string(width_of(type)));
    if (made.text.find("$r") != std::string::npos) replace_all(made.text, "$r", shared_range(made.parts[0].type, type));
    return made;
  }

  rc::Random random_;
  std::vector<Term> scope_;
  int variables_ = 0;
};

}  // namespace

rc::Gen<Batch> any_batch() {
  return [](rc::Random random, int size) {
    Generator generator(random.split());
    Batch batch{pick(random, std::array{"upstream", "single-flight"}), {}};
    // The C backend takes some care only in programs that need it, and a large one needs it all.
    const bool is_large = random.next() % 4 == 0;
    for (int count = is_large ? size + 1 : 2; count > 0; --count) {
      const int budget = is_large ? pick(random, std::array{1, 1, 2, 4, 8, 14}) : pick(random, std::array{4, 8, 14});
      batch.terms.push_back(generator.primitive_term(budget));
    }
    return rc::shrinkable::shrinkRecur(std::move(batch), &smaller_batches);
  };
}

Term plain_term(const Type& type) { return Generator(rc::Random()).term(type, -1); }

void showValue(const Batch& batch, std::ostream& stream) { stream << batch.dialect << ":\n" << source_of(batch); }

}  // namespace hopacsota::proptests::values
