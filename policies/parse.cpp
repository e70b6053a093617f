#include "policies/parse.h"

#include <fmt/core.h>

#include <charconv>
#include <span>
#include <utility>

#include "policies/depart.h"
#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

class Spelling {
 public:
  explicit Spelling(std::string_view text) : text_(text), parts_(split(text, ':')) {}

  sched::Policy policy() const {
    const std::string_view name = parts_[0];
    if (name == "inline" || name == "dfs" || name == "bfs") {
      require(parts_.size() == 1, name);
      return name == "inline" ? sched::Policy{} : name == "dfs" ? dfs() : bfs();
    }
    if (name == "random") {
      require(parts_.size() == 2, "random:SEED");
      return random(seed());
    }
    if (name == "tbb") {
      require(parts_.size() <= 2, "tbb or tbb:N");
      return parts_.size() == 1 ? tbb() : tbb(workers());
    }
    if (name == "sim" || name == "pct") {
      require(parts_.size() == 3, fmt::format("{}:SEED:N", name));
      const std::uint64_t first = seed();
      return (name == "sim" ? sim : pct)(first, workers());
    }
    if (name != "depart") refuse("no policy has this name");
    require(parts_.size() >= 2, departure_form);
    const std::uint64_t first = seed();
    return depart(first, departures());
  }

 private:
  static constexpr std::string_view departure_form = "depart:SEED[:PHASE:DECISION-CHOICE...]";

  [[noreturn]] void refuse(std::string_view why) const {
    throw BadSpelling(fmt::format("`{}` is not a policy: {}; accepted: {}", text_, why, accepted_spellings));
  }

  void require(bool holds, std::string_view form) const {
    if (!holds) refuse(fmt::format("write it as {}", form));
  }

  std::uint64_t number(std::string_view digits, std::string_view what, std::uint64_t least = 0,
                       std::uint64_t most = UINT64_MAX) const {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{} || end != digits.data() + digits.size() || value < least || value > most) {
      refuse(fmt::format("{} `{}` is not a whole number from {} to {}", what, digits, least, most));
    }
    return value;
  }

  std::uint64_t seed() const { return number(parts_[1], "the seed"); }
  std::size_t workers() const { return number(parts_.back(), "the count of workers", 1, most_workers); }

  std::vector<Departure> departures() const {
    std::vector<Departure> departures;
    std::string_view phase;
    bool is_complete = true;
    for (const std::string_view part : std::span(parts_).subspan(2)) {
      if (part.empty() || part[0] < '0' || part[0] > '9') {
        require(std::exchange(is_complete, false), departure_form);
        phase = part;
        continue;
      }
      const std::vector<std::string_view> pair = split(part, '-');
      require(pair.size() == 2 && !phase.empty(), departure_form);
      departures.push_back({std::string(phase), number(pair[0], "the decision"), number(pair[1], "the choice")});
      is_complete = true;
    }
    require(is_complete, departure_form);
    return departures;
  }

  std::string_view text_;
  std::vector<std::string_view> parts_;
};

}  // namespace

sched::Policy parse(std::string_view spelling) { return Spelling(trimmed(spelling)).policy(); }

std::vector<sched::Policy> parse_list(std::string_view spellings) {
  std::vector<sched::Policy> policies;
  for (const std::string_view spelling : split(spellings, ',')) policies.push_back(parse(spelling));
  return policies;
}

}  // namespace hopacsota::policies
