#pragma once

#include "sched/queries/codec.h"

namespace hopacsota::sched::codec {

template <class T>
concept HasText = requires(const T& value) { to_string(value); };

/// A value as text, for people and for the gate to compare. A type's own `to_string` is used if it has one. Otherwise
/// different values have different texts, but for pointers, since no address is shown.
struct Shown {
  std::string text;
  bool hides_a_pointee = false;

  /// Only a string inside something else is quoted.
  template <class T>
  Shown& add(const T& value, bool quotes = false) {
    if constexpr (Text<T>) {
      quotes ? add_quoted(value) : void(text += value);
    } else if constexpr (std::is_pointer_v<T>) {
      if constexpr (HasText<std::remove_pointer_t<T>>)
        return value != nullptr ? add(*value, quotes) : add(std::string("null"));
      text += value != nullptr ? "&" : "null";
      hides_a_pointee |= value != nullptr;
    } else if constexpr (HasText<T>) {
      text += to_string(value);
    } else if constexpr (std::is_same_v<T, bool>) {
      text += value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, char>) {
      add(std::string_view(&value, 1), quotes);
    } else if constexpr (std::is_floating_point_v<T>) {
      add_number(value);
    } else if constexpr (std::is_enum_v<T>) {
      text += std::to_string(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (Scalar<T>) {
      text += std::to_string(value);
    } else if constexpr (is_a<T, std::optional>) {
      text += value ? "some " : "none";
      if (value) add(*value, true);
    } else if constexpr (is_a<T, std::variant>) {
      text += std::to_string(value.index()) + ':';
      std::visit([&](const auto& held) { add(held, true); }, value);
    } else if constexpr (Container<T>) {
      text += '[';
      for (int place = 0; const typename T::value_type& element : value) add_part(place++, element, true);
      text += ']';
    } else {
      text += '{';
      add_fields(value, true).text += '}';
    }
    return *this;
  }

  template <class T>
  Shown& add_fields(const T& value, bool quotes) {
    std::apply([&, place = 0](const auto&... fields) mutable { (add_part(place++, fields, quotes), ...); },
               codec::fields_of(value));
    return *this;
  }

 private:
  void add_part(int place, const auto& part, bool quotes) {
    if (place > 0) text += ", ";
    add(part, quotes);
  }
  void add_quoted(std::string_view string);
  void add_number(float number);
  void add_number(double number);
};

}  // namespace hopacsota::sched::codec
