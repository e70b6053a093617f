// The front end cuts a module into parts, batches and pieces. No cut may show in an outcome.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/pipeline/test_workspace.h"
#include "policies/parse.h"

namespace hopacsota::core {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The pattern for each number from 1, which is its `{0}`; `{1}` is the one before.
std::string repeated(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t number = 1; number <= count; ++number)
    text += fmt::format(fmt::runtime(pattern), number, number - 1);
  return text;
}

/// Enough for a part, and for several batches.
const std::string filler = repeated(300, "inl filler{0} (x : i32) : i32 = x\n");

class FrontEnd : public testing::Test, protected test::Workspace {
 protected:
  void write_alone(std::string_view source) {
    write("package.spiproj", "modules: main\n");
    options.entry = write("main.spi", source);
  }

  /// The build under `inline`, having checked that others have its outcome, bodies and steps.
  sched::Execution explored() const {
    sched::Execution oracle = build();
    for (const char* policy : {"dfs", "bfs", "random:1", "sim:2:4", "pct:3:3", "tbb:3"}) {
      const sched::Execution other = build(policies::parse(policy));
      EXPECT_EQ(other.outcome, oracle.outcome) << policy;
      EXPECT_EQ(other.statistics.bodies, oracle.statistics.bodies) << policy;
      EXPECT_EQ(other.statistics.steps, oracle.statistics.steps) << policy;
    }
    return oracle;
  }

  /// The line of each diagnostic.
  std::vector<int> lines_of_errors() const {
    const std::string text = explored().outcome.diagnostics;
    std::vector<int> lines;
    constexpr std::string_view file = "main.spi:";
    for (std::size_t at = 0; (at = text.find(file, at)) != std::string::npos;)
      lines.push_back(std::stoi(text.substr(at += file.size())));
    return lines;
  }
};

TEST_F(FrontEnd, CutsOneLongModuleInEveryPhase) {
  write_main("inl f0 () = 0i32\n" + repeated(900, "inl f{0} () = f{1} () + 1\n") + "inl main () = f900 ()\n");
  const sched::Execution execution = explored();
  EXPECT_EQ(execution.outcome.output, "900\n");
  for (const char* kind : {"parse-part", "check", "lower"}) EXPECT_GT(execution.statistics.bodies.at(kind), 2) << kind;
}

TEST_F(FrontEnd, LowersTheSameCodeUnderEverySchedule) {
  write_main(repeated(200, "inl f{0} () = Some {0}i32\n") + "inl main () = ()" + repeated(200, ", f{0} ()") + "\n");
  options.emit = Emit::lowered;
  EXPECT_THAT(explored().outcome.output, HasSubstr("200i32"));
}

TEST_F(FrontEnd, LowersOnlyWhatMainReaches) {
  write_alone(filler + "inl main () = 7i32\n");
  EXPECT_EQ(explored().statistics.bodies.at("lower"), 1);
}

TEST_F(FrontEnd, LowersAgainAPieceThatOutgrowsItsPlace) {
  const std::string wide = "type wide = {" + repeated(400, "a{0} : i32; ") + "last : i32}\n";
  write_alone(wide + "inl main () =\n    inl unused (r : wide) = r\n    7i32\n");
  const sched::Execution execution = explored();
  EXPECT_EQ(execution.outcome.output, "7\n");
  EXPECT_EQ(execution.statistics.bodies.at("lower"), 2);
}

TEST_F(FrontEnd, SharesALargeTypeBetweenPieces) {
  write_alone("type wide = {" + repeated(400, "a{0} : i32; ") + "last : i32}\ninl f0 (r : wide) = 7i32\n" +
              repeated(20, "inl f{0} (r : wide) = f{1} r\n") + "inl main () =\n    inl unused r = f20 r\n    7i32\n");
  options.emit = Emit::lowered;
  const std::string code = explored().outcome.output;
  EXPECT_THAT(code, HasSubstr("a399"));
  EXPECT_EQ(code.find("a399"), code.rfind("a399"));
}

TEST_F(FrontEnd, GivesANameTheMeaningThatItHadWhereItStands) {
  write("package.spiproj", "modules:\n    other\n    main\n");
  write("other.spi", filler + "inl f () = 'c'\n");
  options.entry =
      write("main.spi", "inl f () = 1i32\n" + filler + "inl a () = f ()\nopen other\n" + filler +
                            "inl b () = f ()\ninl f () = true, f ()\n" + filler + "inl main () = a (), b (), f ()\n");
  EXPECT_EQ(explored().outcome.output, "struct (1, 'c', true, 'c')\n");
}

TEST_F(FrontEnd, HidesWhatComesLaterFromADefinitionAndItsSuggestions) {
  write_alone("inl early () = number_two (), number_tw0 ()\n" + filler + "inl number_two () = 2i32\n");
  EXPECT_THAT(lines_of_errors(), ElementsAre(1, 1));
  EXPECT_THAT(build().outcome.diagnostics, Not(HasSubstr("did you mean")));
}

TEST_F(FrontEnd, UsesAnInstanceOnlyAfterIt) {
  write_alone(
      "prototype size t : t -> i32\nnominal box = ()\ninl early () = size box\n"
      "instance size box = fun _ => 1i32\ninl main () = size box\n");
  EXPECT_THAT(lines_of_errors(), ElementsAre(3));
}

TEST_F(FrontEnd, ReportsTheErrorsOfTypesAndTermsInSourceOrder) {
  write_alone("inl a () : i32 = true\ntype t = absent\n" + filler + "inl b () = a (), absent\nnominal n = absent\n" +
              filler + "inl c () : bool = filler1 1\n");
  EXPECT_THAT(lines_of_errors(), ElementsAre(1, 2, 303, 304, 605));
}

TEST_F(FrontEnd, LetsASyntaxErrorInALaterPartWin) {
  write_alone("inl a () : i32 = true\n" + filler + "inl b ( = 1\n" + filler + "inl c ( = 1\n");
  EXPECT_EQ(build().outcome.status, "parse-error");
  EXPECT_THAT(lines_of_errors(), ElementsAre(302, 603));
}

TEST_F(FrontEnd, ReportsOneTabInALongModule) {
  write_alone("inl a () =\n\t1\n" + filler + filler + "inl b () =\n\t1\n");
  EXPECT_THAT(lines_of_errors(), ElementsAre(2));
}

TEST_F(FrontEnd, InfersRecursionAcrossParts) {
  options.dialect = &edition3_dialect;
  const std::string padding = repeated(500, "    inl unused{0} = {0}i32\n");
  write_main(filler + "inl even (n : i32) : bool =\n" + padding + "    if n = 0 then true else odd (n - 1)\n" +
             "inl odd (n : i32) : bool =\n" + padding + "    if n = 0 then false else even (n - 1)\n" + filler +
             "inl main () : i32 = if odd 7 then 1 else 0\n");
  const sched::Execution execution = explored();
  EXPECT_EQ(execution.outcome.output, "1\n") << execution.outcome.diagnostics;
  EXPECT_GT(execution.statistics.bodies.at("parse-part"), 2);
}

TEST_F(FrontEnd, GivesALargerAllowanceToADefinitionThatNeedsIt) {
  const std::string doubling = "inl d0 x = x, x\n" + repeated(4, "inl d{0} x = d{1} (d{1} x)\n");
  write_alone(filler + doubling + filler + "inl main () = 7i32\n");
  EXPECT_EQ(explored().outcome.output, "7\n");
}

TEST_F(FrontEnd, ReportsAbsentFilesAmongTheErrorsOfPackageFiles) {
  write("first/package.spiproj", "modules: gone\n");
  write("app/package.spiproj", "packages:\n    first\n    absent\nmodules:\n    main\n    later\n");
  options.entry = write("app/main.spi", "inl main ( = 1\n");
  const std::string text = explored().outcome.diagnostics;
  EXPECT_EQ(build().outcome.status, "package-error");
  EXPECT_LT(text.find("gone.spi"), text.find("`absent`"));
  EXPECT_LT(text.find("`absent`"), text.find("later.spi"));
  EXPECT_THAT(text, HasSubstr("later.spi"));
}

}  // namespace
}  // namespace hopacsota::core
