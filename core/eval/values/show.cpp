#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

/// How tightly a form binds. It gets parentheses where its surroundings bind at least as tightly.
enum Tightness : int { anywhere = -1, binder = 0, arrow = 20, tuple = 25, application = 30 };

class Printer {
 public:
  Printer(const lowered::Code& code, std::size_t longest, sched::Stack& stack)
      : code_(code), longest_(longest), stack_(stack) {}

  template <class Shown>
  std::string text_of(Shown shown) && {
    write(shown, anywhere);
    return std::move(text_);
  }

 private:
  template <class Shown>
  void write(Shown shown, int around) {
    if (text_.size() < longest_) {
      stack_.deeper([&] { write_form(shown, around); });
    } else if (!std::exchange(is_cut_, true)) {
      text_ += "...";
    }
  }

  void put(std::string_view text) {
    if (!is_cut_) text_ += text;
  }

  template <class Write>
  void group(int around, int own, Write&& write_inside) {
    if (around >= own) put("(");
    write_inside();
    if (around >= own) put(")");
  }

  template <class Left, class Right>
  void infix(Left left, int around_left, std::string_view between, Right right, int around_right) {
    write(left, around_left);
    put(between);
    write(right, around_right);
  }

  template <class Member>
  void write_fields(Shape shape, std::span<Member> members, std::string_view between) {
    put("{");
    for (std::size_t index = 0; index < members.size(); ++index) {
      if (index != 0) put(between);
      put(shape.name(index).text());
      put(" : ");
      write(members[index], anywhere);
    }
    put("}");
  }

  void write_symbol(Name name) {
    put(".");
    put(name.text());
  }

  void write_prefixed(std::string_view prefix, Type inner, int around) {
    group(around, application, [&] {
      put(prefix);
      write(inner, application);
    });
  }

  void write_function(Type type) {
    constexpr std::array<std::string_view, 3> openings = {"", "fptr (", "closure ("};
    put(openings[type.variant()]);
    infix(type.first(), arrow, " -> ", type.second(), arrow - 1);
    if (type.form() != FunctionForm::plain) put(")");
  }

  void write_macro(Type type) {
    for (const MacroPart& part : type.parts()) {
      if (part.kind() == lowered::PieceKind::text) {
        put(part.text().text());
      } else {
        write(part.type(), anywhere);
      }
    }
  }

  void write_form(Type type, int around) {
    constexpr std::array<std::string_view, layout_names.size()> layouts = {"heap ", "mut ", "stack_mut ", "heap_refs ",
                                                                           "stack_refs "};
    switch (type.sort()) {
      case Sort::empty: return put("void");
      case Sort::unit: return put("()");
      case Sort::literal: return put(shown_text(type.literal()));
      case Sort::symbol: return write_symbol(type.symbol());
      case Sort::primitive: return put(spelling(type.primitive()));
      case Sort::nominal: return put(code_[type.nominal()].name.text());
      case Sort::metavariable: return put("?");
      case Sort::record: return write_fields(type.shape(), type.members(), "; ");
      case Sort::union_of: return write_fields(type.shape(), type.members(), " | ");
      case Sort::array: return write_prefixed("array_base ", type.inner(), around);
      case Sort::layout: return write_prefixed(layouts[type.variant()], type.inner(), around);
      case Sort::type_function: return group(around, binder, [&] { put("? => ?"); });
      case Sort::forall: return group(around, binder, [&] { put("forall ?. ?"); });
      case Sort::exists: return group(around, binder, [&] { put("exists ?. ?"); });
      case Sort::function: return group(around, arrow, [&] { write_function(type); });
      case Sort::macro: return group(around, application, [&] { write_macro(type); });
      case Sort::pair:
        return group(around, tuple, [&] { infix(type.first(), tuple, " * ", type.second(), tuple - 1); });
      case Sort::applied:
        return group(around, application,
                     [&] { infix(type.first(), application - 1, " ", type.second(), application); });
    }
  }

  void write_exists(const Exists& value) {
    put("exists");
    for (const Type type : value.types) {
      put(" (");
      write(type, anywhere);
      put(")");
    }
    put(". ");
    write(value.inner, binder);
  }

  void write_nominal(Value* inner, Type type, int around) {
    group(around, binder, [&] { infix(inner, binder, " : ", type, anywhere); });
  }

  void write_form(Value* value, int around) {
    switch (value->form) {
      case Form::unit: return put("()");
      case Form::type_literal: put("`"); [[fallthrough]];
      case Form::literal: return put(shown_text(value->get<LiteralValue>().literal()));
      case Form::symbol: return write_symbol(value->get<SymbolValue>().name);
      case Form::variable: return write(value->get<Variable>().type, anywhere);
      case Form::record: return write_fields(value->get<Record>().shape, value->get<Record>().members(), "; ");
      case Form::nominal: return write_nominal(value->get<Nominal>().inner, value->get<Nominal>().type, around);
      case Form::union_case: return write_nominal(value->get<UnionCase>().tagged, value->get<UnionCase>().type, around);
      case Form::function: return group(around, arrow, [&] { put("? -> ?"); });
      case Form::forall: return group(around, binder, [&] { put("forall ?. ?"); });
      case Form::exists: return group(around, binder, [&] { write_exists(value->get<Exists>()); });
      case Form::set: return group(around, binder, [&] { put("<HashSet>"); });
      case Form::map: return group(around, binder, [&] { put("<HashMap>"); });
      case Form::draft: return;
      case Form::pair:
        return group(around, tuple,
                     [&] { infix(value->get<Pair>().first, tuple, ", ", value->get<Pair>().second, tuple - 1); });
    }
  }

  const lowered::Code& code_;
  std::size_t longest_;
  sched::Stack& stack_;
  std::string text_;
  bool is_cut_ = false;
};

constexpr std::size_t longest_in_diagnostics = 2000;

}  // namespace

std::string show(const lowered::Code& code, Value* value, std::size_t longest, sched::Stack& stack) {
  return Printer(code, longest, stack).text_of(value);
}

std::string show(const lowered::Code& code, Type type, std::size_t longest, sched::Stack& stack) {
  return Printer(code, longest, stack).text_of(type);
}

std::string show_briefly(const lowered::Code& code, Value* value) {
  sched::Stack stack;
  return show(code, value, longest_in_diagnostics, stack);
}

std::string show_briefly(const lowered::Code& code, Type type) {
  sched::Stack stack;
  return show(code, type, longest_in_diagnostics, stack);
}

}  // namespace hopacsota::core::eval
