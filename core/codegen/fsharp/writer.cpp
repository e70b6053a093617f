// The F# backend's walk: it fills the holes of the drafts from `main` on, and numbers what it meets.

#include "core/codegen/fsharp/drafter.h"
#include "core/codegen/fsharp/types.h"
#include "core/codegen/generate.h"
#include "core/codegen/print_format.h"

namespace hopacsota::core::codegen {
namespace {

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
  explicit FsharpWriter(const Input& input)
      : context_(input), dialect_(input.dialect), functions_(input.drafts, input.body), names_(functions_.size()) {
    parts_.reserve(preamble + 3 * functions_.size());
    parts_.resize(preamble);
  }

  Output write_program() {
    const Output::Part main = filled(0);
    parts_[0].text = indexes_bytes_ ? index_function : "";
    parts_[1].text = slices_bytes_ ? slice_function : "";
    parts_[2].text = context_.keep(types_.definitions());
    parts_.push_back(main);
    Output output = context_.finish(std::move(parts_));
    functions_.hand_over(output);
    return output;
  }

 private:
  /// The parts before the functions.
  static constexpr std::size_t preamble = 3;

  Output::Part filled(std::size_t function) {
    ++context_.effort().functions;
    return context_.filled(functions_.draft(function), function != 0, [&](const Hole& hole) { return text_of(hole); });
  }

  std::string_view text_of(const Hole& hole) {
    switch (static_cast<FsharpHole>(hole.kind)) {
      case FsharpHole::type: return types_.name(Type(hole.content));
      case FsharpHole::callee: return callee(*hole.statement);
      case FsharpHole::macro_piece: return macro_piece(hole.statement->arguments.first(hole.content + 1));
      case FsharpHole::field: return context_.keep(fields_of(*hole.statement)[hole.content].bits);
      case FsharpHole::union_tag: return context_.keep(union_tag(hole.statement->atoms(0)[0]));
      case FsharpHole::print: return context_.keep(printed(*hole.statement));
      case FsharpHole::no_field: fields_of(*hole.statement); break;
      case FsharpHole::byte_index: indexes_bytes_ = true; break;
      case FsharpHole::byte_slice: slices_bytes_ = true; break;
      case FsharpHole::refusal: context_.refuse(*hole.statement);
    }
    return {};
  }

  /// A function joins the file once it is finished, so after those that it is the first to call.
  std::string_view callee(const Statement& call) {
    const std::size_t index = functions_.index_of(call);
    if (!names_[index].empty()) return names_[index];
    const Specialization& function = functions_[index];
    const bool is_closure = call.operation == Operation::make_closure;
    const std::string stem = dialect_.uses_source_names ? fsharp_identifier(function.output_name) : "";
    scratch_.shrink_to(0);
    scratch_.add(stem, std::string_view(stem.empty() ? (is_closure ? "closure" : "method") : (is_closure ? "_c" : "_")),
                 context_.next_number(is_closure ? closures_ : methods_, call));
    names_[index] = context_.keep(scratch_.text());
    if (is_closure) types_.require_function(function.type);
    const Output::Part text = filled(index);
    parts_.push_back({parts_.size() == preamble ? "let rec " : "and "});
    parts_.push_back({names_[index]});
    parts_.push_back(text);
    return names_[index];
  }

  /// The last of the pieces.
  std::string_view macro_piece(std::span<const Argument> pieces) {
    if (pieces.back().kind == lowered::PieceKind::type) {
      if (const std::string_view name = types_.name(pieces.back().type()); !name.starts_with('-')) return name;
    }
    const auto text_of_piece = [&](const Argument& piece) {
      if (piece.kind != lowered::PieceKind::term && piece.kind != lowered::PieceKind::spliced_term)
        return types_.piece(piece.kind, piece.content);
      return written([&](Buffer& text) { write_fsharp_term(text, piece); });
    };
    if (const std::string text = text_of_piece(pieces.back()); !text.starts_with('-')) return context_.keep(text);
    constexpr std::string_view operators = "!$%&*+-./<=>?@^|~";
    std::string text = spliced(pieces.first(pieces.size() - 1), operators, text_of_piece);
    const std::size_t start = text.size();
    splice_negative(text, text_of_piece(pieces.back()), operators);
    return context_.keep(std::string_view(text).substr(start));
  }

  Atoms fields_of(const Statement& statement) {
    types_.name(statement.atoms(0)[0].type);
    return context_.fields_of(statement);
  }

  static std::string atom(const Atom& atom) {
    return written([&](Buffer& text) { write_fsharp_atom(text, atom); });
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

  std::string union_tag(const Atom& variable) {
    const std::string_view name = types_.name(variable.type);
    if (dialect_.tag_lookup == TagLookup::reflection) {
      return fmt::format("(fst (Reflection.FSharpValue.GetUnionFields({}, typeof<{}>))).Tag", atom(variable), name);
    }
    std::size_t index = 0;
    if (dialect_.tag_lookup == TagLookup::match) {
      const std::string arms = joined(variable.type.members(), " ", [&](Type payload) {
        const std::size_t position = index++;
        return fmt::format("| {}_{}{} -> {}", name, case_suffix(dialect_, variable.type, position),
                           context_.variables_of(payload).empty() ? "" : " _", variable.type.tag(position, dialect_));
      });
      return fmt::format("(match {} with {})", atom(variable), arms);
    }
    const std::string entries = joined(variable.type.members(), "; ",
                                       [&](Type /*payload*/) { return fmt::format("{0}_{1}, {1}", name, index++); });
    return fmt::format("[ {} ] |> Map |> Map.find {}", entries, atom(variable));
  }

  Context context_;
  const Dialect& dialect_;
  Functions functions_;
  FsharpTypes types_{context_};
  /// Of the functions that have been met.
  std::vector<std::string_view> names_;
  std::size_t methods_ = 0;
  std::size_t closures_ = 0;
  bool indexes_bytes_ = false;
  bool slices_bytes_ = false;
  std::vector<Output::Part> parts_;
  Buffer scratch_;
};

Output write_fsharp(const Input& input) { return FsharpWriter(input).write_program(); }

}  // namespace

constinit const Generator fsharp_generator{{draft_fsharp, false}, write_fsharp};

}  // namespace hopacsota::core::codegen
