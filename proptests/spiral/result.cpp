#include "proptests/spiral/program.h"

namespace hopacsota::proptests {
namespace {

using Number = std::uint32_t;

struct NoResult {};

Number calculate(Number operation, Number left, Number right) {
  if (divides(operation)) right |= 1U;
  switch (operators.at(operation).front()) {
    case '+': return left + right;
    case '*': return left * right;
    case '-': return left - right;
    case '^': return left ^ right;
    case '/': return left / right;
    default: return left % right;
  }
}

class Interpreter {
 public:
  explicit Interpreter(const Program& program) : program_(program) {}

  Number call(std::size_t function, Number fuel, Number argument) {
    return evaluate(program_.functions[function].body, {fuel, {argument}});
  }

 private:
  struct Scope {
    Number fuel;
    std::vector<Number> variables;
  };

  Number evaluate_with(Number variable, const Term& term, Scope scope) {
    scope.variables.push_back(variable);
    return evaluate(term, scope);
  }

  Number evaluate(const Term& term, const Scope& scope) {
    if (--steps_left_ == 0) throw NoResult();
    const auto part = [&](std::size_t index) { return evaluate(term.parts[index], scope); };
    switch (term.form) {
      case Form::literal: return term.number;
      case Form::variable: return scope.variables.rbegin()[term.number % std::ssize(scope.variables)];
      case Form::arithmetic: return calculate(term.number, part(0), part(1));
      case Form::binding:
      case Form::closure: return evaluate_with(part(0), term.parts[1], scope);
      case Form::branch: return part(part(0) < part(1) ? 2 : 3);
      case Form::call: return call(term.number, scope.fuel, part(0));
      case Form::recursive_call: return scope.fuel == 0 ? part(0) : call(term.number, scope.fuel - 1, part(0));
      case Form::pair_sum: return part(0) + 3 * part(1);
      case Form::list_sum: return part(0) + part(1);
      case Form::list_match: {
        const Number head = part(0);
        return head < part(1) ? evaluate_with(head, term.parts[2], scope) : part(3);
      }
      case Form::backend_switch: return part(program_.backend == core::Backend::c ? 0 : 1);
      case Form::dynamic:
      case Form::join_point:
      case Form::awaited_join_point:
      case Form::print:
      case Form::global:
      case Form::marked:
      case Form::indexed:
      case Form::pruned:
      case Form::idle: return part(0);
      case Form::error:
      case Form::endless: break;
    }
    throw NoResult();
  }

  const Program& program_;
  std::uint64_t steps_left_ = 1'000'000;
};

}  // namespace

std::optional<std::uint32_t> result_of(const Program& program) {
  try {
    return Interpreter(program).call(program.functions.size() - 1, first_fuel, first_argument) % result_modulus;
  } catch (const NoResult&) {
    return std::nullopt;
  }
}

}  // namespace hopacsota::proptests
