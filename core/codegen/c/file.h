#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::core::codegen {

/// The parts of a C file after its globals; also what one definition adds to them.
struct CSections {
  std::string declarations;
  std::string types;
  std::string functions;

  void append(const CSections& more) {
    declarations += more.declarations;
    types += more.types;
    functions += more.functions;
  }
};

/// `Array3`.
struct CTypeName {
  std::string_view family;
  std::size_t number;

  bool operator==(const CTypeName&) const = default;
};

/// Puts the definitions of types in an order that C accepts. Each joins the file once it is complete, which is enough
/// unless types hold each other. Then one that is named too early is declared ahead, and one that holds an unfinished
/// type by value waits for it.
class CFile : public CSections {
 public:
  void open_type(CTypeName name) { open_.push_back({name}); }
  /// Notes that the innermost open definition, if there is one, names this type.
  void mention(CTypeName name);
  /// The same, for a type that it holds by value.
  void embed(CTypeName name);
  void close_type(CSections text);

 private:
  struct Definition {
    CTypeName name;
    bool is_declared = false;
    std::vector<CTypeName> embedded = {};
    std::string text = {};
  };

  void declare(Definition& definition);
  bool is_ready(const Definition& definition) const;

  std::vector<Definition> open_;
  std::vector<Definition> waiting_;
};

}  // namespace hopacsota::core::codegen
