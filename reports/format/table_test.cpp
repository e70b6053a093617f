#include "reports/format/table.h"

#include <gtest/gtest.h>

namespace hopacsota::reports {
namespace {

TEST(Table, AlignsColumnsByTheirWidthOnScreen) {
  const Table table{{{"name"}, {"cost", Align::right}}, {{"café", "7"}, {"日本語", "12345"}, {"x"}}};
  EXPECT_EQ(terminal_text(table), "name     cost\n------  -----\ncafé        7\n日本語  12345\nx\n");
}

TEST(Table, KeepsControlCharactersAndBadBytesOffTheTerminal) {
  EXPECT_EQ(printable("a\x1b[2J\xff"), "a\uFFFD[2J\uFFFD");
}

TEST(Table, KeepsCellsAsTextInMarkdown) {
  EXPECT_EQ(markdown_text({{{"name"}}, {{"<|> *x*"}}}), "| name |\n| --- |\n| \\<\\|\\> \\*x\\* |\n");
}

TEST(Table, GroupsDigitsInThrees) {
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(grouped(1234567), "1,234,567");
}

}  // namespace
}  // namespace hopacsota::reports
