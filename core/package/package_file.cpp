#include "core/package/package_file.h"

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include "core/base/utf8.h"

namespace hopacsota::core::package {
namespace {

bool is_lowercase(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_in_word(char letter) {
  return is_lowercase(letter) || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
         letter == '_' || letter == '\'';
}

/// Fields, and the entries of one list of modules, line up in one column.
class Parser {
 public:
  Parser(FileId file, std::string_view text, const Dialect& dialect, sched::Interner& names)
      : file_(file), text_(text), dialect_(dialect), names_(names) {}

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
      const Span at = word();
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
    } else {
      throw Diagnostic{ErrorCode::package_file_syntax, at, fmt::format("a package file has no field `{}`", field),
                       "`name`, `version`, `moduleDir`, `modules`, `packageDir` or `packages`"};
    }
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
      const std::size_t next = std::min(text_.find_first_not_of(" \t", at_), text_.size());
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

  std::size_t word_end() const {
    std::size_t end = at_;
    while (end < text_.size() && is_in_word(text_[end])) ++end;
    return end;
  }
  bool at_field() const { return word_end() > at_ && text_.substr(word_end()).starts_with(':'); }
  Span word() {
    const Span span{file_, static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(word_end())};
    at_ = span.end;
    return span;
  }
  Span lowercase_word(std::string_view what) {
    if (at_ == text_.size() || !is_lowercase(text_[at_]))
      fail(fmt::format("expected the name of {}, which starts with a letter from a to z", what));
    return word();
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

std::optional<PackageFile> parse_package_file(FileId file, std::string_view text, const Dialect& dialect,
                                              sched::Interner& names, std::vector<Diagnostic>& errors) {
  try {
    PackageFile parsed = Parser(file, text, dialect, names).parse();
    parsed.package.file = file;
    return parsed;
  } catch (Diagnostic& error) {
    errors.push_back(std::move(error));
    return std::nullopt;
  }
}

}  // namespace hopacsota::core::package
