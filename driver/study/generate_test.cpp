#include "driver/study/generate.h"

#include <gtest/gtest.h>

namespace hopacsota::driver::generate {
namespace {

std::size_t occurrences(const Recipe& recipe, std::string_view word) {
  std::size_t count = 0;
  for (const File& file : package_of(recipe)) {
    for (auto at = file.text.find(word); at != std::string::npos; at = file.text.find(word, at + 1)) ++count;
  }
  return count;
}

TEST(Generate, IsAFunctionOfItsSeed) {
  EXPECT_EQ(package_of({.seed = 7}), package_of({.seed = 7}));
  EXPECT_NE(package_of({.seed = 7}), package_of({.seed = 8}));
}

TEST(Generate, LeavesExactlyTheAskedShareUnannotated) {
  for (const std::size_t quarters : {0, 1, 2, 4}) {
    const Recipe recipe{.modules = 100, .unannotated = static_cast<double>(quarters) / 4};
    EXPECT_EQ(occurrences(recipe, "real join"), 150 * quarters);
    EXPECT_EQ(occurrences(recipe, "\nlet "), 600 - 150 * quarters);
  }
}

TEST(Generate, CallsEveryModuleInEveryShape) {
  for (const Shape shape : {Shape::independent, Shape::chain, Shape::diamonds, Shape::skewed}) {
    for (const std::uint64_t modules : {1, 2, 11}) {
      for (std::uint64_t index = 0; index < modules; ++index) {
        EXPECT_GT(occurrences({shape, modules}, " m" + std::to_string(index) + ".top "), 0);
      }
    }
  }
}

}  // namespace
}  // namespace hopacsota::driver::generate
