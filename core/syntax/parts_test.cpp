// A file that is cut into parts parses as it does whole.

#include <gmock/gmock.h>

#include "core/stdlib/stdlib.h"
#include "core/syntax/print.h"

namespace hopacsota::core::syntax {
namespace {

using testing::ElementsAre;

class Parts : public testing::Test {
 protected:
  /// The text of each part, having checked that they parse as the whole does.
  std::vector<std::string_view> cut(std::string_view text, const Dialect& dialect, std::size_t bytes = 0) {
    const ParseOptions options{.dialect = &dialect};
    std::vector<std::string_view> parts;
    std::string trees;
    std::size_t diagnostics = 0;
    for (const Range range : parts_of(text, bytes, dialect, names_, stack_)) {
      parts.push_back(text.substr(range.begin, range.end - range.begin));
      const Ast part = parse_part(FileId{0}, text, range, options, names_, stack_);
      trees += print_tree(part, stack_);
      diagnostics += part.diagnostics.size();
    }
    const Ast whole = parse(FileId{0}, text, options, names_, stack_);
    EXPECT_FALSE(has_error(whole.diagnostics));
    EXPECT_EQ(trees, print_tree(whole, stack_));
    EXPECT_EQ(diagnostics, whole.diagnostics.size());
    return parts;
  }

  sched::Interner names_;
  sched::Stack stack_;
};

TEST_F(Parts, OfTheLibraryHaveTheStatementsOfTheWhole) {
  std::string text;
  for (const stdlib::File& file : stdlib::files()) {
    if (file.path.ends_with(".spi")) text += file.text;
  }
  for (const std::size_t bytes : {0, 300, 5000}) EXPECT_GT(cut(text, edition3_dialect, bytes).size(), 4) << bytes;
  EXPECT_EQ(cut(text, edition3_dialect, text.size()).size(), 1);
}

TEST_F(Parts, KeepARecursiveBlockTogether) {
  EXPECT_THAT(cut("inl rec a () = b ()\nand inl b () = a ()\n//bad comment\ninl c () = 1", upstream_dialect),
              ElementsAre("inl rec a () = b ()\nand inl b () = a ()\n//bad comment\n", "inl c () = 1"));
  EXPECT_THAT(cut(":= ^ a () = b ()\ntest t =\n    1\n:& := b () = a ()\n:= c () = 1\n", edition3_dialect),
              ElementsAre(":= ^ a () = b ()\ntest t =\n    1\n:& := b () = a ()\n", ":= c () = 1\n"));
}

TEST_F(Parts, DoNotStartInsideATokenOfSeveralLines) {
  for (const std::string first :
       {"inl a () = 1 (* one\ninl no () = (* two\ninl no () *)\ninl no () *)\n", "inl a () = 1 (*\ninl no () = 1\n*)\n",
        "inl a () = \"\"\"\ninl no () = (* \n\"\"\", \"\"\"\ninl no\n\"\"\"\n",
        "inl a () : i32 = $\"1 + \\\ninl no\"\n", "inl a () = \"(* \" // \"\"\"\n"}) {
    const std::string text = first + "inl b () = 2\n";
    EXPECT_THAT(cut(text, edition3_dialect), ElementsAre(first, "inl b () = 2\n"));
  }
}

TEST_F(Parts, AreOneIfTheTextIsNotUtf8) {
  EXPECT_EQ(parts_of("inl a () = 1\ninl b () = \xFF\n", 0, edition3_dialect, names_, stack_).size(), 1);
}

}  // namespace
}  // namespace hopacsota::core::syntax
