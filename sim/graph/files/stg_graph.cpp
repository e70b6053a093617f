#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "os/files.h"
#include "sim/graph/graph_files.h"

namespace hopacsota::sim {
namespace {

/// The numbers of a file, one after another, past blanks and comments.
class Numbers {
 public:
  explicit Numbers(std::string_view text) : rest_(os::without_byte_order_mark(text)) {}

  bool at_end() {
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      if (rest_[0] == '#')
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size() - 1));
      else if (!is_blank(rest_[0]))
        return false;
      if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) ++line_;
    }
    return true;
  }

  /// `what` is put into words only for an error.
  std::uint64_t next(const char* what, std::size_t task) {
    const auto expected = [&] { return fmt::format(fmt::runtime(what), task); };
    if (at_end()) fail(fmt::format("the file ends where {} should be", expected()));
    const std::string_view word = rest_.substr(0, std::ranges::find_if(rest_, is_blank) - rest_.begin());
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc{} || end != word.data() + word.size()) {
      constexpr std::size_t longest = 40;
      fail(fmt::format("{} must be a whole number that is not negative, and is `{}`", expected(),
                       word.substr(0, longest)));
    }
    rest_.remove_prefix(word.size());
    return number;
  }

  [[noreturn]] void fail(std::string_view message) const { throw BadGraph(fmt::format("line {}: {}", line_, message)); }

 private:
  static bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

  std::string_view rest_;
  std::size_t line_ = 1;
};

/// Gives the task's cost, and replaces `predecessors` with its own.
Cost read_row(Numbers& numbers, std::uint64_t task, std::uint64_t last, std::vector<std::uint64_t>& predecessors) {
  if (const std::uint64_t id = numbers.next("the row of task {}", task); id != task) {
    numbers.fail(fmt::format("the row of task {} should come next, and this is that of task {}", task, id));
  }
  const Cost cost = numbers.next("the cost of task {}", task);
  predecessors.clear();
  for (std::uint64_t count = numbers.next("the number of predecessors of task {}", task); count > 0; --count) {
    const std::uint64_t predecessor = predecessors.emplace_back(numbers.next("a predecessor of task {}", task));
    if (predecessor > last)
      numbers.fail(fmt::format("task {} comes after task {}, but the last is task {}", task, predecessor, last));
  }
  return cost;
}

}  // namespace

// Every task starts at once, and at no cost awaits its predecessors. The format's first and last tasks are no bodies,
// unless a file gives them a cost or puts them between others.
TaskGraph read_stg_graph(std::string_view text) {
  Numbers numbers(text);
  const std::uint64_t inner_tasks = numbers.next("the number of tasks", 0);
  if (inner_tasks >= UINT32_MAX - 2) numbers.fail("there are too many tasks");
  const std::uint64_t last = inner_tasks + 1;
  TaskGraph graph;
  graph.unit = "units";
  std::uint64_t first = 0;
  bool is_last_awaited = false;
  std::vector<std::uint64_t> predecessors;
  for (std::uint64_t task = 0; task <= last; ++task) {
    const Cost cost = read_row(numbers, task, last, predecessors);
    is_last_awaited = is_last_awaited || std::ranges::count(predecessors, last) != 0;
    if (task == 0 && cost == 0 && predecessors.empty()) first = 1;
    if (task < first || (task == last && cost == 0 && !is_last_awaited)) continue;
    graph.origins.push_back({"task", "task " + std::to_string(task), ""});
    graph.shape.add_body(task - first, cost);
    for (const std::uint64_t predecessor : predecessors) {
      if (predecessor >= first)
        graph.shape.add_reference({0, static_cast<BodyIndex>(predecessor - first), Need::await});
    }
  }
  if (!numbers.at_end()) numbers.fail(fmt::format("there is more after task {}, which should be the last", last));
  std::vector<BodyIndex>& roots = graph.shape.stages.emplace_back().roots;
  roots.resize(graph.shape.size());
  std::iota(roots.begin(), roots.end(), 0);
  return graph;
}

}  // namespace hopacsota::sim
