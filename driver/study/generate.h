#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::driver::generate {

enum class Shape : std::uint8_t {
  /// `main` calls every module, and each has six levels of join points.
  independent,
  /// Each module has one join point, which calls the module before it.
  chain,
  /// Layers of modules. Each is a diamond of four join points over two modules of the layer below.
  diamonds,
  /// As `independent`, but a few modules weigh up to a hundred times more than most.
  skewed,
};
inline constexpr std::array<std::string_view, 4> shape_names = {"independent", "chain", "diamonds", "skewed"};

struct Recipe {
  Shape shape = Shape::independent;
  /// At least one.
  std::uint64_t modules = 10;
  std::uint64_t seed = 0;
  /// The share of the methods whose callers have to wait for their type, from 0 to 1.
  double unannotated = 0.25;
  /// The rounds of compile-time arithmetic in a typical method.
  std::uint64_t weight = 20;
};

struct File {
  std::string name;
  std::string text;

  bool operator==(const File&) const = default;
};

inline constexpr std::string_view entry_name = "main.spi";
/// The first line of every file starts with it.
inline constexpr std::string_view mark = "// Made by hopacsota generate";

/// The files of a package that builds in both dialects and for both backends.
std::vector<File> package_of(const Recipe& recipe);

}  // namespace hopacsota::driver::generate
