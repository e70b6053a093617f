// Most faults need a thread to stop between two of its operations that conflict with another's. So the best place to
// hold it is a later one of those; at its first, a hold only changes the order in which threads start.

#include "sim/threads/census.h"

#include <algorithm>
#include <map>
#include <set>

namespace hopacsota::sim {
namespace {

using threads::Operation;
using threads::SiteRecord;

bool conflicts(const SiteRecord& record) {
  if (record.operation == Operation::unlock || record.operation == Operation::once) return false;
  return is_plain(record.operation) ? record.is_racy : record.is_shared;
}

/// The sites in the order that they were first seen, each with all that any run found of it.
std::vector<SiteRecord> merged_sites(std::span<const Observation* const> runs) {
  std::vector<SiteRecord> sites;
  std::map<threads::Site, std::size_t> places;
  for (const Observation* run : runs) {
    for (const SiteRecord& record : run->sites) {
      const auto [place, is_new] = places.try_emplace(record.site, sites.size());
      if (is_new) sites.push_back(record);
      SiteRecord& known = sites[place->second];
      known.is_shared |= record.is_shared;
      known.is_racy |= record.is_racy;
      known.visits = std::max(known.visits, record.visits);
    }
  }
  return sites;
}

}  // namespace

Census::Census(std::span<const Observation* const> runs) {
  std::vector<Hold> firsts;
  std::vector<Hold> others;
  std::set<std::uint32_t> begun;
  for (const SiteRecord& record : merged_sites(runs)) {
    if (is_plain(record.operation) && !record.is_shared) {
      private_sites.push_back(record.site);
      continue;
    }
    decisions += record.visits;
    if (!conflicts(record)) {
      if (!is_plain(record.operation) && record.operation != Operation::exit)
        others.push_back({record.site, 0, record.visits});
    } else if (!begun.insert(record.first_thread).second) {
      holds.push_back({record.site, 0, record.visits});
    } else {
      if (record.is_repeated) holds.push_back({record.site, 1, record.visits});
      firsts.push_back({record.site, 0, record.visits});
    }
  }
  holds.insert(holds.end(), firsts.begin(), firsts.end());
  holds.insert(holds.end(), others.begin(), others.end());
  std::ranges::sort(private_sites);
}

}  // namespace hopacsota::sim
