#include "core/syntax/parse.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/stdlib/stdlib.h"
#include "core/syntax/print.h"

namespace hopacsota::core::syntax {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const ParseOptions bottom_up{.top_down = false};
const ParseOptions single_flight{.dialect = &single_flight_dialect};

struct Parsed {
  /// On one line.
  std::string tree;
  std::vector<ErrorCode> codes;
  bool is_fatal = false;
};

Parsed parsed(std::string_view text, const ParseOptions& options = {}) {
  sched::Interner names;
  sched::Stack stack;
  const Ast ast = parse(FileId{0}, text, options, names, stack);
  Parsed result;
  for (const char byte : print_tree(ast, stack)) {
    if ((byte != ' ' && byte != '\n') || !result.tree.ends_with(' ')) result.tree += byte == '\n' ? ' ' : byte;
  }
  if (!result.tree.empty()) result.tree.pop_back();
  for (const Diagnostic& diagnostic : ast.diagnostics) {
    result.codes.push_back(diagnostic.code);
    result.is_fatal = result.is_fatal || diagnostic.severity == Severity::error;
  }
  return result;
}

/// The tree of a function's body, whose first line is indented by two spaces.
std::string term(const std::string& text, const ParseOptions& options = {}) {
  constexpr std::string_view head = "(define f (function (=> () ";
  const Parsed result = parsed("inl f () =\n  " + text, options);
  if (!result.codes.empty()) return std::string(error_codes[static_cast<std::size_t>(result.codes.front())].code);
  return result.tree.substr(head.size(), result.tree.size() - head.size() - 3);
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

TEST(Parser, GroupsOperatorsByLevelAndSide) {
  EXPECT_EQ(term("a - b - c * d"), "((- ((- a) b)) ((* c) d))");
  EXPECT_EQ(term("a :: b :: c"), "((:: a) ((:: b) c))");
  EXPECT_EQ(term("a, b, c"), "(, a (, b c))");
}

TEST(Parser, BindsAnUnknownOperatorLikeItsLongestKnownPrefix) {
  EXPECT_EQ(term("a +. b *? c"), "((+. a) ((*? b) c))");
  EXPECT_EQ(term("a ?? b"), "ESY0012");
}

TEST(Parser, TakesPipesAndLogicFromTheDialect) {
  EXPECT_EQ(term("a = b |> f"), "((|> ((= a) b)) f)");
  EXPECT_EQ(term("a = b |> f", single_flight), "((= a) ((|> b) f))");
  EXPECT_EQ(term("a && b && c"), "(if a (if b c false) false)");
  EXPECT_EQ(term("a && b && c", single_flight), "(if (if a b false) c false)");
}

TEST(Parser, AppliesTouchingTermsFirst) { EXPECT_EQ(term("f r.a g(x) -y"), "(((f (r .a)) (g x)) (~- y))"); }

TEST(Parser, ReadsALineAsAStatementOrAnArgumentByItsColumn) {
  EXPECT_EQ(term("f\n  x"), "(do f x)");
  EXPECT_EQ(term("f\n   x"), "(f x)");
  EXPECT_EQ(term("f\n  |> x"), "((|> f) x)");
  EXPECT_EQ(term("f\n x"), "ESY0011");
}

TEST(Parser, GivesAnElseToTheIfInItsColumn) {
  EXPECT_EQ(term("if a then\n    if b then c\n  else d"), "(if a (if b c) d)");
  EXPECT_EQ(term("if a then\n    if b then c\n    else d"), "(if a (if b c d))");
}

TEST(Parser, TurnsALetIntoANamedJoinPointOverRunTimeParameters) {
  EXPECT_EQ(term("let g x = x\n  g"), "(bind g (function (=> (~ x) (join g x))) g)");
}

TEST(Parser, ExpandsListsInTermsAndPatterns) {
  EXPECT_EQ(term("[a; b]"), "(Cons (, a (Cons (, b Nil))))");
  EXPECT_EQ(term("function [x] => x"), "(function (=> (Cons (, x (Nil ()))) x))");
}

TEST(Parser, ReadsRecordUpdates) {
  EXPECT_EQ(term("{r.a with b = 1; c #= g without d}"), "(with [r .a] (= b 1) (#= c g) [d])");
}

TEST(Parser, AliasesAWholePairUpstreamAndOneVariableInSingleFlight) {
  EXPECT_EQ(term("function a as b, c => a"), "(function (=> (& a (, b c)) a))");
  EXPECT_EQ(term("function a as b, c => a", single_flight), "(function (=> (, (& a b) c) a))");
}

TEST(Parser, TypesBareNumbersOnlyInBottomUpCode) {
  EXPECT_EQ(term("1_000, 2.5"), "(, 1000 2.5)");
  EXPECT_EQ(term("1_000, 2.5", bottom_up), "(, 1000i32 2.5f32)");
  EXPECT_EQ(term("real 1"), "(real 1i32)");
}

TEST(Parser, KeepsTypeArgumentsToBottomUpCode) {
  EXPECT_EQ(term("g `t", bottom_up), "(g (` t))");
  EXPECT_EQ(term("g `t"), "ESY0016");
}

TEST(Parser, UnescapesControlsInMacrosOnlyInSingleFlight) {
  EXPECT_EQ(term(R"($"a\nb")"), R"((macro "anb"))");
  EXPECT_EQ(term(R"($"a\nb")", single_flight), R"((macro "a\nb"))");
}

TEST(Parser, ReadsTypesWithArrowsLoosestAndApplicationTightest) {
  EXPECT_EQ(parsed("type t a = m a * {x : a} -> a -> ()").tree,
            "(type t [a] (-> (* (m a) (record (: x a))) (-> a ())))");
}

TEST(Parser, JoinsAndBlocksToTheRecursiveOneBefore) {
  EXPECT_EQ(parsed("union rec a = A : b\nand union b = B").tree,
            "(nominal-rec a [] (union (: A b))) (and b [] (union (: B ())))");
  EXPECT_THAT(parsed("inl f x = x\nand inl g x = x").codes, ElementsAre(ErrorCode::stray_and));
}

TEST(Parser, ReportsEachBadBlockOnceAndGoesOn) {
  const Parsed result = parsed("open a\ninl rec f x = (\nand inl g x = x\ninl h x = (x – 1)\nopen b\n");
  EXPECT_EQ(result.tree, "(open a) (open b)");
  EXPECT_THAT(result.codes, ElementsAre(ErrorCode::unexpected_token, ErrorCode::stray_character));
  EXPECT_TRUE(result.is_fatal);
}

TEST(Parser, RefusesALineThatWouldParseUpToItsBadToken) {
  for (const char* rest : {"– 3", "300u8", "1.", "1i7", "\"open", "@\"open", "'ab'", "'😀'", ".(a)", "y: i32",
                           "$\"open", "$\"!\"", "$\"!(a – b)\"", "$\"!(a // b)\"", "$\"!(a\t// b)\""}) {
    EXPECT_TRUE(parsed(std::string("inl f x = x ") + rest).is_fatal) << rest;
    EXPECT_TRUE(parsed(std::string("inl f x =\n  x ") + rest + "\n  x").is_fatal) << rest;
  }
  EXPECT_TRUE(parsed("“open a”\nopen b").is_fatal);
}

TEST(Parser, OnlyWarnsOfACommentWithoutItsSpace) {
  const Parsed result = parsed("//one\nopen a //two\n");
  EXPECT_EQ(result.tree, "(open a)");
  EXPECT_THAT(result.codes, ElementsAre(ErrorCode::malformed_comment, ErrorCode::malformed_comment));
  EXPECT_FALSE(result.is_fatal);
}

TEST(Parser, RefusesAWholeFileForATabOrForBytesThatAreNotUtf8) {
  for (const auto& [text, code] : {std::pair{"open a\ninl f x =\n\tx", ErrorCode::tab_between_tokens},
                                   std::pair{"open a // caf\xE9", ErrorCode::source_not_utf8}}) {
    const Parsed result = parsed(text);
    EXPECT_THAT(result.codes, ElementsAre(code));
    EXPECT_TRUE(result.is_fatal);
    EXPECT_EQ(result.tree, "");
  }
}

TEST(Parser, AcceptsTabsWhereTheySeparateNothing) {
  EXPECT_EQ(term("\"a\tb\"\t// note\t\n\t\n  x\t"), R"((do "a\tb" x))");
}

TEST(Parser, NestsEveryFormWithoutThePhysicalStack) {
  constexpr std::size_t depth = 50'000;
  struct Nesting {
    std::string_view before, opening, middle, closing, after;
  };
  for (const Nesting& each : std::initializer_list<Nesting>{
           {"inl f () = ", "(", "x", ")", ""},
           {"inl f () = ", "[", "x", "]", ""},
           {"inl f () = ", "{a = ", "x", "}", ""},
           {"inl f () = ", "x :: ", "x", "", ""},
           {"inl f () = ", "x + ", "x", "", ""},
           {"let f () = ", "fun x => ", "x", "", ""},
           {"inl f () = ", "inl y = x in ", "x", "", ""},
           {"inl f () = ", "if x then x else ", "x", "", ""},
           {"inl f () = ", "!!!!Dyn(", "x", ")", ""},
           {"inl f ", "(", "x", ")", " = x"},
           {"inl f ", "{a = ", "x", "}", " = x"},
           {"inl f (", "_, ", "x", "", ") = x"},
           {"inl f (", "1 | ", "1", "", ") = x"},
           {"type t = ", "(", "a", ")", ""},
           {"type t = ", "a * ", "a", "", ""},
           {"type t = ", "a -> ", "a", "", ""},
           {"type t (m : ", "* -> ", "*", "", ") = a"},
       }) {
    const std::string text = std::string(each.before) + repeated(each.opening, depth) + std::string(each.middle) +
                             repeated(each.closing, depth) + std::string(each.after);
    const Parsed result = parsed(text);
    EXPECT_THAT(result.codes, IsEmpty()) << each.opening;
    EXPECT_FALSE(result.tree.empty()) << each.opening;
  }
}

TEST(Parser, ReadsTheBundledLibraryInEveryDialect) {
  for (const Dialect* dialect : dialects) {
    for (const stdlib::File& file : stdlib::files()) {
      // Only `edition3` lists the modules named `later`.
      const bool is_foreign = dialect != &edition3_dialect && file.path.find("later.spi") != std::string_view::npos;
      if (file.path.ends_with(".spiproj") || is_foreign) continue;
      EXPECT_THAT(parsed(file.text, {.dialect = dialect, .top_down = file.path.ends_with(".spi")}).codes, IsEmpty())
          << file.path;
    }
  }
}

}  // namespace
}  // namespace hopacsota::core::syntax
