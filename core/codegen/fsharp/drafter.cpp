// The F# backend's functions and statements. Names are numbered as their holes are filled, so that order is part of the
// output format: an expression comes before the types of its result, and a block after them.

#include "core/codegen/fsharp/drafter.h"

#include "core/codegen/fsharp/mutables.h"
#include "core/codegen/fsharp/types.h"
#include "core/codegen/fsharp/unused.h"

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
    case Builtin::stdout_flush: return "stdout.Flush()";
    case Builtin::monotonic_delay: return "System.Threading.Thread.Sleep({})";
    default: return {};
  }
}

void write_fsharp_list(Buffer& text, Atoms atoms) {
  for (const Atom& atom : atoms) {
    if (&atom != atoms.data()) text.add(", ");
    write_fsharp_atom(text, atom);
  }
}

void write_fsharp_tuple(Buffer& text, Atoms atoms) {
  if (atoms.size() == 1) return write_fsharp_atom(text, atoms[0]);
  if (atoms.empty()) return text.add("()");
  text.add("struct (");
  write_fsharp_list(text, atoms);
  text.add(')');
}

/// The expressions, which need no more than their statement.
class FsharpTerms {
 public:
  explicit FsharpTerms(const Desk& desk) : dialect_(desk.dialect), out_(desk.sheet) {}

  void type(Type type) {
    type.is(Sort::primitive) ? out_.add(fsharp_primitives[type.variant()]) : out_.hole(FsharpHole::type, type.word());
  }
  void operand(const Statement& statement, std::size_t index) { write_fsharp_tuple(out_, statement.atoms(index)); }

  void typed_list(Atoms variables) {
    out_.each(variables, ", ", [&](const Atom& variable) {
      out_.add(VariableName{variable.bits}, " : ");
      type(variable.type);
    });
  }

  void union_case(Type cases, std::size_t index, Atoms payload) {
    type(cases);
    out_.add('_', case_suffix(dialect_, cases, index));
    if (!payload.empty()) arguments(payload);
  }

  void call(const Statement& statement) {
    out_.hole(FsharpHole::callee);
    arguments(statement.atoms(0));
  }

  void field(const Statement& statement, std::size_t index) {
    operand(statement, 0);
    out_.add(".l");
    out_.hole(FsharpHole::field, index);
  }

  void expression(const Statement& statement) {
    switch (statement.operation) {
      case Operation::builtin: return builtin(statement);
      case Operation::macro: return macro(statement);
      case Operation::call_method:
      case Operation::make_closure: return call(statement);
      case Operation::apply: return filled("{} {}", statement);
      case Operation::box: return union_case(statement.subject, statement.detail, statement.atoms(0));
      case Operation::array_literal: return array_literal(statement);
      case Operation::read_field: return read(statement);
      default: return out_.hole(FsharpHole::refusal);
    }
  }

 private:
  void arguments(Atoms atoms) {
    out_.add('(');
    write_fsharp_list(out_, atoms);
    out_.add(')');
  }

  void filled(std::string_view pattern, const Statement& statement) {
    out_.pattern(pattern, [&](std::size_t index) { operand(statement, index); });
  }

  /// The first `{}` is the statement's subject.
  void typed(std::string_view pattern, const Statement& statement) {
    out_.pattern(pattern,
                 [&](std::size_t index) { index == 0 ? type(statement.subject) : operand(statement, index - 1); });
  }

  void builtin(const Statement& statement) {
    switch (statement.builtin) {
      case Builtin::size_of: return typed("sizeof<{}>", statement);
      case Builtin::convert: return typed("{} {}", statement);
      case Builtin::fail_with: return typed("failwith<{}> {}", statement);
      case Builtin::array_create:
        return typed(statement.atoms(0)[0].type.is(Primitive::i32)
                         ? "Array.zeroCreate<{}> ({})"
                         : "Array.zeroCreate<{}> (System.Convert.ToInt32({}))",
                     statement);
      case Builtin::array_length:
      case Builtin::string_length: return length(statement);
      case Builtin::layout_to_heap:
      case Builtin::layout_to_heap_mutable:
      case Builtin::layout_to_heap_refs:
      case Builtin::layout_to_stack_refs:
      case Builtin::layout_to_stack_mutable: return layout(statement);
      case Builtin::layout_index: return read(statement);
      case Builtin::string_index:
        if (!dialect_.strings_are_utf8) break;
        out_.hole(FsharpHole::byte_index);
        return filled("(spiralStringIndex {} (int {}))", statement);
      case Builtin::string_slice:
        if (!dialect_.strings_are_utf8) break;
        out_.hole(FsharpHole::byte_slice);
        return filled("(spiralStringSlice {} (int {}) (int {}))", statement);
      case Builtin::array_fetch_add:
        return out_.pattern("(System.Threading.Interlocked.Add(&{}.[int {}], {}) - {})",
                            [&](std::size_t index) { operand(statement, std::min<std::size_t>(index, 2)); });
      case Builtin::prim_to_string:
        return filled(
            statement.atoms(0)[0].type.is(Primitive::boolean) ? R"((if {} then "true" else "false"))" : "(string ({}))",
            statement);
      case Builtin::union_tag: return out_.hole(FsharpHole::union_tag);
      case Builtin::nan_is:
        out_.add(dialect_.nan_test_prefix);
        return filled(statement.atoms(0)[0].type.is(Primitive::f32) ? "Single.IsNaN({})" : "Double.IsNaN({})",
                      statement);
      case Builtin::printf: return print(statement);
      default: break;
    }
    const std::string_view pattern = fsharp_pattern(statement.builtin);
    pattern.empty() ? out_.hole(FsharpHole::refusal) : filled(pattern, statement);
  }

  void print(const Statement& statement) {
    if (dialect_.has_portable_builtins) return out_.hole(FsharpHole::print);
    filled("printf {}", statement);
    for (const Atom& each : statement.atoms(1)) {
      out_.add(' ');
      arguments({&each, 1});
    }
  }

  void macro(const Statement& statement) {
    using lowered::PieceKind;
    for (const Argument& piece : statement.arguments) {
      const std::size_t start = out_.size();
      if (piece.kind == PieceKind::text) {
        out_.add(piece.text().text());
        continue;
      }
      if (piece.kind == PieceKind::type && piece.type().is(Sort::primitive)) {
        type(piece.type());
        continue;
      }
      if (piece.kind == PieceKind::term || piece.kind == PieceKind::spliced_term) {
        write_fsharp_term(out_, piece);
        // Whether a sign needs parentheses depends on all the text before it.
        if (out_.size() == start || out_.text()[start] != '-') continue;
        out_.shrink_to(start);
      }
      out_.hole(FsharpHole::macro_piece, &piece - statement.arguments.data());
    }
  }

  void array_literal(const Statement& statement) {
    out_.add("[|");
    out_.each(statement.arguments, "; ", [&](const Argument& element) { write_fsharp_tuple(out_, element.atoms); });
    out_.add("|]");
  }

  void length(const Statement& statement) {
    static constexpr std::array<std::string_view, 8> targets = {"SByte", "Int16",  "",       "Int64",
                                                                "Byte",  "UInt16", "UInt32", "UInt64"};
    if (const std::string_view target = targets[statement.subject.variant()]; !target.empty())
      out_.add("System.Convert.To", target, ' ');
    const bool counts_bytes = dialect_.strings_are_utf8 && statement.is(Builtin::string_length);
    filled(counts_bytes ? "(System.Text.Encoding.UTF8.GetByteCount({}))" : "{}.Length", statement);
  }

  void layout(const Statement& statement) {
    const Atoms fields = statement.atoms(0);
    if (fields.empty()) return typed("{}()", statement);
    out_.add('{');
    out_.each(fields, "; ", [&](const Atom& each) {
      out_.add('l', static_cast<std::uint64_t>(&each - fields.data()), " = ");
      write_fsharp_atom(out_, each);
    });
    typed("} : {}", statement);
  }

  void read(const Statement& statement) {
    out_.each(statement.results, ", ", [&](const Atom& each) { field(statement, &each - statement.results.data()); });
  }

  const Dialect& dialect_;
  Sheet& out_;
};

/// The statements of one function.
class FsharpDrafter {
 public:
  explicit FsharpDrafter(const Desk& desk) : desk_(desk), out_(desk.sheet), terms_(desk) {}

  void write_main(Block block) {
    write_body({},
               desk_.dialect.drops_unused_code ? without_unused_bindings(desk_.stack, desk_.lasting, block) : block);
  }

  void write_function(const Specialization& function, bool is_closure) {
    out_.second_first([&] { write_parameters(" (", function.parameters); },
                      [&] {
                        if (is_closure)
                          write_parameters(function.argument.size() > 1 ? " struct (" : " (", function.argument);
                      });
    out_.add(" : ");
    terms_.type(is_closure ? function.type.second() : function.type);
    out_.add(" =\n");
    write_body(Indent().deeper(), function.block);
  }

 private:
  void write_parameters(std::string_view opening, Atoms variables) {
    out_.add(opening);
    terms_.typed_list(variables);
    out_.add(')');
  }

  static bool binds(const Statement& statement) { return !statement.is_tail && !statement.results.empty(); }

  /// `let v0 : int32 =`, and the character after it.
  void write_binding(const Statement& statement, char after) {
    if (statement.results.size() > 1) {
      write_parameters("let struct (", statement.results);
    } else {
      !assigned_.empty() && assigned_.contains(statement.results[0].bits) ? out_.add("let mutable ") : out_.add("let ");
      terms_.typed_list(statement.results);
    }
    out_.add(" =", after);
  }

  void write_expression(Indent indent, const Statement& statement) {
    out_.add(indent);
    out_.second_first(
        [&] {
          if (binds(statement)) write_binding(statement, ' ');
        },
        [&] { terms_.expression(statement); });
    out_.add('\n');
  }

  /// Where to write a statement that takes several lines.
  Indent start_compound(Indent indent, const Statement& statement) {
    if (!binds(statement)) return indent;
    out_.add(indent);
    write_binding(statement, '\n');
    return indent.deeper();
  }

  void write_body(Indent indent, Block block) {
    if (desk_.dialect.declares_mutables) gather_assigned(desk_.stack, block, assigned_);
    write_block(indent, block);
  }

  void write_block(Indent indent, Block block) {
    const Statement* outer = out_.statement;
    desk_.stack.deeper([&] {
      for (const Statement& statement : block) {
        out_.statement = &statement;
        write_statement(indent, statement);
      }
    });
    out_.statement = outer;
  }

  /// Ends the line, and writes the arm below it.
  void write_arm(Indent indent, std::string_view end_of_line, const Arm& arm) {
    out_.add(end_of_line, '\n');
    write_block(indent.deeper(), arm.block);
  }

  void write_whole_arm(Indent indent, std::string_view line, const Arm& arm) {
    out_.add(indent);
    write_arm(indent, line, arm);
  }

  void write_statement(Indent indent, const Statement& statement) {
    switch (statement.operation) {
      case Operation::give:
        out_.add(indent);
        terms_.operand(statement, 0);
        return out_.add('\n');
      case Operation::builtin: return write_builtin(indent, statement);
      case Operation::branch: return write_branch(start_compound(indent, statement), statement);
      case Operation::match: return write_match(start_compound(indent, statement), statement);
      case Operation::read_field: return write_read(indent, statement);
      case Operation::write_field: return write_assignment(indent, statement);
      default: return write_expression(indent, statement);
    }
  }

  void write_builtin(Indent indent, const Statement& statement) {
    switch (statement.builtin) {
      case Builtin::while_loop:
        out_.add(indent, "while ");
        terms_.call(statement);
        return write_arm(indent, " do", statement.arms[0]);
      case Builtin::do_block: return write_whole_arm(indent, "do", statement.arms[0]);
      case Builtin::indent_block:
        return write_block(start_compound(indent, statement).deeper(), statement.arms[0].block);
      case Builtin::union_untag: return write_switch(start_compound(indent, statement), statement);
      case Builtin::layout_index: return write_read(indent, statement);
      case Builtin::global:
        // Evaluation has emitted it already.
        if (desk_.dialect.globals != GlobalsTiming::evaluation) out_.hole(FsharpHole::refusal);
        return;
      default: return write_expression(indent, statement);
    }
  }

  void write_read(Indent indent, const Statement& statement) {
    statement.results.empty() ? out_.hole(FsharpHole::no_field) : write_expression(indent, statement);
  }

  void write_assignment(Indent indent, const Statement& statement) {
    const Atoms values = statement.atoms(1);
    if (values.empty()) out_.hole(FsharpHole::no_field);
    for (std::size_t index = 0; index < values.size(); ++index) {
      out_.add(indent);
      terms_.field(statement, index);
      out_.add(" <- ");
      write_fsharp_atom(out_, values[index]);
      out_.add('\n');
    }
  }

  void write_branch(Indent indent, const Statement& statement) {
    out_.add(indent, "if ");
    terms_.operand(statement, 0);
    write_arm(indent, " then", statement.arms[0]);
    const bool does_nothing = statement.type.is(Sort::unit) && statement.arms[1].block[0].operation == Operation::give;
    if (!does_nothing) write_whole_arm(indent, "else", statement.arms[1]);
  }

  void write_subjects(Indent indent, std::span<const Argument> subjects) {
    out_.add(indent, "match ");
    out_.each(subjects, ", ", [&](const Argument& subject) { write_fsharp_tuple(out_, subject.atoms); });
    out_.add(" with\n");
  }

  void write_switch(Indent indent, const Statement& statement) {
    write_subjects(indent, statement.arguments.first(1));
    for (const Arm& arm : statement.arms) {
      out_.add(indent, "| ");
      arm.case_index == Arm::fallback ? out_.add('_') : out_.add(std::uint64_t{arm.case_index});
      write_arm(indent, " ->", arm);
    }
  }

  void write_match(Indent indent, const Statement& statement) {
    write_subjects(indent, statement.arguments);
    for (const Arm& arm : statement.arms) {
      if (arm.case_index == Arm::fallback) return write_whole_arm(indent, "| _ ->", arm);
      out_.add(indent, "| ");
      out_.each(arm.bindings, ", ",
                [&](const Argument& payload) { terms_.union_case(statement.subject, arm.case_index, payload.atoms); });
      out_.add(" -> (* ", statement.subject.shape().name(arm.case_index).text());
      write_arm(indent, " *)", arm);
    }
    if (desk_.dialect.repeats_single_arm && statement.arms.size() == 1)
      write_whole_arm(indent, "| _ ->", statement.arms[0]);
  }

  const Desk& desk_;
  Sheet& out_;
  FsharpTerms terms_;
  /// The variables that something assigns to.
  tsl::robin_set<Word> assigned_;
};

}  // namespace

void write_fsharp_atom(Buffer& text, const Atom& atom) {
  atom.is_variable ? text.add(VariableName{atom.bits}) : write_fsharp_literal(text, atom.literal());
}

void write_fsharp_term(Buffer& text, const Argument& piece) {
  piece.kind == lowered::PieceKind::term ? write_fsharp_tuple(text, piece.atoms) : write_fsharp_list(text, piece.atoms);
}

void draft_fsharp(const Desk& desk, residual::Callee callee, const Specialization& function) {
  FsharpDrafter drafter(desk);
  if (callee.role() == residual::Role::main) return drafter.write_main(function.block);
  drafter.write_function(function, callee.role() == residual::Role::closure);
}

}  // namespace hopacsota::core::codegen
