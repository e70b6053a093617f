#include "sim/explore/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "os/files.h"
#include "sim/explore/difference.h"
#include "sim/explore/golden.h"
#include "sim/explore/hash.h"
#include "sim/explore/rows.h"

namespace hopacsota::sim {
namespace {

namespace fs = std::filesystem;
using Cells = Rows::Cells;

constexpr std::string_view hash_prefix = "sha256:";
constexpr std::size_t hash_digits = 64;

std::string read_text(const fs::path& path, std::string_view origin) {
  try {
    return os::read_file(path);
  } catch (const os::Error& error) {
    throw BadSuite(fmt::format("{}{}{}", origin, origin.empty() ? "" : ": ", error.what()));
  }
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// `Exit Code` is `exit_code`.
std::string column_name(const std::string& title) {
  std::string name = lower_case(title);
  std::ranges::replace_if(
      name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return name;
}

std::string checked_hash(const std::string& cell, const Rows& rows) {
  std::string hash = lower_case(cell);
  if (hash.size() != hash_prefix.size() + hash_digits ||
      hash.find_first_not_of("0123456789abcdef", hash_prefix.size()) != std::string::npos) {
    rows.refuse(fmt::format("`{}` is not `sha256:` and 64 hexadecimal digits", cell));
  }
  return hash;
}

int checked_exit_code(const std::string& cell, const Rows& rows) {
  std::uint8_t code = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), code);
  // Data frames write `7.0` in a column that has empty cells.
  const std::string_view rest(end, cell.data() + cell.size());
  const bool is_whole = rest.empty() || (rest.starts_with(".0") && rest.find_first_not_of('0', 1) == std::string::npos);
  if (error != std::errc{} || !is_whole) {
    rows.refuse(fmt::format("the exit_code `{}` is not a whole number from 0 to 255", cell));
  }
  return code;
}

/// `file:line:` of `file:line` or `file:line:column`, or nothing if it is neither.
std::string line_of(std::string_view position) {
  const auto before_number = [](std::string_view text) {
    const std::size_t colon = text.find_last_not_of("0123456789");
    const bool has_number = colon != std::string_view::npos && colon + 1 < text.size() && text[colon] == ':';
    return text.substr(0, has_number ? colon : 0);
  };
  const std::string_view head = before_number(position);
  if (head.empty()) return {};
  std::string line = fs::path(before_number(head).empty() ? position : head).lexically_normal();
  while (line.starts_with("../")) line.erase(0, 3);
  return line + ':';
}

std::string golden_difference(std::string_view part, const Case& row, const std::string& path,
                              const std::string& built) {
  const auto [golden, error] = os::try_read_file(path);
  if (error) return fmt::format("{}: cannot read {}: {}\n", row.origin, path, error.message());
  if (golden.find('\0') != std::string::npos && built.find('\0') == std::string::npos) {
    throw BadSuite(fmt::format("{}: {} is not UTF-8 text; save it as that", row.origin, path));
  }
  return first_difference(part, {path, as_built(golden, built)}, {"this build", built});
}

std::string output_difference(const Case& row, const std::string& output) {
  if (row.expected.empty()) return {};
  if (!row.expected.starts_with(hash_prefix)) return golden_difference("output", row, row.expected, output);
  const std::string hash = sha256_hex(output);
  if (row.expected.ends_with(hash)) return {};
  return fmt::format("the output has another hash\n- {}\n+ {}{}\n", row.expected, hash_prefix, hash);
}

bool mentions(std::string_view diagnostics, std::string_view line) {
  for (std::size_t at = diagnostics.find(line); at != std::string_view::npos; at = diagnostics.find(line, at + 1)) {
    if (at == 0 || std::string_view("/ \n\"`(").find(diagnostics[at - 1]) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

Cells read_header(Rows& rows, const fs::path& suite) {
  for (Cells header = rows.next(); !header.empty(); header = rows.next()) {
    for (std::string& title : header) title = column_name(title);
    if (std::ranges::count(header, "entry") == 0) continue;
    for (const std::string& name : header) {
      if (!name.empty() && std::ranges::count(header, name) > 1) rows.refuse(fmt::format("two columns are `{}`", name));
    }
    return header;
  }
  throw BadSuite(suite.string() + ": no header has a column `entry`; a suite's columns are separated by tabs");
}

Case read_case(const Cells& header, const Cells& cells, const Rows& rows, const fs::path& suite) {
  if (cells.size() > header.size()) {
    rows.refuse(fmt::format("this row has {} cells, and the header has {}", cells.size(), header.size()));
  }
  Case row;
  row.suite = suite;
  row.origin = rows.origin();
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (!cells[index].empty()) row.settings[header[index]] = cells[index];
  }
  const auto take = [&](const std::string& column) {
    auto cell = row.settings.extract(column);
    return cell ? std::move(cell.mapped()) : std::string();
  };
  const auto path_of = [&](const std::string& cell) {
    return cell.empty() ? cell : (suite.parent_path() / cell).lexically_normal().string();
  };
  const std::string entry = take("entry");
  if (entry.empty()) rows.refuse("this row has no entry");
  row.entry = path_of(entry);
  row.name = take("case");
  if (row.name.empty()) row.name = entry;
  const std::string expected = take("expected");
  row.expected = lower_case(expected).starts_with(hash_prefix) ? checked_hash(expected, rows) : path_of(expected);
  if (std::ranges::count(header, "prints") > 0) row.prints = path_of(take("prints"));
  row.error_at = take("error_at");
  if (!row.error_at.empty() && line_of(row.error_at).empty()) {
    rows.refuse(fmt::format("the error_at `{}` is not file:line:column", row.error_at));
  }
  if (const std::string code = take("exit_code"); !code.empty()) row.exit_code = checked_exit_code(code, rows);
  row.status = lower_case(take("status"));
  if (row.status.empty() && (!row.expected.empty() || row.exit_code)) row.status = "ok";
  return row;
}

std::string Case::setting(const std::string& column) const {
  const auto found = settings.find(column);
  return found == settings.end() ? std::string() : lower_case(found->second);
}

std::vector<Case> read_suite(const fs::path& path) {
  const std::string text = read_text(path, {});
  Rows rows(text, path);
  const Cells header = read_header(rows, path);
  std::vector<Case> cases;
  for (Cells cells = rows.next(); !cells.empty(); cells = rows.next()) {
    cases.push_back(read_case(header, cells, rows, path));
  }
  if (cases.empty()) throw BadSuite(path.string() + ": this suite has no rows");
  return cases;
}

void require_files(const Case& row) { read_text(row.entry, row.origin); }

std::string expectations_of(const Case& row) {
  const auto content = [&](const std::string& path) {
    return path.empty() || path.starts_with(hash_prefix)
               ? path
               : sha256_hex(as_built(os::try_read_file(path).text + "\n", {}));
  };
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", row.status, content(row.expected), row.prints ? content(*row.prints) : "-",
                     row.error_at, row.exit_code.value_or(-1));
}

std::optional<std::string> unmet_expectation(const Case& row, const sched::Outcome& outcome) {
  const std::string diagnostics = excerpt(outcome.diagnostics, "| ", 12);
  if (!row.status.empty() && outcome.status != row.status) {
    return fmt::format("the status is `{}`, and {} expects `{}`\n{}", outcome.status, row.origin, row.status,
                       diagnostics);
  }
  if (!row.error_at.empty() && !mentions(outcome.diagnostics, line_of(row.error_at))) {
    return fmt::format("no diagnostic points at the line of {}\n{}", row.error_at, diagnostics);
  }
  // A row keeps its golden while it is expected not to build.
  const bool has_output = row.status.empty() || row.status == "ok";
  std::string difference = has_output ? output_difference(row, outcome.output) : "";
  if (difference.empty() && row.prints) {
    difference = row.prints->empty() ? first_difference("prints", {row.origin, ""}, {"this build", outcome.prints})
                                     : golden_difference("prints", row, *row.prints, outcome.prints);
  }
  return difference.empty() ? std::nullopt : std::optional(difference);
}

}  // namespace hopacsota::sim
