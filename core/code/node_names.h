#pragma once

// Where lowered nodes hold names. A new member that is or holds a `Name` must be found here.

#include <concepts>
#include <vector>

#include "core/code/nodes.h"

namespace hopacsota::core::lowered {

template <class T>
concept HasLiteral = std::same_as<decltype(T::value), Literal>;

template <class T>
concept HasNames = requires(T node) { node.name; } || requires(T node) { node.text; } ||
                   requires(T node) { node.field; } || HasLiteral<T>;

/// The places of names, some of which are null.
struct NamePlaces {
  std::vector<Name*> names;
  std::vector<Literal*> strings;

  template <HasNames T>
  void add(T& node) {
    if constexpr (requires { node.name; }) names.push_back(&node.name);
    if constexpr (requires { node.text; }) names.push_back(&node.text);
    if constexpr (requires { node.field; }) add(node.field);
    if constexpr (std::same_as<T, JoinPoint>) names.insert(names.end(), {&node.backend, &node.output_name});
    if constexpr (HasLiteral<T>) {
      if (node.value.type == Primitive::string) strings.push_back(&node.value);
    }
  }
};

}  // namespace hopacsota::core::lowered
