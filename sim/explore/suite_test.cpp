#include "sim/explore/suite.h"

#include <gmock/gmock.h>

#include "os/scratch_folder.h"

namespace hopacsota::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class Suite : public testing::Test {
 protected:
  std::vector<Case> read(std::string_view text) const { return read_suite(folder.write("cases.tsv", text)); }

  void expect_refused(std::string_view text, const std::string& message) const {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<BadSuite>(HasSubstr(message)));
  }

  os::ScratchFolder folder;
};

TEST_F(Suite, ReadsTheSameRowHoweverItWasSaved) {
  for (const std::string_view text : {
           "case\tentry\tbackend\texit_code\nfirst\tmy café/main.spi\tc\t7\n",
           "\uFEFFcase\tentry\tbackend\texit_code\r\nfirst\tmy café/main.spi\tc\t7",
           "Our programs\n\nCase\tENTRY\tBackend\tExit Code\n\t\t\t\nfirst \t my café/main.spi\tC\t7  \n\n",
           "exit_code\towner\tbackend\tentry\tcase\t\n7.0\tus\tc\t\"my café/main.spi\"\tfirst\t\n",
       }) {
    const std::vector<Case> rows = read(text);
    ASSERT_EQ(rows.size(), 1) << text;
    EXPECT_EQ(rows[0].name, "first");
    EXPECT_EQ(rows[0].entry, folder.path() / "my café/main.spi");
    EXPECT_EQ(rows[0].setting("backend"), "c");
    EXPECT_EQ(rows[0].exit_code, 7);
  }
}

TEST_F(Suite, NamesThePlaceOfAMistake) {
  expect_refused("case,entry\na,b\n", "separated by tabs");
  expect_refused("entry\n", "no rows");
  expect_refused("entry\tentry\na\tb\n", "cases.tsv:1: two columns");
  expect_refused("case\tentry\n\na\n", "cases.tsv:3: this row has no entry");
  expect_refused("entry\na\tb\n", "cases.tsv:2: this row has 2 cells");
  expect_refused("entry\texit_code\na\t256\n", "cases.tsv:2: the exit_code `256`");
  expect_refused("entry\texit_code\na\t7.05\n", "cases.tsv:2: the exit_code `7.05`");
  expect_refused("entry\texpected\na\tsha256:12\n", "cases.tsv:2: `sha256:12`");
}

TEST_F(Suite, LosesNoRowToAQuoteThatSomeoneTyped) {
  const auto names = [&](std::string_view rows) {
    std::vector<std::string> all;
    for (const Case& row : read("case\tentry\tnote\n" + std::string(rows))) all.push_back(row.name);
    return all;
  };
  EXPECT_THAT(names("\"a\tx\nb\tx\n\"c\tx\n"), ElementsAre("\"a", "b", "\"c"));
  EXPECT_THAT(names("a\tx\t\"\nb\tx\nc\tx\t\"\nd\tx\n"), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(names("\"a\" b\tx\n\"c\tx\n"), ElementsAre("\"a\" b", "\"c"));
  EXPECT_THAT(names("\"a \"\"b\"\"\" \tx\t\"two\nlines\"\n\"c\td\"\tx\n"), ElementsAre("a \"b\"", "c\td"));
}

TEST_F(Suite, ReadsAGoldenHoweverItWasSaved) {
  const Case row = read("entry\texpected\tprints\na\tgolden\tgolden\n")[0];
  const auto is_met = [&](std::string_view golden, const std::string& built) {
    folder.write("golden", golden);
    return !unmet_expectation(row, {"ok", built, built, ""});
  };
  for (const char* golden : {"a\nb\n", "a\r\nb\r\n", "a\rb\r", "\uFEFFa\nb\n", "a\nb", "\uFEFFa\r\nb",
                             "a \r\nb\t\r\n\r\n  \r\n", "a\nb\n "}) {
    EXPECT_TRUE(is_met(golden, "a\nb\n")) << golden;
  }
  EXPECT_TRUE(is_met("\uFEFFa\r\nb\r", "\uFEFFa\r\nb\r"));
  for (const char* built : {"a\r\nb\n", "a\nb\n\n", "a\nb", "a \nb\n", "\uFEFFa\nb\n", "a\n", "a\n\nb\n", ""}) {
    EXPECT_FALSE(is_met("a\nb\n", built)) << built;
  }
  EXPECT_FALSE(is_met("a\n\nb\n", "a\nb\n"));
  EXPECT_THROW(is_met({"a\0", 2}, "a"), BadSuite);
}

TEST_F(Suite, ComparesTheOutputWithAFileOrAHash) {
  folder.write("golden", "abc");
  const std::vector<Case> rows =
      read("entry\texpected\na\tgolden\na\tsha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n");
  for (const Case& row : rows) {
    EXPECT_EQ(unmet_expectation(row, {"ok", "abc", "unchecked", ""}), std::nullopt);
    EXPECT_NE(unmet_expectation(row, {"ok", "abd", "", ""}), std::nullopt);
    EXPECT_THAT(unmet_expectation(row, {"type-error", "", "", ""}), Optional(HasSubstr("expects `ok`")));
  }
}

TEST_F(Suite, TakesAnEmptyCellOfPrintsForNone) {
  EXPECT_THAT(unmet_expectation(read("entry\tprints\na\n")[0], {"ok", "", "stray\n", ""}),
              Optional(HasSubstr("stray")));
}

TEST_F(Suite, WantsTheFileAndLineOfAnError) {
  const Case row = read("entry\terror_at\na\tmain.spi:3:9\n")[0];
  const auto is_met = [&](const char* diagnostics) { return !unmet_expectation(row, {"bad", "", "", diagnostics}); };
  EXPECT_TRUE(is_met("--> app/main.spi:3:1"));
  EXPECT_FALSE(is_met("--> app/main.spi:30:9"));
  EXPECT_FALSE(is_met("--> app/domain.spi:3:9"));
}

}  // namespace
}  // namespace hopacsota::sim
