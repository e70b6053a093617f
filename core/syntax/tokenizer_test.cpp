#include <gtest/gtest.h>

#include "core/syntax/print.h"

namespace hopacsota::core::syntax {
namespace {

std::string listing(std::string_view text, const Dialect& dialect = upstream_dialect) {
  sched::Interner names;
  sched::Stack stack;
  return print_tokens(FileId{0}, text, dialect, names, stack).text;
}

/// The tokens without their places, each before a `;`. A `;` alone ends a block.
std::string tokens(std::string_view text, const Dialect& dialect = upstream_dialect) {
  std::string result;
  const std::string lines = listing(text, dialect);
  for (std::size_t at = 0; at < lines.size(); at = lines.find('\n', at) + 1) {
    if (lines[at] != '\n') at = lines.find(' ', at) + 1;
    result += lines.substr(at, lines.find('\n', at) - at) + ';';
  }
  return result;
}

TEST(Tokenizer, TellsNamesFromKeywordsAndCases) {
  EXPECT_EQ(tokens("inl inline x' Some _ _x true"),
            "keyword inl;name inline;name x';Name Some;keyword _;name _x;bool true;;");
}

TEST(Tokenizer, TakesAnyUnicodeLetterInAName) {
  EXPECT_EQ(tokens("größe Ωmega 数"), "name größe;Name Ωmega;name 数;;");
}

TEST(Tokenizer, CountsColumnsInUtf16CodeUnits) {
  EXPECT_EQ(listing("\"é😀\" x"), "1:1 string \"é😀\"\n1:7 name x\n\n");
}

TEST(Tokenizer, ReadsAnOperatorAsPrefixOnlyWithASpaceBeforeAndNoneAfter) {
  EXPECT_EQ(tokens("a - b"), "name a;infix -;name b;;");
  EXPECT_EQ(tokens("a-b"), "name a;infix -;name b;;");
  EXPECT_EQ(tokens("a -b"), "name a;prefix -;name b;;");
  EXPECT_EQ(tokens("(-)"), "bracket (;infix -;bracket );;");
}

TEST(Tokenizer, GivesAMinusToTheNumberOnlyAfterASeparator) {
  EXPECT_EQ(tokens("f -1i8"), "name f;i8 -1i8;;");
  EXPECT_EQ(tokens("n-1"), "name n;infix -;number 1;;");
}

TEST(Tokenizer, TellsSymbolsFromTheDotOperator) {
  EXPECT_EQ(tokens("r.a . b .(+)"), "name r;symbol .a;infix .;name b;symbol .(+);;");
}

TEST(Tokenizer, CutsAMacroIntoTextAndSplices) {
  EXPECT_EQ(tokens("$\"f<`t>(!(x), !!)\""),
            "bracket $\";text f<;splice `t;text >(;bracket !(;name x;bracket );text , !!);bracket \";;");
}

TEST(Tokenizer, EndsABlockAtATokenOrACommentInTheFirstColumn) {
  EXPECT_EQ(tokens("a\n\n  b\nc"), "name a;name b;;name c;;");
  EXPECT_EQ(tokens("a\n  // inside\n  b"), "name a;name b;;");
  EXPECT_EQ(tokens("a\n// margin\n  b"), "name a;;name b;;");
}

TEST(Tokenizer, KeepsTheTokensBeforeAFaultAndGoesOnWithTheNextLine) {
  EXPECT_EQ(tokens("a 300u8 b\n  c"), "name a;name c;;");
}

TEST(Tokenizer, HasHexLiteralsAndDocCommentsOnlyInSingleFlight) {
  EXPECT_EQ(tokens("0xFF", single_flight_dialect), "i32 0xFF;;");
  EXPECT_EQ(tokens("0xFF"), "number 0;name xFF;;");
  EXPECT_EQ(tokens("a\n/// doc\n  b", single_flight_dialect), "name a;;name b;;");
  EXPECT_EQ(tokens("a\n/// doc\n  b"), "name a;name b;;");
}

TEST(Tokenizer, SplicesAHashOnlyInSingleFlight) {
  EXPECT_EQ(tokens("$'#x '", single_flight_dialect), "bracket $';splice #x;text  ;bracket ';;");
  EXPECT_EQ(tokens("$'#x '"), "bracket $';text #x ;bracket ';;");
}

}  // namespace
}  // namespace hopacsota::core::syntax
