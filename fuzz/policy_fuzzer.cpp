#include "fuzz/fuzzer.h"
#include "policies/parse.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  std::vector<sched::Policy> list;
  try {
    list = policies::parse_list(fuzz::text_of(data, size));
  } catch (const policies::BadSpelling&) {
    return 0;
  }
  for (const sched::Policy& policy : list) {
    const sched::Policy again = policies::parse(policy.spelling);
    fuzz::require(again.spelling == policy.spelling && again.mode == policy.mode && again.workers == policy.workers &&
                      again.salt == policy.salt,
                  "a policy's spelling reads back as that policy");
    fuzz::require(policy.workers > 0, "a policy has a worker");
  }
  return 0;
}
