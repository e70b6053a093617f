#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hopacsota::core {

enum class Grouping : std::uint8_t { left, right };

/// An infix operator binds like the longest rule that it starts with, leading dots aside. A higher level binds tighter.
struct OperatorRule {
  std::string_view spelling;
  std::uint8_t level;
  Grouping grouping = Grouping::left;
};

inline constexpr std::uint8_t comma_level = 6;

inline constexpr auto shared_operators = std::to_array<OperatorRule>({
    {".", 2, Grouping::right},
    {"<-", 4},
    {",", comma_level, Grouping::right},
    {":>", 35, Grouping::right},
    {":?>", 35, Grouping::right},
    {"=", 40},
    {"`=", 40},
    {"<", 40},
    {">", 40},
    {"<<<", 40},
    {">>>", 40},
    {"&&&", 40},
    {"|||", 40},
    {"^", 45, Grouping::right},
    {"::", 50, Grouping::right},
    {"+", 60},
    {"-", 60},
    {"*", 70},
    {"/", 70},
    {"%", 70},
    {"**", 80, Grouping::right},
});

inline constexpr auto upstream_operators = std::to_array<OperatorRule>({
    {"|>", 10},
    {">>", 10},
    {"<|", 10, Grouping::right},
    {"<<", 10, Grouping::right},
    {"||", 20, Grouping::right},
    {"&&", 30, Grouping::right},
});

inline constexpr auto single_flight_operators = std::to_array<OperatorRule>({
    {"||", 20},
    {"&&", 30},
    {"|>", 41},
    {"||>", 41},
    {"|||>", 41},
    {"<|", 41, Grouping::right},
    {"<|>", 42},
    {"</>", 43},
    {">>", 45},
    {"<<", 45},
});

}  // namespace hopacsota::core
