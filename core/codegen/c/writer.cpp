// The C backend's walk: it fills the holes of the drafts from `main` on, and numbers what it meets.

#include "core/codegen/c/array_sizes.h"
#include "core/codegen/c/drafter.h"
#include "core/codegen/c/expressions.h"
#include "core/codegen/c/names.h"
#include "core/codegen/c/shifts.h"
#include "core/codegen/generate.h"

namespace hopacsota::core::codegen {
namespace {

/// As `CHazards::odd_type_names`.
struct OddTypeName {};

class CWriter {
 public:
  CWriter(const Input& input, Functions& functions, CHazards hazards)
      : context_(input), functions_(functions), hazards_(hazards), met_(functions.size()), parts_(preamble) {}

  void write_program() {
    const Type type = functions_[0].type;
    const Atoms result = context_.variables_of(type);
    const bool is_unit = result.empty() && context_.input().dialect.allows_unit_main;
    if (!is_unit && (result.size() != 1 || !result[0].type.is(Primitive::i32))) {
      context_.fail(ErrorCode::wrong_main_type, "under the C backend, `main` must return an i32", type);
    }
    for (const char* header : {"stdbool.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"})
      expressions_.include(header);
    const Output::Part main = filled_function(0, draft_of(0));
    add_function({is_unit ? "static void run_main(){\n" : "int32_t main(){\n"});
    parts_.push_back(main);
    parts_.push_back({is_unit ? "}\nint32_t main(){\n    run_main();\n    return 0;\n}\n" : "}\n"});
    if (seen_.needs_math) expressions_.include("math.h");
    parts_[0].text = context_.keep(expressions_.globals());
    parts_[1].text = context_.keep(file_.declarations);
    parts_[2].text = context_.keep(file_.types);
  }

  CHazards hazards_seen() {
    CHazards hazards = seen_.hazards();
    hazards.negative_shifts = seen_.has_signed_shift && may_shift_negative(context_, functions_[0]);
    hazards.large_arrays |= seen_.has_computed_length && may_compute_large_length(context_, functions_[0]);
    hazards.odd_type_names = hazards_.odd_type_names;
    return hazards;
  }

  Probe::Generation& effort() { return context_.effort(); }

  Output finish() {
    Output output = context_.finish(std::move(parts_));
    functions_.hand_over(output);
    return output;
  }

 private:
  /// The parts before the functions.
  static constexpr std::size_t preamble = 3;

  using Texts = tsl::robin_map<Word, std::string_view, WordHash>;

  struct Met {
    std::string_view name;
    /// It is being written, and has not been declared.
    bool needs_prototype = false;
  };

  Draft redrafted(std::size_t index, Atoms owned_captures) {
    return context_.draft_now(
        [&](const Desk& desk) { redraft_c(desk, functions_.callee(index), functions_[index], owned_captures); });
  }
  Draft draft_of(std::size_t index) { return hazards_.odd_type_names ? redrafted(index, {}) : functions_.draft(index); }

  Output::Part filled(const Draft& draft, bool is_callee) {
    return context_.filled(draft, is_callee, [&](const Hole& hole) { return text_of(hole); });
  }

  Output::Part filled_function(std::size_t index, const Draft& draft) {
    ++effort().functions;
    const std::size_t caller = std::exchange(current_, index);
    met_[index].needs_prototype = true;
    const Output::Part part = filled(draft, index != 0);
    met_[index].needs_prototype = false;
    current_ = caller;
    return part;
  }

  /// It follows the functions of the types that have been defined so far.
  void add_function(const Output::Part& part) {
    if (!file_.functions.empty()) parts_.push_back({context_.keep(file_.functions)});
    file_.functions.clear();
    parts_.push_back(part);
  }

  template <class Make>
  std::string_view once(Texts& texts, Word key, Make&& make) {
    if (const auto known = texts.find(key); known != texts.end()) return known->second;
    const std::string_view text = context_.keep(make());
    return texts[key] = text;
  }

  std::string_view text_of(const Hole& hole) {
    const Word content = hole.content;
    const auto atom = [&] { return *sched::from_word<Atom>(content); };
    switch (static_cast<CHole>(hole.kind)) {
      case CHole::variable_type: return types_.variable_type(Type(content));
      case CHole::any_type: return any_type(Type(content));
      case CHole::type_in_macro:
        if (const std::string_view name = any_type(Type(content)); is_simple_in_macro(name)) return name;
        throw OddTypeName{};
      case CHole::type_number: return once(type_numbers_, content, [&] { return types_.number_of(Type(content)); });
      case CHole::tuple_number: return once(tuple_numbers_, content, [&] { return types_.tuple_number(content); });
      case CHole::literal: return context_.keep(expressions_.atom(atom()));
      case CHole::characters: return context_.keep(expressions_.characters(atom()));
      case CHole::own_name: return met_[current_].name;
      case CHole::callee: return callee(*hole.statement);
      case CHole::new_temporary: return context_.keep(temporaries_++);
      case CHole::temporary: return context_.keep(temporaries_ - 1 - content);
      case CHole::field: return context_.keep(fields_of(*hole.statement)[content].bits);
      case CHole::array_assignment: return array_assignment(hole.statement->atoms(0)[0].type);
      case CHole::layout_assignment:
        return context_.keep(types_.layout_assignment_number(renumbered(fields_of(*hole.statement))));
      case CHole::expression: return context_.keep(expressions_.expression(*hole.statement));
      case CHole::macro: return macro({content}, *hole.statement);
      case CHole::mentioned_variable_type: types_.variable_type(Type(content)); break;
      case CHole::mentioned_type: any_type(Type(content)); break;
      case CHole::surrendered_closure: seen_.surrendered_closures.insert(Type(content)); break;
      case CHole::capture: break;
      case CHole::no_field: fields_of(*hole.statement); break;
      case CHole::global: expressions_.add_global(hole.statement->atoms(0)[0].literal().as_string().text()); break;
      case CHole::malformed_macro: refuse_macro(*hole.statement, content);
    }
    return {};
  }

  std::string_view any_type(Type type) {
    return once(type_names_, type.word(), [&] { return types_.name(type); });
  }

  Atoms fields_of(const Statement& statement) {
    types_.layout_number(statement.atoms(0)[0].type);
    return context_.fields_of(statement);
  }

  std::string_view array_assignment(Type array) {
    return once(array_assignments_, array.word(), [&] {
      types_.array_number(array.inner());
      return types_.array_assignment_number(context_.variables_of(array.inner()));
    });
  }

  std::string_view macro(Indent indent, const Statement& statement) {
    for (const Atom& variable : statement.results) types_.variable_type(variable.type);
    const std::string text = expressions_.macro(statement);
    const Draft draft = context_.draft_now([&](const Desk& desk) {
      desk.sheet.statement = &statement;
      draft_c_macro(desk, indent, statement, text);
    });
    return context_.keep(context_.text_of(filled(draft, false)));
  }

  [[noreturn]] void refuse_macro(const Statement& statement, std::size_t marks) {
    context_.fail(
        ErrorCode::malformed_macro,
        fmt::format("this macro has `\\v` {} times, for a result of {} variables", marks, statement.results.size()),
        statement.type);
  }

  /// A function joins the file after those that it calls, so one of those that calls it back needs its prototype.
  std::string_view callee(const Statement& call) {
    const std::size_t index = functions_.index_of(call);
    Met& function = met_[index];
    const bool is_closure = call.operation == Operation::make_closure;
    if (function.name.empty()) define(call, index);
    if (function.needs_prototype && (is_closure || index != current_)) {
      function.needs_prototype = false;
      const std::string_view result = any_type(is_closure ? call.type : functions_[index].type);
      Lines(file_.functions)
          .add(result, " ", function.name, "(", types_.parameters(functions_[index].parameters), ");");
    }
    return function.name;
  }

  void define(const Statement& call, std::size_t index) {
    if (call.operation == Operation::make_closure) {
      const std::size_t number = context_.next_number(closures_, call);
      met_[index].name = context_.keep("ClosureCreate" + std::to_string(number));
      return define_closure(index, number);
    }
    const Name wanted = functions_[index].output_name;
    met_[index].name =
        context_.keep(call.operation == Operation::call_method
                          ? names_.fresh(wanted ? wanted.text() : "method", context_.next_number(methods_, call))
                          : "method_while" + std::to_string(context_.next_number(conditions_, call)));
    add_function(filled_function(index, draft_of(index)));
  }

  /// A call hands over a reference to the closure, which its body gives up at once.
  Output::Part closure_body(Lines lines, std::size_t index, std::size_t number) {
    const Specialization& closure = functions_[index];
    Draft draft = draft_of(index);
    std::vector<Atom> owned;
    for (const Hole& hole : draft.holes) {
      if (static_cast<CHole>(hole.kind) != CHole::capture) break;
      if (const Atom& variable = *sched::from_word<Atom>(hole.content); !types_.pointers_in(variable.type).empty())
        owned.push_back(variable);
    }
    if (!owned.empty()) seen_.capturing_closures.insert(closure.type);
    if (!owned.empty() && hazards_.captures_freed) {
      lines.add(types_.count_changes(owned, "v{}", 1));
      draft = redrafted(index, owned);
    }
    lines.format("ClosureDecref{}(x);", number);
    return filled_function(index, draft);
  }

  void define_closure(std::size_t index, std::size_t number) {
    const Specialization& closure = functions_[index];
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
    const std::string head = fmt::format(" {}({})", met_[index].name, types_.parameters(closure.parameters));
    const Output::Part body = closure_body(inside, index, number);
    const std::string_view before = context_.keep(std::exchange(out.functions, {}));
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
    add_function({before});
    parts_.push_back(body);
    file_.append(out);
  }

  Context context_;
  Functions& functions_;
  CHazards hazards_;
  CSightings seen_;
  CFile file_;
  CTypes types_{context_, file_, hazards_, seen_};
  CExpressions expressions_{context_, types_, hazards_, seen_};
  CFunctionNames names_;
  std::vector<Met> met_;
  std::vector<Output::Part> parts_;
  Texts type_names_, type_numbers_, tuple_numbers_, array_assignments_;
  std::size_t current_ = 0;
  std::size_t methods_ = 0;
  std::size_t conditions_ = 0;
  std::size_t closures_ = 0;
  std::size_t temporaries_ = 0;
};

Output write_c(const Input& input) {
  Functions functions(input.drafts, input.body);
  Probe::Generation effort;
  for (CHazards hazards;;) {
    CWriter writer(input, functions, hazards);
    writer.effort() = effort;
    try {
      writer.write_program();
      const bool was_plain = hazards == CHazards{.odd_type_names = hazards.odd_type_names};
      const CHazards seen = was_plain ? writer.hazards_seen() : hazards;
      if (seen == hazards) return writer.finish();
      hazards = seen;
    } catch (const OddTypeName&) {
      hazards.odd_type_names = true;
    }
    effort = writer.effort();
  }
}

}  // namespace

constinit const Generator c_generator{{draft_c, true}, write_c};

}  // namespace hopacsota::core::codegen
