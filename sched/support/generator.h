#pragma once

#include <cstdint>
#include <string_view>

namespace hopacsota::sched {

/// SplitMix64. Its output is specified, so a seed means the same with any compiler and library.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : state_(seed) {}

  /// Each phase has a stream of its own, so its schedule is the same whether or not the phases before it ran.
  static Generator for_phase(std::uint64_t seed, std::string_view phase) {
    Generator generator(seed);
    for (const char character : phase) generator.state_ = generator.next() + static_cast<unsigned char>(character);
    return generator;
  }

  std::uint64_t next() {
    std::uint64_t word = state_ += 0x9e3779b97f4a7c15U;
    word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31U);
  }

  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
  }

 private:
  std::uint64_t state_;
};

}  // namespace hopacsota::sched
