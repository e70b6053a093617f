#include "core/package/package_file.h"

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <utility>

#include "core/base/utf8.h"

namespace hopacsota::core::package {
namespace {

bool is_lowercase(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return is_lowercase(letter) || (letter >= 'A' && letter <= 'Z') || is_digit(letter) || letter == '_' ||
         letter == '\'';
}

/// Fields, and the entries of one list of modules, line up in one column.
class Parser {
 public:
  Parser(FileId file, std::string_view text, const BuildOptions& options, sched::Interner& names)
      : file_(file), text_(text), dialect_(*options.dialect), names_(names) {
    result_.package.settings = {options.default_int, options.default_float.value_or(dialect_.default_float)};
  }

  /// Throws a `Diagnostic`.
  PackageFile parse() && {
    if (const std::size_t bad = first_invalid_utf8(text_); bad != std::string_view::npos) {
      at_ = bad;
      fail("this byte is not UTF-8; save the file as UTF-8");
    }
    skip_blanks();
    tsl::robin_set<Name> seen;
    for (fields_ = column(); at_ < text_.size();) {
      if (!at_field())
        fail(column() == fields_ ? "expected a field, such as `modules:`"
                                 : "this does not line up with the entry before it");
      if (column() != fields_) fail("this field does not line up with the first");
      const Span at = span_to(field_end());
      if (!seen.insert(name(at)).second)
        throw Diagnostic{ErrorCode::package_file_repeats, at, "this field is given twice"};
      ++at_;
      parse_field(at);
    }
    return std::move(result_);
  }

 private:
  void parse_field(Span at) {
    const std::string_view field = name(at).text();
    if (field == "moduleDir") {
      result_.module_directory = line_value();
    } else if (field == "packageDir") {
      result_.package_directory = line_value();
    } else if (field == "version" || field == "name") {
      line_value();
    } else if (field == "modules") {
      skip_blanks();
      result_.package.modules = modules(0);
    } else if (field == "packages") {
      skip_blanks();
      dependencies();
    } else if (!dialect_.has_later_package_fields || !parse_later_field(field, at)) {
      throw Diagnostic{
          ErrorCode::package_file_syntax, at, fmt::format("a package file has no field `{}`", field),
          fmt::format(
              "`name`, `version`, {}`moduleDir`, `modules`, `packageDir` or `packages`",
              dialect_.has_later_package_fields ? "`default-int`, `default-float`, `dialect`, `edition`, " : "")};
    }
  }

  bool parse_later_field(std::string_view field, Span at) {
    Settings& settings = result_.package.settings;
    if (field == "default-int") {
      settings.default_int = number_type(at, is_integer, "an integer type, such as `i64`");
    } else if (field == "default-float") {
      settings.default_float = number_type(at, is_float, "`f32` or `f64`");
    } else if (field == "dialect" || field == "edition") {
      const std::string value = word_value();
      const bool is_upstream = value == "upstream" || (field == "edition" && value == "2");
      const bool is_number = value == "3" || (value.size() == 4 && std::ranges::all_of(value, is_digit));
      if (!is_upstream && value != "i574n" && !(field == "edition" && is_number))
        refuse_value(at, value, field == "edition" ? "a year" : "`i574n` or `upstream`");
      if (field == "dialect" || is_upstream) settings.follows_upstream = is_upstream;
    } else if (field == "crates") {
      while (!line_value().empty()) {
      }
    } else if (field == "link" || field == "auto-export") {
      throw Diagnostic{.code = ErrorCode::unsupported_linking,
                       .span = at,
                       .message = fmt::format("`{}:` is not supported", field),
                       .notes = {"a build is one whole program: list what it needs under `packages:`"}};
    } else {
      return false;
    }
    return true;
  }

  Primitive number_type(Span at, bool (*fits)(Primitive), std::string_view wanted) {
    const std::string value = word_value();
    for (std::size_t index = 0; index < primitive_count; ++index) {
      if (const auto type = static_cast<Primitive>(index); fits(type) && spelling(type) == value) return type;
    }
    refuse_value(at, value, wanted);
  }

  [[noreturn]] void refuse_value(Span field, std::string_view value, std::string_view wanted) const {
    throw Diagnostic{ErrorCode::package_file_syntax, field,
                     fmt::format("`{}:` takes {}, not `{}`", name(field).text(), wanted, value)};
  }

  /// It may be quoted.
  std::string word_value() {
    std::string value = line_value();
    std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
    return value;
  }

  std::vector<Module> modules(std::size_t depth) {
    constexpr std::size_t deepest = 200;
    if (depth > deepest) fail(fmt::format("folders nest more than {} deep here", deepest));
    std::vector<Module> list;
    tsl::robin_set<Name> seen;
    for (const std::size_t entries = column(); at_ < text_.size() && column() == entries && !at_field();) {
      const Span at = lowercase_word("a module");
      Module& module = list.emplace_back(Module{name(at), at});
      module.is_folder = take('/');
      module.is_real = !module.is_folder && take('*');
      module.is_included = !module.is_folder && take('-');
      if (!(module.is_folder && dialect_.merges_modules) && !seen.insert(module.name).second) {
        throw Diagnostic{ErrorCode::package_file_repeats, at, fmt::format("`{}` is listed twice", module.name.text())};
      }
      skip_blanks();
      if (module.is_folder && column() > entries) module.children = modules(depth + 1);
    }
    return list;
  }

  void dependencies() {
    for (const std::size_t entries = column(); at_ < text_.size() && column() >= entries && !at_field();
         skip_blanks()) {
      if (dialect_.has_later_package_fields && text_[at_] == '.') {
        const Span at = span_to(word_end("./"));
        std::string_view path = name(at).text();
        while (path.ends_with('/')) path.remove_suffix(1);
        const Name last(names_, path.substr(path.rfind('/') + 1));
        result_.package.dependencies.push_back({last, at, false, take('-'), std::string(path)});
        continue;
      }
      const bool is_bundled = take('|');
      const Span at = lowercase_word("a package");
      result_.package.dependencies.push_back({name(at), at, is_bundled, take('-')});
    }
  }

  /// The rest of the field's line, or else a line indented below it, up to any comment.
  std::string line_value() {
    skip_blanks();
    if (column() <= fields_) return {};
    const std::size_t end = std::min(text_.find('\n', at_), text_.size());
    std::string_view line = text_.substr(at_, end - at_);
    line = line.substr(0, std::min(line.find(" //"), line.find("\t//")));
    at_ = end;
    skip_blanks();
    return std::string(line.substr(0, line.find_last_not_of(" \t") + 1));
  }

  void skip_blanks() {
    while (at_ < text_.size()) {
      std::size_t next = at_;
      while (next < text_.size() && (text_[next] == ' ' || text_[next] == '\t')) ++next;
      const bool ends_line = next == text_.size() || text_[next] == '\n' || text_.substr(next).starts_with("//");
      if (!ends_line) {
        at_ += std::min(text_.substr(at_, next - at_).find('\t'), next - at_);
        if (text_[at_] == '\t') fail("a tab has no width that entries could line up by; use spaces");
        return;
      }
      line_start_ = at_ = std::min(text_.find('\n', next), text_.size() - 1) + 1;
    }
  }

  std::size_t column() const { return at_ - line_start_; }
  bool take(char sign) { return at_ < text_.size() && text_[at_] == sign && ++at_ != 0; }

  std::size_t word_end(std::string_view signs = {}) const {
    std::size_t end = at_;
    while (end < text_.size() && (is_in_word(text_[end]) || std::ranges::count(signs, text_[end]) != 0)) ++end;
    return end;
  }
  std::size_t field_end() const { return word_end(dialect_.has_later_package_fields ? "-" : ""); }
  bool at_field() const {
    const std::size_t end = field_end();
    return end > at_ && end < text_.size() && text_[end] == ':';
  }
  Span span_to(std::size_t end) {
    return {file_, static_cast<std::uint32_t>(std::exchange(at_, end)), static_cast<std::uint32_t>(end)};
  }
  Span lowercase_word(std::string_view what) {
    if (at_ == text_.size() || !is_lowercase(text_[at_]))
      fail(fmt::format("expected the name of {}, which starts with a letter from a to z", what));
    return span_to(word_end());
  }
  Name name(Span span) const { return {names_, text_.substr(span.begin, span.end - span.begin)}; }

  [[noreturn]] void fail(std::string message) const {
    throw Diagnostic{ErrorCode::package_file_syntax,
                     {file_, static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(word_end())},
                     std::move(message)};
  }

  FileId file_;
  std::string_view text_;
  const Dialect& dialect_;
  sched::Interner& names_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  /// The column of the fields.
  std::size_t fields_ = 0;
  PackageFile result_;
};

}  // namespace

std::optional<PackageFile> parse_package_file(FileId file, std::string_view text, const BuildOptions& options,
                                              sched::Interner& names, std::vector<Diagnostic>& errors) {
  try {
    PackageFile parsed = Parser(file, text, options, names).parse();
    parsed.package.file = file;
    return parsed;
  } catch (Diagnostic& error) {
    errors.push_back(std::move(error));
    return std::nullopt;
  }
}

}  // namespace hopacsota::core::package
