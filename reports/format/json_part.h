#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::reports {

/// A value in a document that is being read. What is missing or of the wrong sort throws `std::invalid_argument`,
/// which names its place. No value is ever copied or walked, so any depth of nesting is safe.
class JsonPart {
 public:
  static nlohmann::json parse(std::string_view text) {
    try {
      return nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
      throw std::invalid_argument(error.byte > text.size() ? "its JSON ends too soon"
                                                           : "it is not JSON at byte " + std::to_string(error.byte));
    } catch (const nlohmann::json::out_of_range&) {
      throw std::invalid_argument("it holds a number that is too large");
    }
  }

  explicit JsonPart(const nlohmann::json& value, std::string place = {}) : value_(&value), place_(std::move(place)) {}

  bool contains(const std::string& key) const { return value_->contains(key); }

  JsonPart at(const std::string& key) const {
    require(value_->is_object(), "an object");
    const std::string place = place_.empty() ? key : place_ + '.' + key;
    if (!contains(key)) throw std::invalid_argument('`' + place + "` is missing");
    return JsonPart(value_->at(key), place);
  }

  /// Empty if the key is absent.
  std::string text_at(const std::string& key) const { return contains(key) ? at(key).text() : std::string(); }

  std::vector<std::string> keys() const {
    require(value_->is_object(), "an object");
    std::vector<std::string> keys;
    for (const auto& item : value_->items()) keys.push_back(item.key());
    return keys;
  }

  std::vector<JsonPart> items() const {
    require(value_->is_array(), "an array");
    std::vector<JsonPart> items;
    for (const nlohmann::json& item : *value_)
      items.emplace_back(item, place_ + '[' + std::to_string(items.size()) + ']');
    return items;
  }

  std::string text() const { return get<std::string>(value_->is_string(), "a string"); }
  bool truth() const { return get<bool>(value_->is_boolean(), "true or false"); }
  double number() const { return get<double>(value_->is_number(), "a number"); }
  std::uint64_t count() const {
    return get<std::uint64_t>(value_->is_number_unsigned(), "a whole number that is not negative");
  }

 private:
  void require(bool holds, const std::string& sort) const {
    if (!holds) throw std::invalid_argument('`' + place_ + "` is not " + sort);
  }

  template <class T>
  T get(bool holds, const std::string& sort) const {
    require(holds, sort);
    return value_->get<T>();
  }

  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace hopacsota::reports
