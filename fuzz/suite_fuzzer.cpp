#include "fuzz/fuzzer.h"
#include "os/scratch_folder.h"
#include "sim/explore/suite.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  static const os::ScratchFolder folder;
  try {
    for (const sim::Case& row : sim::read_suite(folder.write("cases.tsv", fuzz::text_of(data, size)))) {
      fuzz::require(!row.name.empty() && !row.entry.empty(), "a row has a name and an entry");
    }
  } catch (const sim::BadSuite& error) {
    fuzz::require(std::string_view(error.what()).find("cases.tsv") != std::string_view::npos, "an error has a place");
  }
  return 0;
}
