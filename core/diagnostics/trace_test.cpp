#include "core/diagnostics/trace.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace hopacsota::core {
namespace {

Span frame(std::uint32_t offset, std::uint32_t file = 0) { return {static_cast<FileId>(file), offset, offset + 1}; }

std::size_t frames_in(const std::vector<TraceLine>& lines) {
  std::size_t count = 0;
  for (const TraceLine& line : lines) count += std::max<std::size_t>(line.hidden, 1);
  return count;
}

TEST(Trace, IsShownInnermostFirst) {
  const std::vector<TraceLine> lines = fold_trace(std::vector{frame(1), frame(2), frame(3)});
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines.front().frame.begin, 3);
  EXPECT_EQ(lines.back().frame.begin, 1);
}

TEST(Trace, FoldsACycleAndNamesItsLength) {
  std::vector<Span> trace = {frame(9)};
  for (std::uint32_t count = 0; count < 3000; ++count) trace.push_back(frame(count % 3));
  const std::vector<TraceLine> lines = fold_trace(trace);
  EXPECT_LT(lines.size(), 10);
  EXPECT_EQ(std::ranges::count(lines, 3, &TraceLine::period), 1);
  EXPECT_EQ(frames_in(lines), trace.size());
}

TEST(Trace, KeepsTheInnermostFrameOfEachFileInALongOne) {
  std::vector<Span> trace;
  for (std::uint32_t count = 0; count < 500; ++count) trace.push_back(frame(count, count == 250 ? 1 : 0));
  const std::vector<TraceLine> lines = fold_trace(trace);
  EXPECT_LT(lines.size(), 50);
  EXPECT_TRUE(std::ranges::any_of(lines, [](const TraceLine& line) { return line.frame.begin == 250; }));
  EXPECT_EQ(frames_in(lines), trace.size());
}

}  // namespace
}  // namespace hopacsota::core
