// What a module sees of other modules and packages.

#include <gmock/gmock.h>

#include "core/pipeline/test_workspace.h"

namespace hopacsota::core {
namespace {

using testing::HasSubstr;

class Packages : public testing::Test, protected test::Workspace {
 protected:
  void write_app(std::string_view package_file, std::string_view source) {
    write("app/package.spiproj", package_file);
    options.entry = write("app/main.spi", source);
  }

  void write_library(const std::string& name, const std::string& packages, std::string_view source) const {
    write(name + "/package.spiproj", (packages.empty() ? "" : "packages: " + packages + "\n") + "modules: code-\n");
    write(name + "/code.spi", source);
  }
};

TEST_F(Packages, AreModulesUnlessIncluded) {
  write_library("numbers", "", "inl seven () = 7i32\n");
  write_app("packages: numbers\nmodules: main\n", "inl main () = numbers.seven ()\n");
  EXPECT_EQ(result(), "7\n");
  write_app("packages: numbers-\nmodules: main\n", "inl main () = seven ()\n");
  EXPECT_EQ(result(), "7\n");
  write_app("packages: numbers\nmodules: main\n", "inl main () : i32 = seven ()\n");
  EXPECT_EQ(result(), "ETY0001 ");
}

TEST_F(Packages, DoNotPassOnWhatTheyDependOn) {
  write_library("inner", "", "inl seven () = 7i32\n");
  write_library("outer", "inner-", "inl also_seven () = seven ()\n");
  write_app("packages: outer-\nmodules: main\n", "inl main () : i32 = seven ()\n");
  EXPECT_EQ(result(), "ETY0001 ");
}

TEST_F(Packages, ShareADependencyThatTwoOfThemName) {
  write_library("base", "", "nominal id = i32\n");
  write_library("maker", "base-", "inl make () = id 7\n");
  write_library("reader", "base-", "inl read (id n) = n\n");
  write_app("packages:\n    maker-\n    reader-\nmodules: main\n", "inl main () = read (make ())\n");
  EXPECT_EQ(result(), "7\n");
}

TEST_F(Packages, LeaveTheModulesAfterTheEntryUnchecked) {
  write_app("modules:\n    main\n    later\n", "inl main () = 7i32\n");
  write("app/later.spi", "inl broken () : i32 = true\n");
  EXPECT_EQ(result(), "7\n");
}

TEST_F(Packages, ReportTheErrorsOfIndependentOnesInOrder) {
  write_library("first", "", "inl a () : i32 = absent\n");
  write_library("second", "", "inl b () : i32 = true\n");
  write_app("packages:\n    first\n    second\nmodules: main\n", "inl main () = 7i32\n");
  EXPECT_EQ(result(), "ETY0001 ETY0002 ");
}

TEST_F(Packages, SayWhereAMissingOneWasLookedFor) {
  write_app("packageDir: ../vendor\npackages: absent\nmodules: main\n", "inl main () = 7i32\n");
  EXPECT_THAT(build().outcome.diagnostics, HasSubstr("vendor/absent"));
}

TEST_F(Packages, TakeTheRivalInstanceThatIsNearerToTheEntry) {
  options.dialect = &single_flight_dialect;
  write_library("base", "",
                "prototype size t : t -> i32\nnominal unit_box = ()\ninstance size unit_box = fun _ => 1i32\n");
  write_library("rival", "base-", "instance size unit_box = fun _ => 2i32\n");
  const std::string_view source = "inl main () = size unit_box\n";
  write_app("packages:\n    base-\n    rival\nmodules: main\n", source);
  EXPECT_EQ(result(), "1\n");
  write_app("packages:\n    rival\n    base-\nmodules: main\n", source);
  EXPECT_EQ(result(), "2\n");
  options.dialect = &upstream_dialect;
  EXPECT_THAT(result(), HasSubstr("ETY0014"));
}

TEST_F(Packages, MergeModulesOfOneNameOnlyInSingleFlight) {
  write("one/package.spiproj", "modules: tools\n");
  write("one/tools.spi", "inl seven () = 7i32\n");
  write("app/tools.spi", "inl eight () = 8i32\n");
  write_app("packages: one-\nmodules:\n    tools\n    main\n", "inl main () : i32 = tools.seven ()\n");
  EXPECT_EQ(result(), "ETY0008 ");
  options.dialect = &single_flight_dialect;
  EXPECT_EQ(result(), "7\n");
}

}  // namespace
}  // namespace hopacsota::core
