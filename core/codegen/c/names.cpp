#include "core/codegen/c/names.h"

#include <algorithm>
#include <array>
#include <span>

namespace hopacsota::core::codegen {
namespace {

/// `words` has a space before and after each word.
bool is_among(std::string_view word, std::string_view words) {
  return words.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Names that end in a digit, and that our headers declare or a compiler knows without any. `digits` is where those at
/// its end start.
bool is_of_library(std::string_view name, std::size_t digits) {
  static constexpr auto whole = std::to_array<std::string_view>(
      {"atan2", "drand48", "erand48", "exp10",   "exp2",    "expm1", "j0",     "j1",      "jrand48", "lcong48",
       "log10", "log2",    "lrand48", "mrand48", "nrand48", "pow10", "seed48", "srand48", "y0",      "y1"});
  static constexpr auto widths = std::to_array<std::string_view>({"f16", "f32", "f64", "f128", "d32", "d64", "d128"});
  constexpr std::string_view of_every_width =
      " acos acosh asin asinh atan atan2 atanh cabs cacos cacosh carg casin casinh catan catanh cbrt ccos ccosh ceil"
      " cexp clog conj copysign cos cosh cpow cproj csin csinh csqrt ctan ctanh erf erfc exp exp2 expm1 fabs fdim"
      " finite floor fma fmax fmin fmod frexp hypot ilogb isinf isnan ldexp lgamma llrint llround log log10 log1p log2"
      " logb lrint lround modf nan nearbyint nextafter pow remainder remquo rint round roundeven scalbln scalbn signbit"
      " sin sinh sqrt strfrom strto tan tanh tgamma trunc ";
  const auto is_in = [](std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view each) { return each[0] == word[0] && each == word; });
  };
  return is_in(name, whole) ||
         (is_in(name.substr(digits - 1), widths) && is_among(name.substr(0, digits - 1), of_every_width));
}

bool is_generated(std::string_view stem) { return stem == "v" || stem == "tmp" || stem == "method_while"; }

bool is_lower_case(char letter) { return letter >= 'a' && letter <= 'z'; }

/// Capitals start the names of our types and of the library's macros, and two underscores those of the compiler.
std::string as_identifier(std::string_view wanted) {
  std::string name(wanted);
  std::ranges::replace_if(
      name, [](char each) { return !is_lower_case(each) && (each < 'A' || each > 'Z') && !is_digit(each); }, '_');
  const std::size_t start = name.find_first_not_of('_');
  if (start == std::string::npos) return "method";
  return start <= 1 && is_lower_case(name[start]) ? name : "method_" + name;
}

}  // namespace

std::string CFunctionNames::fresh(std::string_view wanted, std::size_t number) {
  for (std::string stem = as_identifier(wanted);; stem += '_') {
    std::string name = stem + std::to_string(number);
    const std::size_t digits = name.rend() - std::find_if_not(name.rbegin(), name.rend(), is_digit);
    if (!is_of_library(name, digits) && !is_generated(std::string_view(name).substr(0, digits)) &&
        taken_.insert(name).second)
      return name;
  }
}

}  // namespace hopacsota::core::codegen
