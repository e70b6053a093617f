#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace hopacsota::reports {

struct Screen {
  struct Size {
    std::size_t columns = 80;
    std::size_t rows = 24;
  };

  std::function<void(std::string_view)> write;
  /// Empty if the screen is a log, whose cursor cannot move.
  std::function<Size()> size;
};

/// Removes a live display at any moment. Between frames the cursor rests at the frame's start, and no mode is set.
inline constexpr std::string_view erase_display = "\r\x1b[J";

/// What paints the lines over the frame before, cut to fit the screen.
std::string frame_text(const std::vector<std::string>& lines, Screen::Size size);

/// Redraws some lines from a thread of its own, ten times a second, and erases them when it is destroyed.
/// A log gets the first line once a second.
class LiveDisplay {
 public:
  LiveDisplay(Screen screen, std::function<std::vector<std::string>()> lines);
  LiveDisplay(const LiveDisplay&) = delete;
  LiveDisplay& operator=(const LiveDisplay&) = delete;
  ~LiveDisplay();

 private:
  void draw();

  Screen screen_;
  std::function<std::vector<std::string>()> lines_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::thread painter_;
};

}  // namespace hopacsota::reports
