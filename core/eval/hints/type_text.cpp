#include "core/eval/hints/type_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/eval/hints/fingerprints.h"

namespace hopacsota::core::eval {
namespace {

using lowered::PieceKind;

/// It bounds the depth of both walks too.
constexpr std::size_t longest_type_text = 600;

class TypeWriter {
 public:
  explicit TypeWriter(const Program& program) : program_(program) {}

  std::string text;

  void write(Type type) {
    if (text.size() > longest_type_text) return;
    write(static_cast<Word>(type.sort()) << 4U | type.variant());
    switch (type.sort()) {
      case Sort::literal:
        return type.primitive() == Primitive::string ? write(type.literal().as_string()) : write(type.literal().bits);
      case Sort::symbol: return write(type.symbol());
      case Sort::nominal:
        write(program_.code[type.nominal()].name);
        return write(fingerprint_of_nominal(program_, type.nominal()));
      case Sort::array:
      case Sort::layout: return write(type.inner());
      case Sort::pair:
      case Sort::function:
      case Sort::applied: write(type.first()); return write(type.second());
      case Sort::record:
        write(type.members().size());
        for (std::size_t index = 0; index < type.members().size(); ++index) {
          write(type.shape().name(index));
          write(type.shape().fields()[index].rank);
          write(type.members()[index]);
        }
        return;
      case Sort::macro:
        write(type.parts().size());
        for (const residual::MacroPart& part : type.parts()) {
          write(part.tag);
          part.kind() == PieceKind::text ? write(part.text()) : write(part.type());
        }
        return;
      default: return;
    }
  }

 private:
  void write(Word word) { text += fmt::format("{}{:x}", text.empty() ? "" : " ", word); }
  void write(Name name) {
    text += " '";
    for (const char byte : name.text().substr(0, longest_type_text))
      text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }

  const Program& program_;
};

class TypeReader {
 public:
  TypeReader(const Program& program, std::string_view text) : program_(program), types_(program.types), rest_(text) {}

  Type read_all() {
    const Type whole = type();
    return is_sound_ && rest_.empty() ? whole : Type();
  }

 private:
  Type type() {
    const Word head = word();
    if (!is_sound_) return types_.unit();
    const Word variant = head & 0xFU;
    switch (static_cast<Sort>(head >> 4U)) {
      case Sort::unit: return types_.unit();
      case Sort::primitive: return types_.primitive(up_to(Primitive::character, variant));
      case Sort::literal: {
        const Primitive primitive = up_to(Primitive::character, variant);
        return types_.literal({primitive, primitive == Primitive::string ? name().word() : word()});
      }
      case Sort::symbol: return types_.symbol(name());
      case Sort::nominal: return nominal();
      case Sort::array: return types_.array(type());
      case Sort::layout: return types_.layout(type(), up_to(Layout::stack_refs, variant));
      case Sort::pair: {
        const Type first = type();
        return types_.pair(first, type());
      }
      case Sort::function: {
        const Type domain = type();
        return types_.function(domain, type(), up_to(FunctionForm::closure, variant));
      }
      case Sort::applied: {
        const Type function = type();
        return function.is_named() ? types_.applied(function, type()) : refuse();
      }
      case Sort::record: return record();
      case Sort::macro: return macro();
      default: return refuse();
    }
  }

  Type nominal() {
    const Name wanted = name();
    const Word fingerprint = word();
    for (std::size_t index = 0; index < program_.code.nominals.size(); ++index) {
      const auto id = static_cast<lowered::NominalId>(index);
      if (program_.code[id].name == wanted && fingerprint_of_nominal(program_, id) == fingerprint)
        return types_.nominal(id);
    }
    return refuse();
  }

  Type record() {
    std::vector<residual::Field> fields;
    std::vector<Type> members;
    for (Word count = word(); count > 0 && is_sound_; --count) {
      const residual::Field field{name(), static_cast<std::uint32_t>(word())};
      if (std::ranges::count(fields, field.name, &residual::Field::name) > 0) refuse();
      if (!fields.empty() && !fields.back().precedes(field)) refuse();
      fields.push_back(field);
      members.push_back(type());
    }
    return types_.record(types_.shape(fields), members);
  }

  Type macro() {
    std::vector<residual::MacroPart> parts;
    for (Word count = word(); count > 0 && is_sound_; --count) {
      const PieceKind kind = up_to(PieceKind::type_literal, word());
      parts.push_back({static_cast<Word>(kind), kind == PieceKind::text ? name().word() : type().word()});
      if (kind == PieceKind::type_literal ? !parts.back().type().is(Sort::literal)
                                          : kind != PieceKind::text && kind != PieceKind::type)
        refuse();
    }
    return types_.macro(parts);
  }

  std::string_view token() {
    const std::string_view first = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(first.size() + 1, rest_.size()));
    return first;
  }

  Word number(std::string_view digits) {
    Word value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    if (error != std::errc() || end != digits.data() + digits.size()) refuse();
    return value;
  }

  Word word() { return number(token()); }

  Name name() {
    const std::string_view digits = token();
    std::string text;
    for (std::size_t at = 1; at < digits.size(); at += 2) text += static_cast<char>(number(digits.substr(at, 2)));
    return program_.name(text);
  }

  template <class Enumeration>
  Enumeration up_to(Enumeration last, Word value) {
    if (value > static_cast<Word>(last)) refuse();
    return is_sound_ ? static_cast<Enumeration>(value) : Enumeration{};
  }

  Type refuse() {
    is_sound_ = false;
    return types_.unit();
  }

  const Program& program_;
  Types& types_;
  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace

std::string write_type(const Program& program, Type type) {
  TypeWriter writer(program);
  writer.write(type);
  return read_type(program, writer.text) == type ? std::move(writer.text) : std::string();
}

Type read_type(const Program& program, std::string_view text) {
  return text.size() > longest_type_text ? Type() : TypeReader(program, text).read_all();
}

}  // namespace hopacsota::core::eval
