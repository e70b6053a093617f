#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/name_index.h"

namespace hopacsota::core {

/// The fields of a record, or of a record type, between updates. Finding one, setting one and copying the draft take
/// constant time: copies share a log of changes, and each sees the part that was there when it was last changed.
template <class Member>
class RecordDraft {
 public:
  struct Entry {
    Name name;
    std::uint32_t rank = 0;
    Member member = {};
  };

  std::size_t size() const { return size_; }

  /// The pointer holds until a copy is changed.
  const Entry* find(Name name) const {
    const std::uint32_t change = latest(name);
    return change == none ? nullptr : &log_->changes[change].entry;
  }

  /// A field that is there keeps its rank.
  void set(Entry entry) {
    // Another copy has gone on from here, or the log is mostly out of date.
    if (length_ != log_->changes.size() || length_ > 2 * size_) start_anew();
    const std::uint32_t earlier = latest(entry.name);
    if (earlier != none) entry.rank = log_->changes[earlier].entry.rank;
    log_->changes.push_back({entry, earlier == none ? size_++ : log_->changes[earlier].position, earlier});
    ++length_;
  }

  /// In the order in which they were first set.
  std::vector<Entry> entries() const {
    std::vector<Entry> entries(size_);
    for (std::uint32_t index = 0; index < length_; ++index)
      entries[log_->changes[index].position] = log_->changes[index].entry;
    return entries;
  }

 private:
  static constexpr std::uint32_t none = NameIndex::none;

  struct Change {
    Entry entry;
    std::uint32_t position;
    /// The change of the same field before this one.
    std::uint32_t earlier;
  };
  struct Log {
    std::vector<Change> changes;
    NameIndex index;
  };

  std::uint32_t latest(Name name) const {
    std::uint32_t change = log_->index.find(log_->changes, name, [](const Change& each) { return each.entry.name; });
    while (change != none && change >= length_) change = log_->changes[change].earlier;
    return change;
  }

  void start_anew() {
    const std::vector<Entry> kept = entries();
    log_ = std::make_shared<Log>();
    for (length_ = 0; length_ < size_; ++length_) log_->changes.push_back({kept[length_], length_, none});
  }

  std::shared_ptr<Log> log_ = std::make_shared<Log>();
  std::uint32_t length_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace hopacsota::core
