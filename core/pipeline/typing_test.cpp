// What the type checker accepts and refuses, beyond the one fixture that each of its codes has.

#include <gmock/gmock.h>

#include "core/pipeline/test_workspace.h"

namespace hopacsota::core {
namespace {

class Typing : public testing::Test, protected test::Workspace {
 protected:
  std::string of(std::string_view source) {
    write_main(source);
    return result();
  }
};

TEST_F(Typing, GeneralizesNamedFunctionsButNotParameters) {
  EXPECT_EQ(of("inl main () =\n    inl same x = x\n    if same true then same 7i32 else 0\n"), "7\n");
  EXPECT_EQ(of("inl both f = f true, f 7i32\ninl main () = 0i32\n"), "ETY0002 ");
}

TEST_F(Typing, GivesALiteralItsTypeFromUseOrElseTheDefault) {
  EXPECT_EQ(of("inl main () : u8 = 7\n"), "7uy\n");
  EXPECT_EQ(of("inl main () : f64 = 7\n"), "7.0\n");
  EXPECT_EQ(of("inl main () : string = 7\n"), "ETY0006 ");
}

TEST_F(Typing, DispatchesAPrototypeOfHigherKind) {
  EXPECT_EQ(of(R"(
prototype first f t : f t -> t
nominal twice t = t * t
instance first twice = fun (twice (a, _)) => a
inl main () = first (twice (7i32, 8))
)"),
            "7\n");
}

TEST_F(Typing, RefinesATypeInEachCaseOfAGadt) {
  const std::string term = R"(
union rec term t =
    | Number :: i32 -> term i32
    | Flag :: bool -> term bool
)";
  EXPECT_EQ(of(term + R"(
inl value forall t. (x : term t) : t =
    match x with
    | Number n => n
    | Flag b => b
inl main () = if value (Flag true) then value (Number 7) else 0
)"),
            "7\n");
  EXPECT_EQ(of(term + "inl main () : term bool = Number 7\n"), "ETY0002 ");
}

TEST_F(Typing, KeepsAnExistentialsTypeInside) {
  const std::string pack = "inl pack () : exists t. t * (t -> i32) = exists true, (fun b => if b then 7 else 0)\n";
  EXPECT_EQ(of(pack + "inl main () =\n    inl (exists t. x, f) = pack ()\n    f x\n"), "7\n");
  EXPECT_EQ(of(pack + "inl main () =\n    inl (exists t. x, f) = pack ()\n    f true\n"), "ETY0002 ");
}

TEST_F(Typing, DoesNotCascadeFromADefinitionThatFailed) {
  EXPECT_EQ(of("inl broken () = 1i32 + true\ninl main () : i32 = broken () + absent\n"), "ETY0002 ETY0001 ");
}

TEST_F(Typing, FailsForABlockThatDoesNotParseAndReportsNoErrorThatFollowsFromIt) {
  EXPECT_EQ(of("inl unused () = (\ninl main () = 7i32\n"), "ESY0010 ");
  EXPECT_EQ(of("inl used () = (\ninl main () : i32 = used ()\n"), "ESY0010 ");
  EXPECT_EQ(build().outcome.status, "parse-error");
}

}  // namespace
}  // namespace hopacsota::core
