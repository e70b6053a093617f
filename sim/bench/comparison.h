#pragma once

// An A/B of whole builds. The two sides take turns, so that a machine that drifts treats both alike.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hopacsota::sim {

enum class Ending : std::uint8_t { ok, timed_out, failed, wrong_output };

/// One build.
struct Attempt {
  Ending ending = Ending::ok;
  /// After a timeout, the limit.
  double seconds = 0;
  /// Zero if it is not known.
  std::uint64_t peak_bytes = 0;
  /// The residual, or why it failed.
  std::string text = {};
};

using Contender = std::function<Attempt()>;
/// Says what is wrong with a residual, if anything is.
using Judge = std::function<std::optional<std::string>(const std::string& residual)>;

/// One side's builds of one program. Its first bad build ends them, and then none counts.
struct Timing {
  Ending ending = Ending::ok;
  std::string problem;
  /// One for each round. After a timeout there is only the limit, and after another bad build nothing.
  std::vector<double> seconds;
  std::uint64_t peak_bytes = 0;

  double minimum() const;
  double median() const;
};

struct Comparison {
  std::string name;
  Timing baseline;
  Timing candidate;
  /// Left to the caller: the names and values of the build's settings.
  std::vector<std::pair<std::string, std::string>> settings = {};

  /// The median, over the rounds, of the candidate's time over the baseline's. On a shared machine that is far steadier
  /// than a ratio of minima. If a side timed out, it is a bound.
  std::optional<double> ratio() const;
  /// The candidate is slower, or it alone has no time.
  bool is_loss() const;
  /// No side failed or was wrong; and if there is a limit, the ratio is known to be within it.
  bool passes(std::optional<double> most_ratio) const;
};

struct Rounds {
  /// Judged, but not timed.
  std::size_t warm_up = 1;
  /// At least one.
  std::size_t timed = 5;
};

Comparison compare(std::string name, const Contender& baseline, const Contender& candidate, const Judge& judge,
                   Rounds rounds);

/// The comparisons, and all that a reader needs in order to repeat them.
struct Bench {
  std::string baseline;
  std::string candidate;
  /// The builds ran in one process, and not each in a new one.
  bool is_warm = false;
  /// The only phase that was timed, if any.
  std::string phase;
  Rounds rounds;
  std::optional<double> most_ratio;
  std::string commit;
  std::string machine;
  std::string command;
  std::vector<Comparison> comparisons;
  /// The rows that expect an error, and so have no residual to judge.
  std::size_t skipped = 0;

  bool passes() const;
};

/// The processor, its cores, the memory and the system.
std::string describe_machine(std::size_t cores);

}  // namespace hopacsota::sim
