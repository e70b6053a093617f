#pragma once

// The list scheduler's two queues of bodies. They hold up to every body of a graph, where a binary heap spends most of
// its time on cache misses. In both, the smallest key leaves first, and equal keys leave in the order that they came.

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "sim/graph/graph.h"

namespace hopacsota::sim {

/// A heap with four children to a node.
class RankQueue {
 public:
  struct Entry {
    std::uint64_t rank;
    std::uint32_t ticket;
    BodyIndex body;

    /// As one number, so that comparing takes no branch.
    __uint128_t key() const { return __uint128_t{rank} << 64U | ticket; }
    bool operator<(const Entry& other) const { return key() < other.key(); }
  };

  bool empty() const { return entries_.empty(); }
  BodyIndex top() const { return entries_.front().body; }

  /// The bodies of which one is next after the top.
  std::span<const Entry> runners_up() const {
    return std::span(entries_).subspan(1, std::min(arity, entries_.size() - 1));
  }

  void push(std::uint64_t rank, BodyIndex body) {
    entries_.emplace_back();
    rise(entries_.size() - 1, {rank, tickets_++, body});
  }

  void pop() {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (entries_.empty()) return;
    std::size_t hole = 0;
    for (std::size_t first = 1; first < entries_.size(); first = hole * arity + 1) {
      std::size_t least = first;
      for (std::size_t child = first + 1; child < std::min(first + arity, entries_.size()); ++child) {
        least = entries_[child] < entries_[least] ? child : least;
      }
      entries_[hole] = entries_[least];
      hole = least;
    }
    rise(hole, last);
  }

 private:
  static constexpr std::size_t arity = 4;

  void rise(std::size_t hole, const Entry& entry) {
    for (; hole > 0 && entry < entries_[(hole - 1) / arity]; hole = (hole - 1) / arity) {
      entries_[hole] = entries_[(hole - 1) / arity];
    }
    entries_[hole] = entry;
  }

  std::vector<Entry> entries_;
  std::uint32_t tickets_ = 0;
};

/// A radix heap: a time lies in the bucket of the highest bit in which it differs from the present.
class TimeQueue {
 public:
  bool empty() const { return used_ == 0; }

  /// The time is after the present.
  void push(Cost time, BodyIndex body) {
    const int bucket = std::bit_width(time ^ now_) - 1;
    buckets_[bucket].push_back({time, body});
    used_ |= std::uint64_t{1} << bucket;
  }

  /// Moves the present to the earliest time, which it returns, and sets `due` to the bodies of that time.
  Cost advance(std::vector<BodyIndex>& due) {
    std::vector<Entry>& earliest = buckets_[std::countr_zero(used_)];
    used_ &= used_ - 1;
    now_ = std::ranges::min(earliest, {}, &Entry::time).time;
    due.clear();
    for (const auto [time, body] : earliest) time == now_ ? due.push_back(body) : push(time, body);
    earliest.clear();
    return now_;
  }

 private:
  struct Entry {
    Cost time;
    BodyIndex body;
  };

  std::array<std::vector<Entry>, 64> buckets_;
  std::uint64_t used_ = 0;
  Cost now_ = 0;
};

}  // namespace hopacsota::sim
