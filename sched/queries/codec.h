#pragma once

// Values as flat strings of words. Two values get the same words exactly when they hold the same data.

#include <cstdlib>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "sched/support/words.h"

namespace hopacsota::sched::codec {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Parameters>
inline constexpr bool is_a<Template<Parameters...>, Template> = true;

template <class T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_pointer_v<T>)&&sizeof(T) <= sizeof(Word);
template <class T>
concept Text = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;
/// Only these are known to hold nothing but their elements, in an order that equal values share.
template <class T>
concept Container = is_a<T, std::vector> || is_a<T, std::deque> || is_a<T, std::list> ||
                    ((is_a<T, std::set> || is_a<T, std::map>)&&std::is_empty_v<typename T::key_compare>);

/// What a container's element is read into: a map's own has a constant key.
template <class T>
struct Element : std::type_identity<T> {};
template <class First, class Second>
struct Element<std::pair<const First, Second>> : std::type_identity<std::pair<First, Second>> {};

struct AnyField {
  template <class T>
  operator T() const {  // NOLINT(*-explicit-*)
    std::abort();
  }
};

template <class T, class... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
    return count_fields<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

/// References to the parts of a tuple, an array or a struct. A constant one to a bit-field would compile, and dangle.
template <class T>
auto fields_of(const T& whole) {
  T& value = const_cast<T&>(whole);
  if constexpr (requires { value.fields(); }) {
    return value.fields();
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply([](auto&... fields) { return std::tie(fields...); }, value);
  } else {
    static_assert(std::is_aggregate_v<T>, "a class needs `auto fields()`, with std::tie; a container must be ordered");
    constexpr std::size_t count = count_fields<T>();
    static_assert(count <= 8, "a struct of more than 8 fields needs `auto fields()`, with std::tie");
    // clang-format off
    if constexpr (count == 1) { auto& [a] = value; return std::tie(a); }
    else if constexpr (count == 2) { auto& [a, b] = value; return std::tie(a, b); }
    else if constexpr (count == 3) { auto& [a, b, c] = value; return std::tie(a, b, c); }
    else if constexpr (count == 4) { auto& [a, b, c, d] = value; return std::tie(a, b, c, d); }
    else if constexpr (count == 5) { auto& [a, b, c, d, e] = value; return std::tie(a, b, c, d, e); }
    else if constexpr (count == 6) { auto& [a, b, c, d, e, f] = value; return std::tie(a, b, c, d, e, f); }
    else if constexpr (count == 7) { auto& [a, b, c, d, e, f, g] = value; return std::tie(a, b, c, d, e, f, g); }
    else if constexpr (count == 8) { auto& [a, b, c, d, e, f, g, h] = value; return std::tie(a, b, c, d, e, f, g, h); }
    // clang-format on
    else {
      static_assert(std::is_empty_v<T>, "the fields of this struct cannot be counted; give it `auto fields()`");
      return std::tuple();
    }
  }
}

constexpr std::size_t words_for(std::size_t bytes) { return (bytes + sizeof(Word) - 1) / sizeof(Word); }

struct Counter {
  std::size_t words = 0;
  void word(Word /*word*/) { ++words; }
  void bytes(std::string_view text) { words += words_for(text.size()); }
};

struct Writer {
  Word* next;
  void word(Word word) { *next++ = word; }
  void bytes(std::string_view text) {
    if (text.empty()) return;
    next[words_for(text.size()) - 1] = 0;
    std::memcpy(std::exchange(next, next + words_for(text.size())), text.data(), text.size());
  }
};

template <class Sink, class T>
void write(Sink& sink, const T& value) {
  if constexpr (Scalar<T>) {
    static_assert(!std::is_convertible_v<T, const char*>, "text in a key or an effect is a std::string or a view");
    Word word = 0;
    std::memcpy(&word, &value, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    sink.word(word);
  } else if constexpr (Text<T>) {
    sink.word(value.size());
    sink.bytes(value);
  } else if constexpr (is_a<T, std::optional>) {
    sink.word(value.has_value() ? 1 : 0);
    if (value) codec::write(sink, *value);
  } else if constexpr (is_a<T, std::variant>) {
    sink.word(value.index());
    std::visit([&](const auto& held) { codec::write(sink, held); }, value);
  } else if constexpr (Container<T>) {
    sink.word(value.size());
    for (const typename T::value_type& element : value) codec::write(sink, element);
  } else {
    std::apply([&](const auto&... fields) { (codec::write(sink, fields), ...); }, codec::fields_of(value));
  }
}

template <class... Values>
std::size_t size_of(const Values&... values) {
  Counter counter;
  (codec::write(counter, values), ...);
  return counter.words;
}

/// Replaces a value, and moves on. A view points into the words.
template <class T>
void read(const Word*& next, T& value) {
  static_assert(!std::is_const_v<T>, "the fields of a key or an effect, and its `fields()`, are not `const`");
  if constexpr (Scalar<T>) {
    std::memcpy(&value, next++, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  } else if constexpr (Text<T>) {
    value = std::string_view(reinterpret_cast<const char*>(next + 1), *next);
    next += 1 + words_for(*next);
  } else if constexpr (is_a<T, std::optional>) {
    value.reset();
    if (*next++ != 0) codec::read(next, value.emplace());
  } else if constexpr (is_a<T, std::variant>) {
    [&, held = *next++]<std::size_t... Index>(std::index_sequence<Index...>) {
      ((Index == held ? codec::read(next, value.template emplace<Index>()) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (Container<T>) {
    value.clear();
    for (Word count = *next++; count > 0; --count) {
      typename Element<typename T::value_type>::type element{};
      codec::read(next, element);
      value.insert(value.end(), std::move(element));
    }
  } else {
    std::apply([&](auto&... fields) { (codec::read(next, fields), ...); }, codec::fields_of(value));
  }
}

template <class T>
T decode(const Word* words) {
  T value{};
  codec::read(words, value);
  return value;
}

}  // namespace hopacsota::sched::codec
