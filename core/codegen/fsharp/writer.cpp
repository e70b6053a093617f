// The F# backend. Names are numbered as the walk meets them, so the order in which pieces of a line are computed is
// part of the output format: an expression comes before the types of its result, and a block after them.

#include "core/codegen/fsharp/mutables.h"
#include "core/codegen/fsharp/types.h"
#include "core/codegen/fsharp/unused.h"
#include "core/codegen/generate.h"
#include "core/codegen/print_format.h"

namespace hopacsota::core::codegen {
namespace {

/// A builtin's text, with `{}` for each argument; or nothing.
std::string_view fsharp_pattern(Builtin builtin) {
  switch (builtin) {
    case Builtin::dyn: return "{}";
    case Builtin::string_index:
    case Builtin::array_index: return "{}.[int {}]";
    case Builtin::string_slice: return "{}.[int {}..int {}]";
    case Builtin::array_index_set: return "{}.[int {}] <- {}";
    case Builtin::assign: return "{} <- {}";
    case Builtin::static_string_concat: return "({} + {})";
    case Builtin::add: return "{} + {}";
    case Builtin::subtract: return "{} - {}";
    case Builtin::multiply: return "{} * {}";
    case Builtin::divide: return "{} / {}";
    case Builtin::remainder: return "{} % {}";
    case Builtin::power: return "{} ** {}";
    case Builtin::less: return "{} < {}";
    case Builtin::less_equal: return "{} <= {}";
    case Builtin::equal: return "{} = {}";
    case Builtin::not_equal: return "{} <> {}";
    case Builtin::greater: return "{} > {}";
    case Builtin::greater_equal: return "{} >= {}";
    case Builtin::bool_and: return "{} && {}";
    case Builtin::bool_or: return "{} || {}";
    case Builtin::bitwise_and: return "{} &&& {}";
    case Builtin::bitwise_or: return "{} ||| {}";
    case Builtin::bitwise_xor: return "{} ^^^ {}";
    case Builtin::bitwise_complement: return "~~~{}";
    case Builtin::shift_left: return "{} <<< {}";
    case Builtin::shift_right: return "{} >>> {}";
    case Builtin::negate: return " -{}";
    case Builtin::log: return "log {}";
    case Builtin::exp: return "exp {}";
    case Builtin::tanh: return "tanh {}";
    case Builtin::sqrt: return "sqrt {}";
    case Builtin::sin: return "sin {}";
    case Builtin::cos: return "cos {}";
    default: return {};
  }
}

constexpr std::string_view index_function =
    "let spiralStringIndex (s : string) (i : int) : char = char (System.Text.Encoding.UTF8.GetBytes(s).[i])\n";
constexpr std::string_view slice_function = R"(let spiralStringSlice (s : string) (from : int) (upto : int) : string =
    let bytes = System.Text.Encoding.UTF8.GetBytes(s)
    let length = bytes.Length
    if from < 0 || from > length || upto < from - 1 || upto >= length then exit 3
    elif upto < from then ""
    elif (bytes.[from] &&& 0xC0uy) = 0x80uy || (upto + 1 < length && (bytes.[upto + 1] &&& 0xC0uy) = 0x80uy) then exit 3
    else System.Text.Encoding.UTF8.GetString(bytes, from, upto - from + 1)
)";

class FsharpWriter {
 public:
  explicit FsharpWriter(const Input& input) : context_(input), dialect_(input.dialect) {}

  std::string write_program(const Specialization& main) {
    std::string text;
    sched::Arena arena;
    write_body(Lines(text),
               dialect_.drops_unused_code ? without_unused_bindings(context_, arena, main.block) : main.block);
    std::size_t size = types_.definitions().size() + text.size();
    for (const std::string& function : functions_) size += function.size() + sizeof("let rec");
    std::string program;
    program.reserve(size);
    program.append(indexes_bytes_ ? index_function : "").append(slices_bytes_ ? slice_function : "");
    program += types_.definitions();
    for (const std::string& function : functions_)
      program.append(&function == functions_.data() ? "let rec " : "and ").append(function);
    return program += text;
  }

 private:
  static std::string atom(const Atom& atom) {
    return atom.is_variable ? variable_name(atom.bits) : fsharp_literal(atom.literal());
  }
  static std::string list(Atoms atoms) {
    return joined(atoms, ", ", [&](const Atom& each) { return atom(each); });
  }
  static std::string tuple(Atoms atoms) {
    if (atoms.size() == 1) return atom(atoms[0]);
    return atoms.empty() ? "()" : "struct (" + list(atoms) + ")";
  }
  static std::string operand(const Statement& statement, std::size_t index) { return tuple(statement.atoms(index)); }
  std::string typed_list(Atoms variables) {
    return joined(variables, ", ", [&](const Atom& variable) {
      return variable_name(variable.bits).append(" : ").append(types_.name(variable.type));
    });
  }
  std::string union_case(Type type, std::size_t index, Atoms payload) {
    return fmt::format("{}_{}{}", types_.name(type), types_.case_suffix(type, index),
                       payload.empty() ? "" : "(" + list(payload) + ")");
  }

  /// `let v0 : int32 =`, or nothing for a statement that binds nothing.
  std::string binding(const Statement& statement) {
    if (statement.is_tail || statement.results.empty()) return {};
    const bool is_tuple = statement.results.size() > 1;
    const char* single = assigned_.contains(statement.results[0].bits) ? "let mutable " : "let ";
    return (is_tuple ? "let struct (" : single) + typed_list(statement.results) + (is_tuple ? ") =" : " =");
  }

  void write_expression(Lines lines, const Statement& statement, std::string_view expression) {
    const std::string head = binding(statement);
    lines.add(head, head.empty() ? "" : " ", expression);
  }

  /// Where to write a statement that takes several lines.
  Lines start_compound(Lines lines, const Statement& statement) {
    const std::string head = binding(statement);
    lines.add_unless_empty(head);
    return head.empty() ? lines : lines.indented();
  }

  void write_body(Lines lines, Block block) {
    tsl::robin_set<Word> outer = std::exchange(assigned_, {});
    if (dialect_.declares_mutables) gather_assigned(context_, block, assigned_);
    write_block(lines, block);
    assigned_ = std::move(outer);
  }

  void write_block(Lines lines, Block block) {
    context_.for_each_statement(block, [&](const Statement& statement) { write_statement(lines, statement); });
  }

  void write_arm(Lines lines, std::string_view head, const Arm& arm) {
    lines.add(head);
    write_block(lines.indented(), arm.block);
  }

  void write_statement(Lines lines, const Statement& statement) {
    switch (statement.operation) {
      case Operation::give: return lines.add(operand(statement, 0));
      case Operation::builtin: return write_builtin(lines, statement);
      case Operation::macro: return write_expression(lines, statement, macro(statement));
      case Operation::call_method: return write_expression(lines, statement, call_method(statement));
      case Operation::make_closure: return write_expression(lines, statement, make_closure(statement));
      case Operation::apply:
        return write_expression(lines, statement, operand(statement, 0) + " " + operand(statement, 1));
      case Operation::box:
        return write_expression(lines, statement, union_case(statement.subject, statement.detail, statement.atoms(0)));
      case Operation::array_literal: return write_expression(lines, statement, array_literal(statement));
      case Operation::branch: return write_branch(start_compound(lines, statement), statement);
      case Operation::match: return write_match(start_compound(lines, statement), statement);
      case Operation::read_field: return write_read(lines, statement);
      case Operation::write_field: return write_assignment(lines, statement);
      case Operation::call_other_backend: context_.refuse(statement);
    }
  }

  void write_builtin(Lines lines, const Statement& statement) {
    switch (statement.builtin) {
      case Builtin::while_loop:
        return write_arm(lines, fmt::format("while {} do", call_method(statement)), statement.arms[0]);
      case Builtin::do_block: return write_arm(lines, "do", statement.arms[0]);
      case Builtin::indent_block:
        return write_block(start_compound(lines, statement).indented(), statement.arms[0].block);
      case Builtin::union_untag: return write_switch(start_compound(lines, statement), statement);
      case Builtin::layout_index: return write_read(lines, statement);
      case Builtin::global:
        // Evaluation has emitted it already.
        if (dialect_.globals != GlobalsTiming::evaluation) context_.refuse(statement);
        return;
      default: return write_expression(lines, statement, builtin(statement));
    }
  }

  std::string builtin(const Statement& statement) {
    switch (statement.builtin) {
      case Builtin::size_of: return fmt::format("sizeof<{}>", types_.name(statement.subject));
      case Builtin::convert: return fmt::format("{} {}", types_.name(statement.subject), operand(statement, 0));
      case Builtin::fail_with:
        return fmt::format("failwith<{}> {}", types_.name(statement.subject), operand(statement, 0));
      case Builtin::array_create: return array_create(statement);
      case Builtin::array_length:
      case Builtin::string_length: return length(statement);
      case Builtin::layout_to_heap:
      case Builtin::layout_to_heap_mutable:
      case Builtin::layout_to_heap_refs:
      case Builtin::layout_to_stack_refs:
      case Builtin::layout_to_stack_mutable: return layout(statement);
      case Builtin::string_index:
        if (!dialect_.strings_are_utf8) break;
        indexes_bytes_ = true;
        return fmt::format("(spiralStringIndex {} (int {}))", operand(statement, 0), operand(statement, 1));
      case Builtin::string_slice:
        if (!dialect_.strings_are_utf8) break;
        slices_bytes_ = true;
        return fmt::format("(spiralStringSlice {} (int {}) (int {}))", operand(statement, 0), operand(statement, 1),
                           operand(statement, 2));
      case Builtin::array_fetch_add:
        return fmt::format("(System.Threading.Interlocked.Add(&{0}.[int {1}], {2}) - {2})", operand(statement, 0),
                           operand(statement, 1), operand(statement, 2));
      case Builtin::prim_to_string:
        if (!statement.atoms(0)[0].type.is(Primitive::boolean))
          return fmt::format("(string ({}))", operand(statement, 0));
        return fmt::format(R"((if {} then "true" else "false"))", operand(statement, 0));
      case Builtin::stdout_flush: return "stdout.Flush()";
      case Builtin::monotonic_delay: return fmt::format("System.Threading.Thread.Sleep({})", operand(statement, 0));
      case Builtin::union_tag: return union_tag(statement.atoms(0)[0]);
      case Builtin::nan_is:
        return fmt::format("{}{}.IsNaN({})", dialect_.nan_test_prefix,
                           statement.atoms(0)[0].type.is(Primitive::f32) ? "Single" : "Double", operand(statement, 0));
      case Builtin::printf:
        if (dialect_.has_portable_builtins) return printed(statement);
        return "printf " + operand(statement, 0) +
               joined(statement.atoms(1), "", [&](const Atom& each) { return " (" + atom(each) + ")"; });
      default: break;
    }
    const std::string_view pattern = fsharp_pattern(statement.builtin);
    if (pattern.empty()) context_.refuse(statement);
    return filled(pattern, [&](std::size_t index) { return operand(statement, index); });
  }

  std::string printed(const Statement& statement) {
    std::vector<std::string> parts;
    for (const auto& [text, value] : printed_pieces(context_, statement)) {
      if (!text.empty()) parts.push_back(quoted_string(text));
      if (value != nullptr)
        parts.push_back(value->type.is(Primitive::string) ? atom(*value) : "string (" + atom(*value) + ")");
    }
    if (parts.empty()) return "()";
    return "System.Console.Write(" + joined(parts, " + ", [](const std::string& part) { return part; }) + ")";
  }

  std::string macro(const Statement& statement) {
    return spliced(statement.arguments, "!$%&*+-./<=>?@^|~", [&](const Argument& piece) {
      if (piece.kind == lowered::PieceKind::term) return tuple(piece.atoms);
      return piece.kind == lowered::PieceKind::spliced_term ? list(piece.atoms)
                                                            : types_.piece(piece.kind, piece.content);
    });
  }

  static std::string array_literal(const Statement& statement) {
    return "[|" + joined(statement.arguments, "; ", [&](const Argument& element) { return tuple(element.atoms); }) +
           "|]";
  }

  std::string array_create(const Statement& statement) {
    const Atom& size = statement.atoms(0)[0];
    return fmt::format(
        "Array.zeroCreate<{}> ({})", types_.name(statement.subject),
        size.type.is(Primitive::i32) ? atom(size) : fmt::format("System.Convert.ToInt32({})", atom(size)));
  }

  std::string length(const Statement& statement) const {
    static constexpr std::array<std::string_view, 8> targets = {"SByte", "Int16",  "",       "Int64",
                                                                "Byte",  "UInt16", "UInt32", "UInt64"};
    const std::string_view target = targets[statement.subject.variant()];
    const bool counts_bytes = dialect_.strings_are_utf8 && statement.is(Builtin::string_length);
    return (target.empty() ? "" : fmt::format("System.Convert.To{} ", target)) +
           (counts_bytes ? "(System.Text.Encoding.UTF8.GetByteCount(" + operand(statement, 0) + "))"
                         : operand(statement, 0) + ".Length");
  }

  std::string layout(const Statement& statement) {
    const std::string_view name = types_.name(statement.subject);
    if (statement.atoms(0).empty()) return fmt::format("{}()", name);
    std::size_t index = 0;
    return fmt::format("{{{}}} : {}",
                       joined(statement.atoms(0), "; ",
                              [&](const Atom& each) { return fmt::format("l{} = {}", index++, atom(each)); }),
                       name);
  }

  std::string union_tag(const Atom& variable) {
    const std::string_view name = types_.name(variable.type);
    if (dialect_.tag_lookup == TagLookup::reflection) {
      return fmt::format("(fst (Reflection.FSharpValue.GetUnionFields({}, typeof<{}>))).Tag", atom(variable), name);
    }
    std::size_t index = 0;
    if (dialect_.tag_lookup == TagLookup::match) {
      const std::string arms = joined(variable.type.members(), " ", [&](Type payload) {
        const std::size_t position = index++;
        return fmt::format("| {}{} -> {}", union_case(variable.type, position, {}),
                           context_.variables_of(payload).empty() ? "" : " _", variable.type.tag(position, dialect_));
      });
      return fmt::format("(match {} with {})", atom(variable), arms);
    }
    const std::string entries = joined(variable.type.members(), "; ",
                                       [&](Type /*payload*/) { return fmt::format("{0}_{1}, {1}", name, index++); });
    return fmt::format("[ {} ] |> Map |> Map.find {}", entries, atom(variable));
  }

  Atoms fields_of(const Statement& statement) {
    types_.name(statement.atoms(0)[0].type);
    return context_.fields_of(statement);
  }

  void write_read(Lines lines, const Statement& statement) {
    const std::string fields = joined(fields_of(statement), ", ", [&](const Atom& field) {
      return fmt::format("{}.l{}", operand(statement, 0), field.bits);
    });
    if (!fields.empty()) write_expression(lines, statement, fields);
  }

  void write_assignment(Lines lines, const Statement& statement) {
    std::size_t index = 0;
    for (const Atom& field : fields_of(statement))
      lines.format("{}.l{} <- {}", operand(statement, 0), field.bits, atom(statement.atoms(1)[index++]));
  }

  void write_branch(Lines lines, const Statement& statement) {
    write_arm(lines, "if " + operand(statement, 0) + " then", statement.arms[0]);
    const bool does_nothing = statement.type.is(Sort::unit) && statement.arms[1].block[0].operation == Operation::give;
    if (!does_nothing) write_arm(lines, "else", statement.arms[1]);
  }

  void write_switch(Lines lines, const Statement& statement) {
    lines.add("match ", operand(statement, 0), " with");
    for (const Arm& arm : statement.arms)
      write_arm(lines, arm.case_index == Arm::fallback ? "| _ ->" : fmt::format("| {} ->", arm.case_index), arm);
  }

  void write_match(Lines lines, const Statement& statement) {
    lines.add("match ",
              joined(statement.arguments, ", ", [&](const Argument& subject) { return tuple(subject.atoms); }),
              " with");
    for (const Arm& arm : statement.arms) {
      if (arm.case_index == Arm::fallback) return write_arm(lines, "| _ ->", arm);
      const std::string pattern = joined(arm.bindings, ", ", [&](const Argument& payload) {
        return union_case(statement.subject, arm.case_index, payload.atoms);
      });
      write_arm(lines, fmt::format("| {} -> (* {} *)", pattern, statement.subject.shape().name(arm.case_index).text()),
                arm);
    }
    if (dialect_.repeats_single_arm && statement.arms.size() == 1) write_arm(lines, "| _ ->", statement.arms[0]);
  }

  void define(std::string_view name, std::size_t number, const Specialization& function, std::string_view argument,
              Type result) {
    std::string text = fmt::format("{}{} ({}){} : ", name, number, typed_list(function.parameters), argument);
    text.append(types_.name(result)).append(" =\n");
    context_.in_callee([&] { write_body(Lines(text).indented(), function.block); });
    functions_.push_back(std::move(text));
  }

  /// What goes before a function's number.
  std::string stem(const Specialization& function, const char* separator, const char* unnamed) const {
    const std::string name = dialect_.uses_source_names ? fsharp_identifier(function.output_name) : "";
    return name.empty() ? unnamed : name + separator;
  }

  std::string call_method(const Statement& statement) {
    const std::size_t number = context_.number_callee(methods_, statement, [&](std::size_t fresh) {
      const Specialization& method = context_.callee(statement);
      define(stem(method, "_", "method"), fresh, method, "", method.type);
    });
    return fmt::format("{}{}({})", stem(context_.callee(statement), "_", "method"), number, list(statement.atoms(0)));
  }

  std::string make_closure(const Statement& statement) {
    const std::size_t number = context_.number_callee(closures_, statement, [&](std::size_t fresh) {
      const Specialization& closure = context_.callee(statement);
      types_.require_function(closure.type);
      const std::string argument =
          fmt::format(" {}({})", closure.argument.size() > 1 ? "struct " : "", typed_list(closure.argument));
      define(stem(closure, "_c", "closure"), fresh, closure, argument, closure.type.second());
    });
    return fmt::format("{}{}({})", stem(context_.callee(statement), "_c", "closure"), number, list(statement.atoms(0)));
  }

  Context context_;
  const Dialect& dialect_;
  FsharpTypes types_{context_};
  Numbering methods_, closures_;
  /// The variables of the current function that something assigns to.
  tsl::robin_set<Word> assigned_;
  bool indexes_bytes_ = false;
  bool slices_bytes_ = false;
  /// In the order that they were finished.
  std::vector<std::string> functions_;
};

}  // namespace

std::string generate_fsharp(const Input& input) { return FsharpWriter(input).write_program(input.main); }

}  // namespace hopacsota::core::codegen
