// The C backend's statements, and the expressions that are common.

#include "core/codegen/c/drafter.h"

#include <optional>

#include "core/base/small_vector.h"
#include "core/codegen/c/expressions.h"
#include "core/codegen/c/ownership.h"

namespace hopacsota::core::codegen {
namespace {

/// Where a block's result goes: to variables that are declared already, or else to the caller.
using Destination = std::optional<Atoms>;

/// A statement and its surroundings.
struct Spot {
  Indent indent;
  const Statement& statement;
  Destination destination;
  /// What the statement's own blocks start with a reference to.
  Atoms owned;
};

/// Its name is known, and nothing has to be defined for it.
bool is_built_in(Type type) { return type.is(Sort::primitive) && type.primitive() != Primitive::string; }

/// What stands for a variable that a macro declares.
constexpr std::string_view variable_mark = "\\v";

bool is_simple_literal(Literal literal) {
  if (literal.type == Primitive::string) return literal.as_string().text().find('\\') == std::string_view::npos;
  return !(is_signed_integer(literal.type) || is_float(literal.type)) || literal.as_signed() >= 0;
}

/// Whether it can be drafted piece by piece: only its own text has a `\v`, and no sign may need parentheses. The names
/// of types are taken on trust, or not at all.
bool is_simple_macro(const Statement& macro, bool trusts_types) {
  return std::ranges::all_of(macro.arguments, [&](const Argument& piece) {
    switch (piece.kind) {
      case lowered::PieceKind::text: return !piece.text().text().ends_with('\\');
      case lowered::PieceKind::type: return trusts_types || is_built_in(piece.type());
      case lowered::PieceKind::type_literal:
        if (piece.type().is(Sort::symbol)) return is_simple_in_macro(piece.type().symbol().text());
        return is_plain_literal(piece.type().literal()) && is_simple_literal(piece.type().literal());
      default:
        return std::ranges::all_of(
            piece.atoms, [](const Atom& atom) { return atom.is_variable || is_simple_literal(atom.literal()); });
    }
  });
}

bool has_mark(std::string_view text) { return text.find(variable_mark) != std::string_view::npos; }

/// The expressions, which need no more than their statement.
class CTerms {
 public:
  explicit CTerms(const Desk& desk) : desk_(desk), out_(desk.sheet) {}

  void variable_type(Type type) {
    is_built_in(type) ? out_.add(c_primitive(type.primitive())) : out_.hole(CHole::variable_type, type.word());
  }
  void any_type(Type type) {
    is_built_in(type) ? out_.add(c_primitive(type.primitive())) : out_.hole(CHole::any_type, type.word());
  }
  void declaration(const Atom& variable) {
    variable_type(variable.type);
    out_.add(' ', VariableName{variable.bits});
  }

  void tuple_number(Atoms atoms) {
    SmallVector<Word> types;
    for (const Atom& each : atoms) types.push_back(each.type.word());
    out_.hole(CHole::tuple_number, desk_.types.intern(types.view()));
  }

  void atom(const Atom& atom) {
    if (atom.is_variable) return out_.add(VariableName{atom.bits});
    is_plain_literal(atom.literal()) ? write_plain_literal(out_, atom.literal())
                                     : out_.hole(CHole::literal, sched::to_word(&atom));
  }
  void list(Atoms atoms) {
    out_.each(atoms, ", ", [&](const Atom& each) { atom(each); });
  }
  /// Nothing, one atom, or a tuple.
  void value(Atoms atoms) {
    if (atoms.size() <= 1) return list(atoms);
    out_.add("TupleCreate");
    out_.second_first([&] { tuple_number(atoms); }, [&] { arguments(atoms); });
  }

  void call(const Statement& statement) {
    out_.hole(CHole::callee);
    arguments(statement.atoms(0));
  }

  void field(const Statement& statement, std::size_t index) {
    out_.add(VariableName{statement.atoms(0)[0].bits}, "->v");
    out_.hole(CHole::field, index);
  }

  void expression(const Statement& statement) {
    switch (statement.operation) {
      case Operation::give: return value(statement.atoms(0));
      case Operation::call_method:
      case Operation::make_closure: return call(statement);
      case Operation::apply: return apply(statement);
      case Operation::box: return box(statement);
      case Operation::write_field: return layout_assignment(statement);
      case Operation::builtin: return builtin(statement);
      default: return out_.hole(CHole::expression);
    }
  }

  /// A piece of a simple macro that is not its text.
  void piece(const Argument& piece) {
    if (piece.kind == lowered::PieceKind::term) return value(piece.atoms);
    if (piece.kind == lowered::PieceKind::spliced_term) return list(piece.atoms);
    const Type type = piece.type();
    if (piece.kind == lowered::PieceKind::type_literal)
      return type.is(Sort::symbol) ? out_.add(type.symbol().text()) : write_plain_literal(out_, type.literal());
    is_built_in(type) ? any_type(type) : out_.hole(CHole::type_in_macro, type.word());
  }

 private:
  void arguments(Atoms atoms) {
    out_.add('(');
    list(atoms);
    out_.add(')');
  }

  void apply(const Statement& statement) {
    const VariableName closure{statement.atoms(0)[0].bits};
    out_.add(closure, "->fptr(", closure);
    if (!statement.atoms(1).empty()) out_.add(", ");
    list(statement.atoms(1));
    out_.add(')');
  }

  void box(const Statement& statement) {
    out_.add(union_family(statement.subject));
    out_.second_first([&] { out_.hole(CHole::type_number, statement.subject.word()); },
                      [&] {
                        out_.add('_', statement.detail);
                        arguments(statement.atoms(0));
                      });
  }

  void layout_assignment(const Statement& statement) {
    const Atoms values = statement.atoms(1);
    out_.add("AssignMut");
    out_.second_first([&] { out_.hole(CHole::layout_assignment); },
                      [&] {
                        out_.add('(');
                        out_.each(values, ", ", [&](const Atom& each) {
                          out_.add("&(");
                          field(statement, &each - values.data());
                          out_.add("), ");
                          atom(each);
                        });
                        out_.add(')');
                      });
  }

  void array_assignment(const Statement& statement) {
    if (statement.atoms(2).empty()) return out_.add("/* void array set */");
    out_.add("AssignArray");
    out_.second_first([&] { out_.hole(CHole::array_assignment); },
                      [&] {
                        out_.add("(&(", VariableName{statement.atoms(0)[0].bits}, "->ptr[");
                        value(statement.atoms(1));
                        out_.add("]), ");
                        value(statement.atoms(2));
                        out_.add(')');
                      });
  }

  void builtin(const Statement& statement) {
    switch (statement.builtin) {
      case Builtin::array_index_set: return array_assignment(statement);
      case Builtin::array_index:
        if (!is_built_in(statement.type)) out_.hole(CHole::mentioned_type, statement.type.word());
        if (statement.results.empty()) return out_.add("/* void array index */");
        break;
      case Builtin::multiply:
        // C would multiply these as signed integers, which must not overflow.
        if (statement.type.is(Primitive::u16) && statement.atoms(0)[0].is_variable && statement.atoms(1)[0].is_variable)
          out_.add("(uint32_t)");
        break;
      case Builtin::convert:
        out_.add('(');
        any_type(statement.subject);
        out_.add(')');
        return value(statement.atoms(0));
      case Builtin::layout_to_heap:
      case Builtin::layout_to_heap_mutable:
      case Builtin::layout_to_heap_refs:
      case Builtin::layout_to_stack_refs:
      case Builtin::layout_to_stack_mutable:
        out_.add(layout_family(statement.subject), "Create");
        out_.hole(CHole::type_number, statement.subject.word());
        return arguments(statement.atoms(0));
      default: break;
    }
    const std::string_view pattern = plain_c_pattern(statement);
    if (pattern.empty()) return out_.hole(CHole::expression);
    out_.pattern(pattern, [&](std::size_t index) { value(statement.atoms(index)); });
  }

  const Desk& desk_;
  Sheet& out_;
};

/// The statements of one function.
class CDrafter {
 public:
  CDrafter(const Desk& desk, Block body, residual::Callee self, bool trusts_types)
      : desk_(desk),
        out_(desk.sheet),
        terms_(desk),
        uses_(desk.stack, body),
        self_(self),
        trusts_types_(trusts_types) {}

  void write_function(const Specialization& function, Atoms owned_captures) {
    if (self_.role() == residual::Role::method || self_.role() == residual::Role::condition)
      return write_method(function);
    for (const Atom& variable : function.parameters) {
      if (is_counted(variable.type) && uses_.is_used(variable)) out_.hole(CHole::capture, sched::to_word(&variable));
    }
    std::vector<Atom> owned(owned_captures.begin(), owned_captures.end());
    owned.insert(owned.end(), function.argument.begin(), function.argument.end());
    write_statements(function.block, owned);
  }

  /// A macro with a `\v` for each variable of its result declares them itself. `write` is given what writes its text.
  template <class Write>
  void write_macro(Indent indent, const Statement& statement, bool has_marks, Write&& write) {
    std::size_t marks = 0;
    const auto write_text = [&](std::string_view text) {
      for (std::size_t at = 0; has_marks && (at = text.find(variable_mark)) != std::string_view::npos; ++marks) {
        out_.add(text.substr(0, at));
        if (marks < statement.results.size()) out_.add(VariableName{statement.results[marks].bits});
        text.remove_prefix(at + variable_mark.size());
      }
      out_.add(text);
    };
    if (!has_marks) {
      write_declarations(indent, statement.results);
      return write_result(indent, statement.results, [&] { write(write_text); });
    }
    for (const Atom& variable : statement.results) {
      if (!is_built_in(variable.type)) out_.hole(CHole::mentioned_variable_type, variable.type.word());
    }
    out_.add(indent);
    write(write_text);
    out_.add(";\n");
    if (marks != statement.results.size()) out_.hole(CHole::malformed_macro, marks);
  }

 private:
  void write_method(const Specialization& method) {
    parameters_ = method.parameters;
    terms_.any_type(method.type);
    out_.add(' ');
    out_.hole(CHole::own_name);
    out_.add('(');
    out_.each(parameters_, ", ", [&](const Atom& variable) { terms_.declaration(variable); });
    out_.add("){\n");
    if (desk_.dialect.loops_in_place && starts_over(method.block)) out_.add("start:;\n");
    // The condition of a loop only borrows its arguments.
    write_statements(method.block, self_.role() == residual::Role::condition ? Atoms() : parameters_);
    out_.add("}\n");
  }

  void write_statements(Block body, Atoms owned) { write_block(Indent().deeper(), body, std::nullopt, owned, {}); }

  void write_macro(Indent indent, const Statement& statement) {
    if (!is_simple_macro(statement, trusts_types_)) return out_.hole(CHole::macro, indent.columns);
    const auto is_text = [](const Argument& piece) { return piece.kind == lowered::PieceKind::text; };
    const bool has_marks = std::ranges::any_of(
        statement.arguments, [&](const Argument& piece) { return is_text(piece) && has_mark(piece.text().text()); });
    write_macro(indent, statement, has_marks, [&](const auto& write_text) {
      for (const Argument& piece : statement.arguments)
        is_text(piece) ? write_text(piece.text().text()) : terms_.piece(piece);
    });
  }

  void write_block(Indent indent, Block block, Destination destination, Atoms owned, Atoms borrowed) {
    Ownership ownership(uses_, owned, borrowed);
    desk_.stack.deeper([&] {
      for (const Statement& statement : block) {
        out_.statement = &statement;
        if (const std::span<const CountChange> changes = ownership.advance(statement); !changes.empty()) {
          write_changes(indent, changes, 1);
          write_changes(indent, changes, -1);
        }
        if (statement.is_tail) {
          write_statement({indent, statement, destination, ownership.passed_on()});
        } else if (statement.operation == Operation::macro) {
          write_macro(indent, statement);
        } else {
          write_declarations(indent, statement.results);
          write_statement({indent, statement, statement.results, {}});
        }
      }
    });
  }

  /// A line with something for each variable, unless there is none.
  template <class Write>
  void write_line(Indent indent, Atoms variables, Write&& write) {
    if (variables.empty()) return;
    out_.add(indent);
    out_.each(variables, ' ', [&](const Atom& variable) {
      write(variable);
      out_.add(';');
    });
    out_.add('\n');
  }

  void write_declarations(Indent indent, Atoms variables) {
    write_line(indent, variables, [&](const Atom& variable) { terms_.declaration(variable); });
  }

  /// Sets each variable to what is written for its position.
  template <class WriteAt>
  void write_copies(Indent indent, Atoms variables, WriteAt&& write_at) {
    write_line(indent, variables, [&](const Atom& variable) {
      out_.add(VariableName{variable.bits}, " = ");
      write_at(static_cast<std::size_t>(&variable - variables.data()));
    });
  }

  void write_changes(Indent indent, std::span<const CountChange> changes, int sign) {
    bool has_line = false;
    for (const auto& [variable, change] : changes) {
      if (change * sign <= 0) continue;
      std::exchange(has_line, true) ? out_.add(' ') : out_.add(indent);
      write_count_change(out_, variable.type, variable_name(variable.bits), change,
                         [&](Type type) { out_.hole(CHole::type_number, type.word()); });
    }
    if (has_line) out_.add('\n');
  }

  template <class Write>
  void write_result(Indent indent, Destination destination, Write&& expression) {
    const bool is_tuple = destination && destination->size() > 1;
    out_.add(indent);
    out_.second_first([&] { write_target(destination); }, expression);
    out_.add(";\n");
    if (!is_tuple) return;
    write_copies(indent, *destination, [&](std::size_t index) {
      out_.add("tmp");
      out_.hole(CHole::temporary);
      out_.add('.', VariableName{index});
    });
  }

  void write_target(Destination destination) {
    if (!destination) return out_.add("return ");
    if (destination->size() == 1) out_.add(VariableName{destination->front().bits}, " = ");
    if (destination->size() <= 1) return;
    out_.add("Tuple");
    terms_.tuple_number(*destination);
    out_.add(" tmp");
    out_.hole(CHole::new_temporary);
    out_.add(" = ");
  }

  void write_statement(const Spot& spot) {
    const Statement& statement = spot.statement;
    switch (statement.operation) {
      case Operation::give:
        if (!spot.destination) break;
        return write_copies(spot.indent, *spot.destination,
                            [&](std::size_t index) { terms_.atom(statement.atoms(0)[index]); });
      case Operation::branch: return write_branch(spot);
      case Operation::match: return write_switch(spot);
      case Operation::read_field: return write_read(spot);
      case Operation::call_method:
        if (spot.destination || !is_loop(statement)) break;
        return write_restart(spot);
      case Operation::apply:
        if (const Atom& closure = statement.atoms(0)[0]; std::ranges::count(spot.owned, closure.bits, &Atom::bits) != 0)
          out_.hole(CHole::surrendered_closure, closure.type.word());
        break;
      case Operation::builtin:
        if (write_builtin(spot)) return;
        break;
      default: break;
    }
    write_result(spot.indent, spot.destination, [&] { terms_.expression(statement); });
  }

  /// Unless it is an expression.
  bool write_builtin(const Spot& spot) {
    switch (spot.statement.builtin) {
      case Builtin::layout_index: write_read(spot); return true;
      case Builtin::while_loop: write_loop(spot); return true;
      case Builtin::union_untag: write_switch(spot); return true;
      case Builtin::global: out_.hole(CHole::global); return true;
      case Builtin::fail_with: write_failure(spot); return true;
      case Builtin::assign: write_assignment(spot); return true;
      default: return false;
    }
  }

  bool is_loop(const Statement& call) const {
    return desk_.dialect.loops_in_place && residual::Callee::of(call).word == self_.word;
  }

  bool starts_over(Block block) const {
    const Statement& last = block.back();
    if (last.operation == Operation::call_method) return is_loop(last);
    return desk_.stack.deeper(
        [&] { return std::ranges::any_of(last.arms, [&](const Arm& arm) { return starts_over(arm.block); }); });
  }

  /// An argument may be another parameter, so all are read before any is set.
  void write_restart(const Spot& spot) {
    const Atoms arguments = spot.statement.atoms(0);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      out_.add(spot.indent);
      terms_.variable_type(parameters_[index].type);
      out_.add(" tmp");
      out_.hole(CHole::new_temporary);
      out_.add(" = ");
      terms_.atom(arguments[index]);
      out_.add(";\n");
    }
    write_copies(spot.indent, parameters_, [&](std::size_t index) {
      out_.add("tmp");
      out_.hole(CHole::temporary, arguments.size() - 1 - index);
    });
    out_.add(spot.indent, "goto start;\n");
  }

  void write_read(const Spot& spot) {
    if (spot.statement.results.empty()) out_.hole(CHole::no_field);
    write_copies(spot.indent, spot.statement.results, [&](std::size_t index) { terms_.field(spot.statement, index); });
  }

  /// The new value is held before the old one is let go, since they may be one.
  void write_assignment(const Spot& spot) {
    const Atom& target = spot.statement.atoms(0)[0];
    const Atom& value = spot.statement.atoms(1)[0];
    if (is_counted(target.type)) {
      if (value.is_variable) write_changes(spot.indent, std::array{CountChange{{target.type, value.bits, true}, 1}}, 1);
      write_changes(spot.indent, std::array{CountChange{target, -1}}, -1);
    }
    write_copies(spot.indent, {&target, 1}, [&](std::size_t /*index*/) { terms_.atom(value); });
  }

  void write_failure(const Spot& spot) {
    out_.add(spot.indent, R"(fprintf(stderr, "%s\n", )");
    out_.hole(CHole::characters, sched::to_word(spot.statement.atoms(0).data()));
    out_.add(");\n", spot.indent, "exit(EXIT_FAILURE);\n");
  }

  void write_arm(const Spot& spot, Indent indent, const Arm& arm, Atoms borrowed = {}) {
    write_block(indent.deeper(), arm.block, spot.destination, spot.owned, borrowed);
    out_.statement = &spot.statement;
  }

  void write_branch(const Spot& spot) {
    out_.add(spot.indent, "if (");
    terms_.value(spot.statement.atoms(0));
    out_.add("){\n");
    write_arm(spot, spot.indent, spot.statement.arms[0]);
    out_.add(spot.indent, "} else {\n");
    write_arm(spot, spot.indent, spot.statement.arms[1]);
    out_.add(spot.indent, "}\n");
  }

  void write_loop(const Spot& spot) {
    out_.add(spot.indent, "while (");
    terms_.call(spot.statement);
    out_.add("){\n");
    write_arm(spot, spot.indent, spot.statement.arms[0]);
    out_.add(spot.indent, "}\n");
  }

  void write_member(const Argument& subject, std::string_view name) {
    const Atom& cases = subject.atoms[0];
    out_.add(VariableName{cases.bits}, std::string_view(cases.type.union_layout() == UnionLayout::heap ? "->" : "."),
             name);
  }

  void write_selector(const Statement& statement) {
    const std::span<const Argument> subjects = statement.arguments;
    if (statement.operation != Operation::match) return terms_.value(subjects[0].atoms);
    out_.pattern(subjects.size() == 1 ? "{}" : "{} == {} ? {} : -1",
                 [&](std::size_t index) { write_member(subjects[index % 2], "tag"); });
  }

  void write_switch(const Spot& spot) {
    const Indent inside = spot.indent.deeper();
    out_.add(spot.indent, "switch (");
    write_selector(spot.statement);
    out_.add(") {\n");
    for (const Arm& arm : spot.statement.arms) {
      if (arm.case_index == Arm::fallback) {
        out_.add(inside, "default: {\n");
        write_arm(spot, inside, arm);
      } else {
        out_.add(inside, "case ", std::uint64_t{arm.case_index}, ": {");
        if (const Type cases = spot.statement.subject) out_.add(" // ", cases.shape().name(arm.case_index).text());
        out_.add('\n');
        write_arm(spot, inside, arm, write_payloads(spot, inside.deeper(), arm));
        out_.add(inside.deeper(), "break;\n");
      }
      out_.add(inside, "}\n");
    }
    out_.add(spot.indent, "}\n");
  }

  /// Declares those variables of the payloads that the arm uses, and returns them.
  std::vector<Atom> write_payloads(const Spot& spot, Indent indent, const Arm& arm) {
    std::vector<Atom> used;
    for (std::size_t side = 0; side < arm.bindings.size(); ++side) {
      const std::size_t before = used.size();
      const Atoms fields = arm.bindings[side].atoms;
      for (std::size_t index = 0; index < fields.size(); ++index) {
        if (!uses_.is_used(fields[index])) continue;
        used.size() == before ? out_.add(indent) : out_.add(' ');
        used.push_back(fields[index]);
        terms_.declaration(fields[index]);
        out_.add(" = ");
        write_member(spot.statement.arguments[side], "case");
        out_.add(std::uint64_t{arm.case_index}, '.', VariableName{index}, ';');
      }
      if (used.size() != before) out_.add('\n');
    }
    return used;
  }

  const Desk& desk_;
  Sheet& out_;
  CTerms terms_;
  Uses uses_;
  residual::Callee self_;
  bool trusts_types_;
  Atoms parameters_;
};

}  // namespace

void draft_c(const Desk& desk, residual::Callee callee, const Specialization& function) {
  CDrafter(desk, function.block, callee, true).write_function(function, {});
}

void redraft_c(const Desk& desk, residual::Callee callee, const Specialization& function, Atoms owned_captures) {
  CDrafter(desk, function.block, callee, false).write_function(function, owned_captures);
}

void draft_c_macro(const Desk& desk, Indent indent, const Statement& macro, std::string_view text) {
  CDrafter(desk, {}, {}, false).write_macro(indent, macro, has_mark(text), [&](const auto& write_text) {
    write_text(text);
  });
}

}  // namespace hopacsota::core::codegen
