// The C backend: functions and their statements.

#include <unordered_map>

#include "core/codegen/c/expressions.h"
#include "core/codegen/c/names.h"
#include "core/codegen/c/ownership.h"
#include "core/codegen/generate.h"

namespace hopacsota::core::codegen {
namespace {

/// Where a block's result goes: to variables that are declared already, or else to the caller.
using Destination = std::optional<Atoms>;

/// A statement and its surroundings.
struct Spot {
  Lines lines;
  const Statement& statement;
  Destination destination;
  const Uses& uses;
  /// What the statement's own blocks start with a reference to.
  Atoms owned;
};

struct Function {
  std::string name;
  /// Set while it is being written, and not yet declared. That of a closure's creator lacks the result's type, which is
  /// numbered only after the body.
  std::string prototype;
  bool starts_over = false;
};

/// Functions that are numbered together.
struct Functions {
  Numbering numbering;
  std::unordered_map<Word, Function> by_callee;
};

class CWriter {
 public:
  CWriter(const Input& input, CHazards hazards) : context_(input), hazards_(hazards) {}

  CHazards hazards_seen() const { return seen_.hazards(); }

  std::string write_program(const Specialization& main) {
    const Atoms result = context_.variables_of(main.type);
    const bool is_unit = result.empty() && context_.input().dialect.allows_unit_main;
    if (!is_unit && (result.size() != 1 || !result[0].type.is(Primitive::i32))) {
      context_.fail(ErrorCode::wrong_main_type, "under the C backend, `main` must return an i32", main.type);
    }
    for (const char* header : {"stdbool.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"})
      expressions_.include(header);
    std::string text;
    write_function(Lines(text), is_unit ? "static void run_main()" : "int32_t main()", main.block, {});
    if (is_unit) text += "int32_t main(){\n    run_main();\n    return 0;\n}\n";
    if (seen_.needs_math) expressions_.include("math.h");
    return expressions_.globals() + file_.declarations + file_.types + file_.functions + text;
  }

 private:
  void write_function(Lines lines, std::string_view head, Block block, Atoms owned) {
    lines.add(head, "{");
    write_block(lines.indented(), block, std::nullopt, Uses(context_, block), owned, {});
    lines.add("}");
  }

  void write_block(Lines lines, Block block, Destination destination, const Uses& uses, Atoms owned, Atoms borrowed) {
    Ownership ownership(uses, block, owned, borrowed);
    context_.for_each_statement(block, [&](const Statement& statement) {
      seen_.shifts.see(statement);
      const std::vector<CountChange> changes = ownership.advance();
      write_changes(lines, changes, 1);
      write_changes(lines, changes, -1);
      if (statement.is_tail) return write_statement({lines, statement, destination, uses, ownership.passed_on()});
      const std::string declarations =
          joined(statement.results, " ", [&](const Atom& variable) { return types_.declaration(variable) + ";"; });
      if (statement.operation == Operation::macro) return write_macro(lines, statement, declarations);
      lines.add_unless_empty(declarations);
      write_statement({lines, statement, statement.results, uses, {}});
    });
  }

  void write_changes(Lines lines, std::span<const CountChange> changes, int sign) {
    std::string line;
    for (const auto& [variable, change] : changes) {
      if (change * sign > 0)
        line.append(line.empty() ? "" : " ")
            .append(types_.count_change(variable.type, variable_name(variable.bits), change));
    }
    lines.add_unless_empty(line);
  }

  void write_arm(const Spot& spot, Lines lines, const Arm& arm, Atoms borrowed = {}) {
    write_block(lines.indented(), arm.block, spot.destination, spot.uses, spot.owned, borrowed);
  }

  /// Sets each variable to the text for its position.
  template <class TextAt>
  static void write_copies(Lines lines, Atoms variables, TextAt&& text_at) {
    std::size_t index = 0;
    lines.add_unless_empty(joined(variables, " ", [&](const Atom& variable) {
      return fmt::format("v{} = {};", variable.bits, text_at(index++));
    }));
  }

  void write_result(Lines lines, Destination destination, std::string_view expression) {
    if (!destination) return lines.add("return ", expression, ";");
    if (destination->empty()) return lines.add(expression, ";");
    if (destination->size() == 1) return lines.add(variable_name(destination->front().bits), " = ", expression, ";");
    const std::size_t temporary = temporaries_++;
    lines.format("{} tmp{} = {};", types_.name(*destination), temporary, expression);
    write_copies(lines, *destination, [&](std::size_t index) { return fmt::format("tmp{}.v{}", temporary, index); });
  }

  void write_statement(const Spot& spot) {
    const Statement& statement = spot.statement;
    if (statement.operation == Operation::give) return write_give(spot);
    if (statement.operation == Operation::branch) return write_branch(spot);
    if (statement.operation == Operation::match) return write_match(spot);
    if (statement.operation == Operation::read_field || statement.is(Builtin::layout_index)) return write_read(spot);
    if (statement.operation == Operation::call_method && !spot.destination && is_loop(statement))
      return write_restart(spot);
    if (statement.operation == Operation::call_method)
      return write_result(spot.lines, spot.destination, call_method(statement, false));
    if (statement.operation == Operation::make_closure)
      return write_result(spot.lines, spot.destination, make_closure(statement));
    if (statement.is(Builtin::while_loop)) return write_loop(spot);
    if (statement.is(Builtin::union_untag)) return write_switch(spot, expressions_.value(statement.atoms(0)));
    if (statement.is(Builtin::global))
      return expressions_.add_global(statement.atoms(0)[0].literal().as_string().text());
    if (statement.is(Builtin::fail_with)) return write_failure(spot);
    if (statement.is(Builtin::assign)) return write_assignment(spot);
    if (statement.operation == Operation::apply) note_surrender(statement.atoms(0)[0], spot.owned);
    write_result(spot.lines, spot.destination, expressions_.expression(statement));
  }

  bool is_loop(const Statement& call) const {
    const auto callee = methods_.by_callee.find(call.detail);
    return context_.input().dialect.loops_in_place && callee != methods_.by_callee.end() && &callee->second == current_;
  }

  /// An argument may be another parameter, so all are read before any is set.
  void write_restart(const Spot& spot) {
    const Atoms parameters = context_.callee(spot.statement).parameters;
    const Atoms arguments = spot.statement.atoms(0);
    const std::size_t first = std::exchange(temporaries_, temporaries_ + arguments.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      spot.lines.format("{} tmp{} = {};", types_.variable_type(parameters[index].type), first + index,
                        expressions_.atom(arguments[index]));
    }
    write_copies(spot.lines, parameters, [&](std::size_t index) { return fmt::format("tmp{}", first + index); });
    spot.lines.add("goto start;");
    current_->starts_over = true;
  }

  void note_surrender(const Atom& closure, Atoms given_up) {
    if (std::ranges::count(given_up, closure.bits, &Atom::bits) != 0) seen_.surrendered_closures.insert(closure.type);
  }

  void write_give(const Spot& spot) {
    const Atoms atoms = spot.statement.atoms(0);
    if (!spot.destination) return write_result(spot.lines, spot.destination, expressions_.value(atoms));
    write_copies(spot.lines, *spot.destination, [&](std::size_t index) { return expressions_.atom(atoms[index]); });
  }

  /// A macro with a `\v` for each variable of its result declares them itself.
  void write_macro(Lines lines, const Statement& statement, std::string_view declarations) {
    const std::string text = expressions_.macro(statement);
    std::size_t holes = 0;
    const std::string declaring = filled(
        text,
        [&](std::size_t index) {
          ++holes;
          return index < statement.results.size() ? variable_name(statement.results[index].bits) : "";
        },
        "\\v");
    if (holes == 0) {
      lines.add_unless_empty(declarations);
      return write_result(lines, statement.results, text);
    }
    if (holes != statement.results.size()) {
      context_.fail(
          ErrorCode::malformed_macro,
          fmt::format("this macro has `\\v` {} times, for a result of {} variables", holes, statement.results.size()),
          statement.type);
    }
    lines.add(declaring, ";");
  }

  void write_read(const Spot& spot) {
    const Atom& layout = spot.statement.atoms(0)[0];
    types_.layout_number(layout.type);
    const Atoms fields = context_.fields_of(spot.statement);
    write_copies(spot.lines, spot.statement.results,
                 [&](std::size_t index) { return fmt::format("v{}->v{}", layout.bits, fields[index].bits); });
  }

  /// The new value is held before the old one is let go, since they may be one.
  void write_assignment(const Spot& spot) {
    const Atom& target = spot.statement.atoms(0)[0];
    const Atom& value = spot.statement.atoms(1)[0];
    if (is_counted(target.type)) {
      if (value.is_variable)
        spot.lines.add_unless_empty(types_.count_change(target.type, variable_name(value.bits), 1));
      spot.lines.add_unless_empty(types_.count_change(target.type, variable_name(target.bits), -1));
    }
    spot.lines.add(variable_name(target.bits), " = ", expressions_.atom(value), ";");
  }

  void write_failure(const Spot& spot) {
    spot.lines.format(R"(fprintf(stderr, "%s\n", {});)", expressions_.characters(spot.statement.atoms(0)[0]));
    spot.lines.add("exit(EXIT_FAILURE);");
  }

  void write_branch(const Spot& spot) {
    spot.lines.add("if (", expressions_.value(spot.statement.atoms(0)), "){");
    write_arm(spot, spot.lines, spot.statement.arms[0]);
    spot.lines.add("} else {");
    write_arm(spot, spot.lines, spot.statement.arms[1]);
    spot.lines.add("}");
  }

  void write_loop(const Spot& spot) {
    spot.lines.add("while (", call_method(spot.statement, true), "){");
    write_arm(spot, spot.lines, spot.statement.arms[0]);
    spot.lines.add("}");
  }

  static std::string member(const Argument& subject) {
    return variable_name(subject.atoms[0].bits) +
           (subject.atoms[0].type.union_layout() == UnionLayout::heap ? "->" : ".");
  }

  void write_match(const Spot& spot) {
    const auto subjects = spot.statement.arguments;
    const std::string tag = member(subjects[0]) + "tag";
    write_switch(spot, subjects.size() == 1 ? tag : fmt::format("{0} == {1}tag ? {0} : -1", tag, member(subjects[1])));
  }

  void write_switch(const Spot& spot, std::string_view selector) {
    const Type cases = spot.statement.subject;
    const Lines lines = spot.lines.indented();
    spot.lines.add("switch (", selector, ") {");
    for (const Arm& arm : spot.statement.arms) {
      if (arm.case_index == Arm::fallback) {
        lines.add("default: {");
        write_arm(spot, lines, arm);
      } else {
        lines.format("case {}: {{{}{}", arm.case_index, cases ? " // " : "",
                     cases ? cases.shape().name(arm.case_index).text() : "");
        write_arm(spot, lines, arm, write_payloads(spot, lines.indented(), arm));
        lines.indented().add("break;");
      }
      lines.add("}");
    }
    spot.lines.add("}");
  }

  /// Declares those variables of the payloads that the arm uses, and returns them.
  std::vector<Atom> write_payloads(const Spot& spot, Lines lines, const Arm& arm) {
    std::vector<Atom> used;
    for (std::size_t side = 0; side < arm.bindings.size(); ++side) {
      std::string line;
      const Atoms fields = arm.bindings[side].atoms;
      for (std::size_t index = 0; index < fields.size(); ++index) {
        if (!spot.uses.last_in(arm.block, fields[index])) continue;
        used.push_back(fields[index]);
        line += fmt::format("{}{} = {}case{}.v{};", line.empty() ? "" : " ", types_.declaration(fields[index]),
                            member(spot.statement.arguments[side]), arm.case_index, index);
      }
      lines.add_unless_empty(line);
    }
    return used;
  }

  /// A function joins the file after those that it calls, so one of those that calls it back needs its prototype.
  void declare_if_unfinished(Function& function) {
    if (!function.prototype.empty()) Lines(file_.functions).add(std::exchange(function.prototype, {}), ";");
  }

  template <class Write>
  void write_callee(const Statement& call, Function& function, std::string prototype, Write&& write) {
    function.prototype = std::move(prototype);
    Function* caller = std::exchange(current_, &function);
    seen_.shifts.in_callee(call, context_.callee(call).parameters, [&] { context_.in_callee(write); });
    current_ = caller;
    function.prototype.clear();
  }

  /// The condition of a loop is a function of its own, which only borrows its arguments.
  std::string call_method(const Statement& statement, bool is_condition) {
    Functions& family = is_condition ? conditions_ : methods_;
    Function& function = family.by_callee[statement.detail];
    context_.number_callee(family.numbering, statement, [&](std::size_t number) {
      const Specialization& method = context_.callee(statement);
      function.name = is_condition ? fmt::format("method_while{}", number)
                                   : names_.fresh(method.output_name ? method.output_name.text() : "method", number);
      const std::string result = types_.name(method.type);
      const std::string head = fmt::format("{} {}({})", result, function.name, types_.parameters(method.parameters));
      std::string text;
      write_callee(statement, function, head, [&] {
        write_function(Lines(text), head, method.block, is_condition ? Atoms() : method.parameters);
      });
      if (function.starts_over) text.insert(text.find('\n') + 1, "start:;\n");
      file_.functions += text;
    });
    if (&function != current_) declare_if_unfinished(function);
    return fmt::format("{}({})", function.name, expressions_.list(statement.atoms(0)));
  }

  std::string make_closure(const Statement& statement) {
    Function& function = closures_.by_callee[statement.detail];
    context_.number_callee(closures_.numbering, statement, [&](std::size_t number) {
      function.name = fmt::format("ClosureCreate{}", number);
      define_closure(statement, function, number);
    });
    if (!function.prototype.empty()) function.prototype.insert(0, types_.name(statement.type));
    declare_if_unfinished(function);
    return fmt::format("{}({})", function.name, expressions_.list(statement.atoms(0)));
  }

  /// A call hands over a reference to the closure, which its body gives up at once.
  void write_closure_body(Lines lines, const Specialization& closure, std::size_t number) {
    const Uses uses(context_, closure.block);
    std::vector<Atom> owned;
    std::ranges::copy_if(closure.parameters, std::back_inserter(owned), [&](const Atom& variable) {
      return is_counted(variable.type) && uses.last_in(closure.block, variable) &&
             !types_.pointers_in(variable.type).empty();
    });
    if (!owned.empty()) seen_.capturing_closures.insert(closure.type);
    if (!hazards_.captures_freed) owned.clear();
    lines.add_unless_empty(types_.count_changes(owned, "v{}", 1));
    lines.format("ClosureDecref{}(x);", number);
    owned.insert(owned.end(), closure.argument.begin(), closure.argument.end());
    write_block(lines, closure.block, std::nullopt, uses, owned, {});
  }

  void define_closure(const Statement& statement, Function& creator, std::size_t number) {
    const Specialization& closure = context_.callee(statement);
    if (closure.type.form() != FunctionForm::plain) context_.refuse(closure.type);
    CSections out;
    const Lines type(out.types);
    type.format("typedef struct Closure{0} Closure{0};", number);
    type.format("struct Closure{} {{", number);
    types_.write_closure_head(type.indented(), fmt::format("Closure{}", number), closure.type);
    types_.write_fields(type.indented(), closure.parameters);
    type.add("};");

    const Lines code(out.functions);
    const Lines inside = code.indented();
    types_.write_release(code, "Closure", number, closure.parameters);
    code.format("{0} ClosureMethod{1}(Closure{1} * x{2}{3}){{", types_.name(closure.type.second()), number,
                closure.argument.empty() ? "" : ", ", types_.parameters(closure.argument));
    inside.add_unless_empty(joined(closure.parameters, " ", [&](const Atom& variable) {
      return fmt::format("{} = x->v{};", types_.declaration(variable), variable.bits);
    }));
    const std::string head = fmt::format(" {}({})", creator.name, types_.parameters(closure.parameters));
    write_callee(statement, creator, head, [&] { write_closure_body(inside, closure, number); });
    code.add("}");

    const std::size_t function = types_.function_number(closure.type);
    code.format("Fun{} *{}{{", function, head);
    inside.format("Closure{0} * x = malloc(sizeof(Closure{0}));", number);
    inside.add("x->refc = 1;");
    inside.format("x->decref_fptr = ClosureDecref{};", number);
    inside.format("x->fptr = ClosureMethod{};", number);
    inside.add_unless_empty(field_copies("x->", closure.parameters));
    inside.format("return (Fun{} *) x;", function);
    code.add("}");
    file_.append(out);
  }

  Context context_;
  CHazards hazards_;
  CSightings seen_;
  CFile file_;
  CTypes types_{context_, file_, hazards_, seen_};
  CExpressions expressions_{context_, types_, hazards_, seen_};
  CFunctionNames names_;
  Functions methods_, conditions_, closures_;
  Function* current_ = nullptr;
  std::size_t temporaries_ = 0;
};

}  // namespace

std::string generate_c(const Input& input) {
  CWriter plain(input, {});
  std::string text = plain.write_program(input.main);
  const CHazards hazards = plain.hazards_seen();
  if (hazards == CHazards{}) return text;
  return CWriter(input, hazards).write_program(input.main);
}

}  // namespace hopacsota::core::codegen
