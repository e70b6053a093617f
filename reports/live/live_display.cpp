#include "reports/live/live_display.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <system_error>

#include "reports/format/table.h"

namespace hopacsota::reports {
namespace {

/// A line that reached the last column would wrap, and the frame would creep.
std::string fitted(std::string_view line, std::size_t columns) {
  std::string text = printable(line.substr(0, columns * 4));
  while (!text.empty() && display_width(text) >= columns) {
    while ((text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text;
}

}  // namespace

std::string frame_text(const std::vector<std::string>& lines, Screen::Size size) {
  const std::size_t count = std::min(lines.size(), std::max<std::size_t>(size.rows, 2) - 1);
  std::string text = "\r";
  for (std::size_t index = 0; index < count; ++index) text += fitted(lines[index], size.columns) + "\x1b[K\r\n";
  return text + (count == 0 ? "\x1b[J" : fmt::format("\x1b[J\x1b[{}A", count));
}

LiveDisplay::LiveDisplay(Screen screen, std::function<std::vector<std::string>()> lines)
    : screen_(std::move(screen)), lines_(std::move(lines)) {
  try {
    painter_ = std::thread([this] { draw(); });
  } catch (const std::system_error&) {
    // The machine has no thread to spare, and the work goes on unseen.
  }
}

LiveDisplay::~LiveDisplay() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  if (painter_.joinable()) painter_.join();
}

void LiveDisplay::draw() {
  const std::chrono::milliseconds period(screen_.size ? 100 : 1000);
  std::unique_lock lock(mutex_);
  const auto has_ended = [&] { return ended_.wait_for(lock, period, [this] { return has_ended_; }); };
  if (screen_.size) {
    do screen_.write(frame_text(lines_(), screen_.size()));
    while (!has_ended());
    screen_.write(erase_display);
  } else {
    while (!has_ended()) screen_.write(printable(lines_().at(0)) + '\n');
  }
}

}  // namespace hopacsota::reports
