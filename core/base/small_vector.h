#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

namespace hopacsota::core {

/// A vector for the few fields, captures or pieces that most nodes have, which allocates only past those.
template <class T>
class SmallVector : public boost::container::small_vector<T, 12> {
 public:
  using boost::container::small_vector<T, 12>::small_vector;

  std::span<const T> view() const { return {this->data(), this->size()}; }
};

}  // namespace hopacsota::core
