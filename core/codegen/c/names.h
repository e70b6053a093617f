#pragma once

#include <tsl/robin_set.h>

#include <string>
#include <string_view>

namespace hopacsota::core::codegen {

/// Names the C functions of methods: the source's name and then the method's number, with underscores between them
/// where that would be another function's, a variable's or the C library's.
class CFunctionNames {
 public:
  std::string fresh(std::string_view wanted, std::size_t number);

 private:
  tsl::robin_set<std::string> taken_;
};

}  // namespace hopacsota::core::codegen
