#include "proptests/spiral/generators.h"

#include <rapidcheck/Random.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

#include <algorithm>
#include <utility>

namespace hopacsota::proptests {
namespace {

struct Shape {
  Form form;
  std::uint32_t weight;
  std::size_t parts;
  /// Its number is below this.
  std::uint32_t numbers = 1;
};

constexpr std::array shapes = {
    Shape{Form::arithmetic, 14, 2, operators.size()},
    Shape{Form::binding, 6, 2},
    Shape{Form::dynamic, 3, 1},
    Shape{Form::branch, 5, 4},
    Shape{Form::call, 30, 1},
    Shape{Form::recursive_call, 3, 1},
    Shape{Form::join_point, 4, 1},
    Shape{Form::awaited_join_point, 4, 1},
    Shape{Form::closure, 5, 2},
    Shape{Form::pair_sum, 4, 2},
    Shape{Form::list_sum, 3, 2, type_count},
    Shape{Form::list_match, 2, 4, type_count},
    Shape{Form::indexed, 10, 1, depth_count},
    Shape{Form::pruned, 6, 1, depth_count},
    Shape{Form::print, 9, 1, 100},
    Shape{Form::global, 9, 1, 12},
    Shape{Form::marked, 3, 1, type_count},
    Shape{Form::backend_switch, 5, 3},
    Shape{Form::idle, 2, 1},
    Shape{Form::error, 5, 0, 100},
    Shape{Form::endless, 5, 0, endless_count},
};

class Builder {
 public:
  explicit Builder(const rc::Random& random) : random_(random) {}

  Program any(int size) && {
    program_.dialect = core::dialects.at(below(core::dialects.size()));
    if (program_.dialect == &core::single_flight_dialect || below(3) == 0) program_.backend = core::Backend::fsharp;
    if (program_.dialect != &core::upstream_dialect && below(3) != 0) program_.validation = core::Validation::cached;
    has_faults_ = below(5) == 0;
    return with_functions(size);
  }

  Program runnable(int size) && {
    if (below(3) == 0) program_.dialect = &core::edition3_dialect;
    return with_functions(size);
  }

 private:
  /// Even at size 0 there is enough for a schedule to matter.
  Program with_functions(int size) {
    // At most ten functions, since a method's number follows its name, and `f1` with 12 would clash with `f11` with 2.
    const auto scale = static_cast<std::uint32_t>(std::min(size, 100));
    program_.functions.resize(3 + below(2 + scale / 16));
    for (Function& function : program_.functions) function.is_method = below(2) == 0;
    for (current_ = 0; current_ < program_.functions.size(); ++current_) {
      Function& function = program_.functions[current_];
      function.body = term(2 + below(4 + scale / 16));
      if (current_ + 1 == program_.functions.size()) {
        // The last function is the root, so what it does not reach is never evaluated.
        for (const std::uint32_t callee : {current_ - 1, below(current_)})
          function.body = {Form::arithmetic, 0, {std::move(function.body), {Form::call, callee, {leaf()}}}};
      }
      if (const std::uint32_t roll = below(5); !function.is_method && roll > 0)
        function.body = {roll > 2 ? Form::awaited_join_point : Form::join_point, 0, {std::move(function.body)}};
    }
    return std::move(program_);
  }

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_.next() % bound); }

  /// Few distinct literals, so that specializations on them are shared; and some that make arithmetic wrap.
  Term leaf() {
    if (below(3) != 0) return {Form::variable, below(3)};
    return {Form::literal, below(4) == 0 ? below(UINT32_MAX) : below(3)};
  }

  const Shape& any_shape() {
    std::uint32_t total = 0;
    for (const Shape& shape : shapes) total += shape.weight;
    std::uint32_t roll = below(total);
    const Shape* shape = shapes.data();
    for (; roll >= shape->weight; ++shape) roll -= shape->weight;
    return *shape;
  }

  /// Nothing if the form cannot stand here.
  std::optional<std::uint32_t> number_for(const Shape& shape) {
    switch (shape.form) {
      case Form::call: return current_ == 0 ? std::nullopt : std::optional(below(current_));
      case Form::recursive_call: {
        const std::uint32_t callee = below(program_.functions.size());
        return program_.functions[callee].is_method ? std::optional(callee) : std::nullopt;
      }
      case Form::global:
        // Here code generation would refuse it.
        if (program_.dialect == &core::upstream_dialect && program_.backend == core::Backend::fsharp && !has_faults_)
          return std::nullopt;
        break;
      case Form::indexed:
      case Form::pruned:
        if (program_.dialect != &core::edition3_dialect) return std::nullopt;
        break;
      case Form::error:
      case Form::endless:
        if (!has_faults_) return std::nullopt;
        break;
      default: break;
    }
    return below(shape.numbers);
  }

  /// It has at most `size` terms that are not leaves.
  Term term(std::uint32_t size) {
    if (size == 0) return leaf();
    const Shape& shape = any_shape();
    const std::optional<std::uint32_t> number = number_for(shape);
    if (!number) return term(size);
    if (shape.form == Form::pair_sum && below(2) == 0) return static_pair_sum();
    std::vector<std::uint32_t> sizes(shape.parts);
    while (!sizes.empty() && --size > 0) ++sizes[below(sizes.size())];
    Term made{shape.form, *number};
    for (const std::uint32_t part : sizes) made.parts.push_back(term(part));
    return made;
  }

  /// The two pairs have one name key and two exact keys.
  Term static_pair_sum() {
    const Term one{Form::literal, 1};
    if (below(2) == 0) return {Form::pair_sum, 0, {one, one}};
    return {Form::binding, 0, {one, {Form::pair_sum, 0, {{Form::variable}, {Form::variable}}}}};
  }

  rc::Random random_;
  Program program_;
  bool has_faults_ = false;
  std::uint32_t current_ = 0;
};

rc::Shrinkable<Program> shrinkable(Program program) {
  return rc::shrinkable::shrinkRecur(
      std::move(program), [](const Program& larger) { return rc::seq::fromContainer(simpler_than(larger)); });
}

}  // namespace

rc::Gen<Program> any_program() {
  return [](const rc::Random& random, int size) { return shrinkable(Builder(random).any(size)); };
}

rc::Gen<Program> runnable_program() {
  return [](const rc::Random& random, int size) { return shrinkable(Builder(random).runnable(size)); };
}

}  // namespace hopacsota::proptests
