// Stands in for libFuzzer where there is none: gives each named file to the target once.

#include <fstream>
#include <iterator>
#include <vector>

#include "fuzz/fuzzer.h"

int main(int count, char** paths) {
  hopacsota::fuzz::require(count > 1, "there are inputs");
  for (int index = 1; index < count; ++index) {
    std::fprintf(stderr, "%s\n", paths[index]);
    std::ifstream file(paths[index], std::ios::binary);
    hopacsota::fuzz::require(file.is_open(), "the input can be read");
    const std::vector<std::uint8_t> input(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }
}
