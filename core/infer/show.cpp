#include "core/infer/show.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "core/infer/check.h"

namespace hopacsota::core::infer {
namespace {

/// How tightly a form binds.
enum class Level : std::uint8_t { binder, function, pair, application, atom };

class Printer {
 public:
  std::string take() && { return is_cut_ ? text_ + "..." : text_; }

  void kind(const Kind* kind, bool is_operand) {
    if (is_full()) return;
    if (kind->is_star()) return put("*");
    const Nesting nesting(*this, is_operand);
    this->kind(kind->parameter, true);
    put(" -> ");
    this->kind(kind->result, false);
  }

  void type(const Type* type, Level context) {
    if (is_full()) return;
    type = solution_of(type);
    const Nesting nesting(*this, level_of(type) < context);
    const auto parts = type->parts;
    switch (type->shape) {
      case Shape::unit: return put("()");
      case Shape::primitive: return put(spelling(type->primitive()));
      case Shape::literal: return put(shown_text(*type->literal));
      case Shape::symbol: return put(fmt::format(".{}", type->name().text()));
      case Shape::text: return put(type->name().text());
      case Shape::nominal: return put(type->nominal->name.text());
      case Shape::variable: return put(type->variable()->spelling.text());
      case Shape::module: return put("a module");
      case Shape::unknown:
      case Shape::error: return put("_");
      case Shape::pair: return infix(parts[0], Level::application, " * ", parts[1], Level::pair);
      case Shape::apply: return infix(parts[0], Level::application, " ", parts[1], Level::atom);
      case Shape::function:
        if (type->form() == FunctionForm::plain) return infix(parts[0], Level::pair, " -> ", parts[1], Level::function);
        return applied(type->form() == FunctionForm::pointer ? "fptr" : "closure", type);
      case Shape::array: return applied("array_base", type);
      case Shape::layout: return applied(layout_names.at(type->detail), type);
      case Shape::record: return record(type);
      case Shape::macro: return macro(type);
      case Shape::forall: return binder("forall", type, ". ");
      case Shape::exists: return binder("exists", type, ". ");
      case Shape::lambda: return binder("fun", type, " => ");
    }
  }

 private:
  class Nesting {
   public:
    Nesting(Printer& printer, bool has_parentheses) : printer_(printer), has_parentheses_(has_parentheses) {
      ++printer_.depth_;
      if (has_parentheses_) printer_.put("(");
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() {
      --printer_.depth_;
      if (has_parentheses_) printer_.put(")");
    }

   private:
    Printer& printer_;
    bool has_parentheses_;
  };

  static Level level_of(const Type* type) {
    switch (type->shape) {
      case Shape::forall:
      case Shape::exists:
      case Shape::lambda: return Level::binder;
      case Shape::function: return type->form() == FunctionForm::plain ? Level::function : Level::application;
      case Shape::pair: return Level::pair;
      case Shape::apply:
      case Shape::array:
      case Shape::layout: return Level::application;
      default: return Level::atom;
    }
  }

  // The depth is small, so the stack that a walk is sure of suffices.
  bool is_full() { return is_cut_ = is_cut_ || text_.size() > 1000 || depth_ > 40; }
  void put(std::string_view text) {
    if (!is_cut_) text_ += text;
  }

  void infix(const Type* left, Level left_level, std::string_view sign, const Type* right, Level right_level) {
    type(left, left_level);
    put(sign);
    type(right, right_level);
  }

  void applied(std::string_view head, const Type* whole) {
    put(head);
    for (const Type* part : whole->parts) {
      put(" ");
      type(part, Level::atom);
    }
  }

  void record(const Type* whole) {
    put("{");
    for (std::size_t index = 0; index < whole->parts.size(); ++index) {
      put(fmt::format("{}{} : ", index == 0 ? "" : "; ", whole->fields()[index].name.text()));
      type(whole->parts[index], Level::binder);
    }
    put("}");
  }

  void macro(const Type* whole) {
    put("$\"");
    for (const Type* part : whole->parts) {
      if (part->shape != Shape::text) put("`");
      type(part, Level::atom);
    }
    put("\"");
  }

  void binder(std::string_view keyword, const Type* whole, std::string_view separator) {
    put(keyword);
    const Shape shape = whole->shape;
    do {
      for (const Type* bound : whole->parts.first(whole->parts.size() - 1)) {
        const Variable& variable = *bound->variable();
        put(variable.kind->is_star() ? fmt::format(" {}", variable.spelling.text())
                                     : fmt::format(" ({} : {})", variable.spelling.text(), show(variable.kind)));
        if (!variable.constraints.empty()) put(" " + show(variable.constraints));
      }
      whole = solution_of(whole->parts.back());
    } while (whole->shape == shape && shape != Shape::exists);
    put(separator);
    type(whole, Level::binder);
  }

  std::string text_;
  int depth_ = 0;
  bool is_cut_ = false;
};

}  // namespace

std::string show(const Type* type) {
  Printer printer;
  printer.type(type, Level::binder);
  return std::move(printer).take();
}

std::string show(const Kind* kind) {
  Printer printer;
  printer.kind(kind, false);
  return std::move(printer).take();
}

std::string show(Constraints constraints) {
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < builtin_constraint_names.size(); ++bit) {
    if ((constraints.builtin >> bit & 1U) != 0) names.push_back(builtin_constraint_names[bit]);
  }
  for (const PrototypeList* list = constraints.prototypes; list != nullptr; list = list->next) {
    names.push_back(list->prototype->name.text());
  }
  return fmt::format("{{{}}}", fmt::join(names, "; "));
}

std::string print_types(const DeclaredFile& file, const ResultOf& result_of) {
  std::string text;
  for (const Global* global : file.globals) {
    const std::string_view name = global->name.text();
    if (global->sort == GlobalKind::nominal) {
      const Nominal& nominal = as_nominal(global);
      text += fmt::format("{} {} : {}\n", nominal.is_union ? "union" : "nominal", name, show(nominal.kind));
    } else if (global->sort == GlobalKind::alias) {
      text += fmt::format("type {} = {}\n", name, show(global->type));
    } else {
      const Type* type = global->type;
      if (global->sort == GlobalKind::term)
        type = result_of(*as_term(global).place.batch).terms[as_term(global).place.position].type;
      text += fmt::format("{} : {}\n", name, type != nullptr ? show(type) : "(bottom-up)");
    }
  }
  return text;
}

}  // namespace hopacsota::core::infer
