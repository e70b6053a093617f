#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::core {

/// What one build has learnt of its methods, for the schedule of the next. It is the text of a file: a heading with a
/// checksum, and then a line for each method, in order, so that nothing has to be parsed before the build starts.
class Hints {
 public:
  struct Line {
    /// It stands for the method's key in any process.
    std::uint64_t fingerprint;
    /// As in `sched::Forecast`.
    std::uint32_t urgency;
    /// What it returns, or empty.
    std::string type;
  };

  /// How every file of hints starts, of any version.
  static constexpr std::string_view mark = "hopacsota-hints ";

  /// A text that is damaged, or of another version, gives none.
  explicit Hints(std::string text);

  /// Lines of one fingerprint become one, which has a type only if they agree.
  static std::string text_of(std::vector<Line> lines);

  bool empty() const { return lines_.empty(); }
  std::optional<Line> find(std::uint64_t fingerprint) const;

 private:
  std::string lines_;
};

}  // namespace hopacsota::core
