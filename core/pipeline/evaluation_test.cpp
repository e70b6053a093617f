// What the partial evaluator folds, shares and specializes.

#include <gmock/gmock.h>

#include "core/pipeline/test_workspace.h"

namespace hopacsota::core {
namespace {

using testing::HasSubstr;

class Evaluation : public testing::Test, protected test::Workspace {
 protected:
  std::string of(const std::string& body) {
    write_bottom_up_main("inl main () = " + body + "\n");
    return result();
  }

  std::uint64_t methods_of(const std::string& source) {
    write_bottom_up_main(source);
    return build().statistics.bodies["method"];
  }
};

TEST_F(Evaluation, WrapsIntegersAtTheirWidth) {
  EXPECT_EQ(of("200u8 + 100u8"), "44uy\n");
  EXPECT_EQ(of("2147483647 + 1"), "-2147483648\n");
  EXPECT_EQ(of("-2147483648 / -1"), "-2147483648\n");
  EXPECT_EQ(of("1 / 0"), "EEV0008 ");
}

TEST_F(Evaluation, PrintsFloatsInTheirShortestForm) {
  EXPECT_EQ(of("0.1f64 + 0.2f64"), "0.30000000000000004\n");
  EXPECT_EQ(of("0.1f32 + 0.2f32"), "0.3f\n");
  EXPECT_EQ(of("100000000000000000f64"), "1E+17\n");
}

TEST_F(Evaluation, GoesFromLeftToRight) {
  EXPECT_EQ(of("(print_static .f . fun _ => 7) ((print_static .a . 1), (print_static .b . 2))"), ".f\n.a\n.b\n7\n");
}

TEST_F(Evaluation, SharesASubexpressionOnlyWhereItIsInScope) {
  const auto products = [&](const std::string& body) {
    const std::string code = of("inl ~n = 3 in inl ~b = true in " + body);
    return std::ranges::count(code, '*');
  };
  EXPECT_EQ(products("n * n + n * n"), 1);
  EXPECT_EQ(products("inl s = n * n in if b then n * n else s + 1"), 1);
  EXPECT_EQ(products("(if b then n * n else 0) + n * n"), 2);
}

TEST_F(Evaluation, SpecializesOnStaticValuesAndOnTheSharingOfVariables) {
  const std::string add = "inl add a b = join a + b\ninl main () =\n    inl ~x = 1\n    inl ~y = 2\n    ";
  EXPECT_EQ(methods_of(add + "add x y + add y x"), 1);
  EXPECT_EQ(methods_of(add + "add x y + add x x"), 2);
  EXPECT_EQ(methods_of(add + "add x 1 + add y 1 + add x 2"), 2);
}

TEST_F(Evaluation, NeedsAnAnnotationOnlyForRecursion) {
  write_bottom_up_main("inl rec loop n = join loop n\ninl main () = loop 1");
  EXPECT_EQ(result(), "EJP0020 ");
  write_bottom_up_main("inl rec loop n : i32 = join loop n\ninl main () = loop 1");
  EXPECT_THAT(result(), HasSubstr("let rec method0"));
}

TEST_F(Evaluation, CountsOnlyCallsThatAreNoTailCallsAsDepth) {
  options.limits.inline_depth = 50;
  write_bottom_up_main("inl rec down n = if n = 0 then 7 else down (n - 1)\ninl main () = down 5000");
  EXPECT_EQ(result(), "7\n");
  write_bottom_up_main("inl rec down n = if n = 0 then 7 else 0 + down (n - 1)\ninl main () = down 5000");
  EXPECT_EQ(result(), "EJP0011 ");
}

TEST_F(Evaluation, StartsEachBodyAtDepthZero) {
  options.limits.inline_depth = 50;
  write_bottom_up_main(R"(
inl rec down n last = if n = 0 then last () else 1 + down (n - 1) last
inl main () = down 40 (fun () => join down 40 (fun () => 0)))");
  EXPECT_THAT(result(), HasSubstr("    40\n"));
}

TEST_F(Evaluation, ValidatesADiscardedArmOncePerVisitOrOncePerKey) {
  options.dialect = &single_flight_dialect;
  write_bottom_up_main(R"(
inl pick () =
    !!!!BackendSwitch({Fsharp = (fun () => 1); Python = (fun () => print_static .validated . 2)})
inl main () = pick () + pick ())");
  options.validation = Validation::in_place;
  EXPECT_EQ(result(), ".validated\n.validated\n2\n");
  options.validation = Validation::cached;
  EXPECT_EQ(result(), ".validated\n2\n");
}

TEST_F(Evaluation, OrdersFieldsByNameOrAsDeclared) {
  EXPECT_EQ(of("{b = 1; a = 2}"), "struct (2, 1)\n");
  options.dialect = &single_flight_dialect;
  EXPECT_EQ(of("{b = 1; a = 2}"), "struct (1, 2)\n");
}

TEST_F(Evaluation, FailsForABodyThatTheResidualNeverMentions) {
  EXPECT_EQ(of("typecase `(join 1) with i32 => 7"), "7\n");
  EXPECT_EQ(of("typecase `(join 1 / 0) with i32 => 7"), "EEV0008 ");
}

}  // namespace
}  // namespace hopacsota::core
