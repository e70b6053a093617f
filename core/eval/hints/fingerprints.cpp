#include "core/eval/hints/fingerprints.h"

#include "core/eval/key_nodes.h"
#include "core/eval/keys.h"
#include "sched/support/hash.h"

namespace hopacsota::core::eval {
namespace {

class Fingerprint {
 public:
  explicit Fingerprint(const Program& program) : program_(program) {}

  std::uint64_t value() const { return hash_; }

  void add(Word word) { hash_ = sched::mix(hash_, word); }
  void add(Name name) { add(name ? sched::hash_bytes(0, name.text()) : 0); }
  void add(Literal literal) { literal.type == Primitive::string ? add(literal.as_string()) : add(literal.bits); }

  /// Code is known by its name and by how its text starts, wherever that has moved.
  void add(Name name, lowered::SpanId at) {
    constexpr std::size_t most_bytes = 48;
    add(name);
    const Span span = program_.code[at];
    if (span.file == FileId::none) return;
    const std::string_view text = std::string_view(program_.sources[span.file].text).substr(span.begin, most_bytes);
    add(sched::hash_bytes(0, text.substr(0, text.find('\n'))));
  }

  void add(lowered::NominalId id) { add(program_.code[id].name, program_.code.get(program_.code[id].body).at); }

  void add(Shape shape) {
    for (const residual::Field& field : shape.fields()) add(field.name);
  }

  void add(Type type) {
    constexpr int most_parts = 64;
    parts_left_ = most_parts;
    add_part(type);
  }

  void add(const KeyNode& node) {
    add(static_cast<Word>(node.form) << 8U | node.variant);
    std::size_t first_type = 1;
    switch (node.form) {
      case Form::literal:
      case Form::type_literal: add(node.literal()); break;
      case Form::symbol: add(Name::from_word(node.plain[0])); break;
      case Form::record: add(Shape(node.plain[0])); break;
      case Form::function:
      case Form::forall: add(node.lambda().name, node.lambda().at); break;
      case Form::variable:
      case Form::union_case:
        add(Type(node.plain[0]));
        first_type = 2;
        break;
      default: first_type = 0;
    }
    for (const Type type : node.types_from(first_type)) add(type);
    for (const Word part : node.parts) add(part);
  }

 private:
  void add_part(Type type) {
    if (!type || parts_left_-- <= 0) return;
    add(static_cast<Word>(type.sort()) << 8U | type.variant());
    switch (type.sort()) {
      case Sort::literal: return add(type.literal());
      case Sort::symbol: return add(type.symbol());
      case Sort::nominal: return add(type.nominal());
      case Sort::array:
      case Sort::layout: return add_part(type.inner());
      case Sort::pair:
      case Sort::function:
      case Sort::applied: add_part(type.first()); return add_part(type.second());
      case Sort::record:
      case Sort::union_of:
        add(type.shape());
        for (const Type member : type.members()) add_part(member);
        return;
      case Sort::macro:
        for (const residual::MacroPart& part : type.parts())
          part.kind() == lowered::PieceKind::text ? add(part.text()) : add_part(part.type());
        return;
      default: return;
    }
  }

  const Program& program_;
  std::uint64_t hash_ = 0;
  int parts_left_ = 0;
};

}  // namespace

std::uint64_t fingerprint_of_method(const Program& program, Words key) {
  const auto& node = *sched::from_word<lowered::JoinPoint>(key[0]);
  Fingerprint fingerprint(program);
  fingerprint.add(node.name, node.at);
  fingerprint.add(Name::from_word(key[1]));
  for (Words rest = key.subspan(key_prefix); !rest.empty();) fingerprint.add(take_node(rest));
  return fingerprint.value();
}

std::uint64_t fingerprint_of_nominal(const Program& program, lowered::NominalId nominal) {
  Fingerprint fingerprint(program);
  fingerprint.add(nominal);
  return fingerprint.value();
}

}  // namespace hopacsota::core::eval
