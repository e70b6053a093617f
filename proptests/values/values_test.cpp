// `RC_PARAMS="max_success=500" build/release/value_programs_test` is the long mode, and `$HOPACSOTA` may name another
// build of the program. A failure is shrunk, and left as a package in `build/release/counterexamples/values/`.

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "proptests/values/generate.h"
#include "proptests/values/shrink.h"
#include "proptests/values/trial.h"

namespace hopacsota::proptests::values {
namespace {

using testing::HasSubstr;
using testing::Optional;

std::string program() {
  const char* named = std::getenv("HOPACSOTA");
  return named != nullptr ? named : PROGRAM;
}

TEST(GeneratedValues, AreInCWhatTheyFoldTo) {
  const std::filesystem::path saved = COUNTEREXAMPLES "/values";
  const bool holds = rc::check([&] {
    const Batch batch = *any_batch();
    if (const std::optional<std::string> fault = fault_in(batch, program())) {
      // The last failure is the smallest.
      write_package(batch, saved);
      RC_FAIL(*fault);
    }
  });
  EXPECT_TRUE(holds) << "The package is in " << saved;
}

/// A term that folds to 0, and is the macro at run time.
std::optional<std::string> fault_in_macro(const std::string& macro) {
  const Term term{{"i32"}, "if var_is (staged 0i32) then ($'" + macro + "' : i32) else 0"};
  return fault_in({"upstream", {term}}, program());
}

TEST(ATrial, FindsEachKindOfFault) {
  EXPECT_EQ(fault_in_macro("0"), std::nullopt);
  EXPECT_THAT(fault_in_macro("1"), Optional(HasSubstr("term 0 is 0 folded, but 1 at run time")));
  EXPECT_THAT(fault_in_macro("isatty(-1)"), Optional(HasSubstr("implicit-function-declaration")));
  EXPECT_THAT(fault_in_macro("0; volatile int big = INT32_MAX; ++big"), Optional(HasSubstr("integer overflow")));
  EXPECT_THAT(fault_in_macro("0; for (int n = 0; n < 9; ++n) *(volatile char *)malloc(1) = 0"),
              Optional(HasSubstr("leak")));
  EXPECT_THAT(fault_in_macro("__has_builtin(__builtin_assume)"), Optional(HasSubstr("with clang")));
}

TEST(ABatch, ShrinksToOneSmallTerm) {
  const auto slices = [](const Batch& batch) { return source_of(batch).find("slice") != std::string::npos; };
  const rc::Shrinkable<Batch> batch = rc::gen::suchThat(any_batch(), slices)(rc::Random(), rc::kNominalSize);
  const Batch smallest = rc::shrinkable::findLocalMin(batch, slices).first;
  ASSERT_EQ(smallest.terms.size(), 1);
  EXPECT_EQ(size_of(smallest.terms[0]), 4) << source_of(smallest);
}

}  // namespace
}  // namespace hopacsota::proptests::values
