#include "proptests/values/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace hopacsota::proptests::values {
namespace {

using namespace std::string_view_literals;

bool is_signed(const Type& number) { return number.name[0] == 'i'; }
bool is_float(const Type& number) { return number.name[0] == 'f'; }

std::uint64_t most_of(const Type& integer) { return ~0ULL >> (64 - width_of(integer) + (is_signed(integer) ? 1 : 0)); }
std::int64_t least_of(const Type& integer) { return is_signed(integer) ? ~most_of(integer) : 0; }

/// The low bits are the value.
std::string integer_text(const Type& type, std::uint64_t bits) {
  const int spare = 64 - width_of(type);
  if (is_signed(type)) return fmt::format("({}{})", static_cast<std::int64_t>(bits << spare) >> spare, type.name);
  return fmt::format("{}{}", bits << spare >> spare, type.name);
}

/// Spiral has no exponents, so this has all the digits.
std::string float_text(const Type& type, double value) {
  if (type.name == "f32") value = static_cast<float>(value);
  if (std::isinf(value)) return fmt::format("({}inf : {})", value < 0 ? "-" : "", type.name);
  const int decimals = value == 0 ? 1 : std::max(1, 17 - static_cast<int>(std::log10(std::abs(value))));
  return fmt::format("({:.{}f}{})", value, decimals, type.name);
}

std::string integer_literal(const Type& type, rc::Random& random) {
  const std::uint64_t most = most_of(type);
  const std::uint64_t bits = random.next();
  return integer_text(type, pick(random, std::array<std::uint64_t, 10>{0, 1, ~0ULL, most, most + 1, most - 1, bits % 16,
                                                                       bits, bits, 1ULL << bits % width_of(type)}));
}

template <class Float>
double magnitude(rc::Random& random) {
  using Range = std::numeric_limits<Float>;
  if (random.next() % 3 == 0) return static_cast<double>(random.next() % 100'000) / 1000;
  return pick(random, std::array<double, 14>{0, 0, 0, 1, 1, 0.1, 1e-5, 1e9, 1e17, 0x1p24 + 1, Range::max(),
                                             Range::min(), Range::denorm_min(), Range::infinity()});
}

std::string string_literal(rc::Random& random) {
  // The last three are in one order by UTF-8 bytes, and in another by UTF-16 code units.
  static constexpr std::array pieces = {"a"sv,  "b"sv,     "7"sv,     " "sv,      R"(\")"sv, "'"sv,  R"(\\)"sv,
                                        "%s"sv, R"(\n)"sv, R"(\t)"sv, "?\?/"sv,   "?\?="sv,  "*/"sv, "\x01"sv,
                                        "$0"sv, "é"sv,     "漢"sv,    "\uFF5E"sv, "😀"sv};
  std::string text = "\"";
  for (auto count = random.next() % 5; count > 0; --count) text += pick(random, pieces);
  return text + '"';
}

}  // namespace

int width_of(const Type& number) { return std::stoi(std::string(number.name.substr(1))); }

std::string literal_of(const Type& type, rc::Random& random) {
  if (type.name == "()") return "()";
  if (type.name == "bool") return random.next() % 2 == 0 ? "true" : "false";
  if (type.name == "string") return string_literal(random);
  if (type.name == "char") {
    return fmt::format("'{}'", pick(random, std::array{"a", "Z", "0", " ", "~", "?", "\"", R"(\')", R"(\\)", R"(\n)"}));
  }
  if (!is_float(type)) return integer_literal(type, random);
  const double value = type.name == "f32" ? magnitude<float>(random) : magnitude<double>(random);
  return float_text(type, random.next() % 2 == 0 ? value : -value);
}

std::string shared_range(const Type& from, const Type& to) {
  if (!is_float(from)) {
    const Type& bound = is_float(to) ? from : to;
    return integer_text(from, std::max(least_of(from), least_of(bound))) + " " +
           integer_text(from, std::min(most_of(from), most_of(bound)));
  }
  if (is_float(to)) {
    const double most =
        width_of(to) < width_of(from) ? std::numeric_limits<float>::max() : std::numeric_limits<double>::infinity();
    return float_text(from, -most) + " " + float_text(from, most);
  }
  const double past = std::ldexp(1, width_of(to) - (is_signed(to) ? 1 : 0));
  const double most = from.name == "f32" ? std::nextafter(static_cast<float>(past), 0.0F) : std::nextafter(past, 0.0);
  return float_text(from, static_cast<double>(least_of(to))) + " " + float_text(from, most);
}

}  // namespace hopacsota::proptests::values
