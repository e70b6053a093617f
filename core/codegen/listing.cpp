// The residual as the evaluator left it, for `--emit residual`.

#include "core/codegen/context.h"
#include "core/codegen/generate.h"

namespace hopacsota::core::codegen {
namespace {

class Listing {
 public:
  explicit Listing(const Input& input) : context_(input) {}

  Output write_program(const Specialization& main) {
    write_body("main", main);
    for (std::size_t number = 0; number < bodies_.size(); ++number)
      write_body(fmt::format("body{}", number), *bodies_[number]);
    return context_.finish({{context_.keep(text_)}});
  }

 private:
  std::string shown(Type type) const { return context_.input().host.show(type); }

  static std::string atom(const Atom& atom) {
    if (atom.is_variable) return variable_name(atom.bits);
    if (atom.type.is(Primitive::character)) return quoted_character(atom.literal());
    return atom.type.is(Primitive::string) ? quoted_string(atom.literal().as_string().text())
                                           : shown_text(atom.literal());
  }

  std::string typed(Atoms variables) const {
    return joined(variables, ", ", [&](const Atom& variable) { return atom(variable) + " : " + shown(variable.type); });
  }

  std::string arguments(std::span<const Argument> all) const {
    return joined(all, "", [&](const Argument& argument) {
      if (argument.kind == lowered::PieceKind::text) return " " + quoted_string(argument.text().text());
      if (argument.kind == lowered::PieceKind::type || argument.kind == lowered::PieceKind::type_literal)
        return " `(" + shown(argument.type()) + ")";
      return " (" + joined(argument.atoms, ", ", atom) + ")";
    });
  }

  std::string callee(const Statement& statement) {
    return fmt::format(" body{}", numbers_.of(statement.detail, [&](std::size_t /*number*/) {
      bodies_.push_back(&context_.callee(statement));
    }));
  }

  std::string operation(const Statement& statement) {
    switch (statement.operation) {
      case Operation::give: return "give";
      case Operation::macro: return "macro";
      case Operation::call_method: return "call" + callee(statement);
      case Operation::make_closure: return "closure" + callee(statement);
      case Operation::call_other_backend: return "other_backend" + callee(statement);
      case Operation::apply: return "apply";
      case Operation::branch: return "if";
      case Operation::box: return fmt::format("box {}", statement.subject.shape().name(statement.detail).text());
      case Operation::match: return "match";
      case Operation::array_literal: return "array";
      case Operation::read_field: return fmt::format("read .{}", Name::from_word(statement.detail).text());
      case Operation::write_field: return "write";
      case Operation::builtin: break;
    }
    return std::string(info(statement.builtin).spelling) + (statement.is(Builtin::while_loop) ? callee(statement) : "");
  }

  std::string label(const Statement& statement, const Arm& arm) const {
    if (arm.case_index == Arm::fallback) return &arm == statement.arms.data() ? "then" : "else";
    if (statement.operation != Operation::match) return std::to_string(arm.case_index);
    return std::string(statement.subject.shape().name(arm.case_index).text()) + arguments(arm.bindings);
  }

  void write_block(Lines lines, Block block) {
    context_.for_each_statement(block, [&](const Statement& statement) {
      const bool binds = !statement.is_tail && !statement.results.empty();
      lines.add(binds ? typed(statement.results) + " = " : "", operation(statement), arguments(statement.arguments));
      for (const Arm& arm : statement.arms) {
        lines.add(label(statement, arm), ":");
        write_block(lines.indented(), arm.block);
      }
    });
  }

  void write_body(std::string_view name, const Specialization& body) {
    const Lines lines(text_);
    lines.format("{} ({}){} : {}", name, typed(body.parameters),
                 body.argument.empty() ? "" : " (" + typed(body.argument) + ")", shown(body.type));
    write_block(lines.indented(), body.block);
  }

  Context context_;
  Numbering numbers_;
  std::vector<const Specialization*> bodies_;
  std::string text_;
};

Output write_listing(const Input& input) { return Listing(input).write_program(input.main); }

}  // namespace

constinit const Generator listing_generator{{}, write_listing};

}  // namespace hopacsota::core::codegen
