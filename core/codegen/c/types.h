#pragma once

#include "core/codegen/c/file.h"
#include "core/codegen/c/hazards.h"
#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

inline std::string_view c_primitive(Primitive type) {
  static constexpr std::array<std::string_view, primitive_count> names = {
      "int8_t",   "int16_t", "int32_t", "int64_t", "uint8_t",  "uint16_t", "uint32_t",
      "uint64_t", "float",   "double",  "bool",    "String *", "char"};
  return names[static_cast<std::size_t>(type)];
}

/// Whether writing it needs nothing else in the file, and cannot fail.
bool is_plain_literal(Literal literal);
void write_plain_literal(Buffer& text, Literal literal);

/// Names C types. Each is defined, with the functions that make and release it, at its first mention.
class CTypes {
 public:
  CTypes(Context& context, CFile& file, CHazards hazards, CSightings& seen)
      : context_(context), file_(file), hazards_(hazards), seen_(seen) {}

  /// Any type: `void`, that of one variable, or a tuple.
  std::string name(Type type) { return name(context_.variables_of(type)); }
  std::string name(Atoms atoms);
  std::string literal(Literal literal);
  /// `"text"`, which is a `char *`.
  std::string string_constant(Literal string);
  /// The text of a macro's piece that is no term.
  std::string piece(lowered::PieceKind kind, Word content);

  /// `int32_t v0`.
  std::string declaration(const Atom& variable);
  std::string parameters(Atoms variables);
  /// A struct's fields, largest first.
  void write_fields(Lines lines, Atoms variables);
  /// The fields that every closure of a type starts with.
  void write_closure_head(Lines lines, std::string_view self, Type function);

  /// As `write_count_change`, for each counted variable, where `pattern` has a hole for the variable's number. An
  /// element of a new array is unset, and holds zeros.
  std::string count_changes(Atoms variables, std::string_view pattern, int change, bool may_be_unset = false);
  /// `FamilyDecrefN`, and before it the function that releases the fields.
  void write_release(Lines lines, std::string_view family, std::size_t number, Atoms fields);
  /// The types of the pointers in a value of this type, those inside unions on the stack included.
  std::vector<Type> pointers_in(Type type);
  /// Defines `StringSlice`.
  void define_slicing();
  void define_concatenation();
  /// For one primitive.
  void define_formatting();

  std::size_t tuple_number(Atoms atoms) { return tuple_number(key_of(atoms)); }
  /// By the interned types of its members.
  std::size_t tuple_number(Word key);
  /// Of a union, a layout or an array.
  std::size_t number_of(Type type);
  std::size_t union_number(Type type);
  std::size_t layout_number(Type type);
  std::size_t array_number(Type element);
  std::size_t function_number(Type type);
  /// Of `AssignMutN` and `AssignArrayN`.
  std::size_t layout_assignment_number(Atoms fields);
  std::size_t array_assignment_number(Atoms fields);

  std::string_view variable_type(Type type);

 private:
  std::string new_variable_type(Type type);
  std::string character(Literal literal);
  Word key_of(Atoms atoms);
  template <class Define>
  std::size_t defined(Numbering& numbering, Word key, Define&& define);
  template <class Define>
  std::size_t defined_type(std::string_view family, Numbering& numbering, Word key, Define&& define);
  /// Notes that the type being defined holds a value of this one.
  void embed(Type type);
  void define_string();
  void define_union(CSections& out, Type type, std::size_t number);
  void write_union_counts(Lines lines, Type type, std::string_view head, int change);
  /// Releases the last field of the union's own type in a loop, so that a list of any length takes no stack.
  void write_chain_release(Lines lines, Type type, std::size_t number);
  void write_union_constructor(Lines lines, Type type, std::string_view name, std::size_t index);
  void define_array(CSections& out, Atoms fields, std::size_t number);

  Context& context_;
  CFile& file_;
  CHazards hazards_;
  CSightings& seen_;
  Numbering tuples_, heap_unions_, stack_unions_, heap_layouts_, mutable_layouts_, arrays_, functions_, strings_;
  Numbering layout_assignments_, array_assignments_, string_functions_;
};

/// `Heap` or `Mut`.
inline std::string_view layout_family(Type layout) { return layout.layout() == Layout::heap ? "Heap" : "Mut"; }
/// `UH` or `US`.
inline std::string_view union_family(Type cases) { return cases.union_layout() == UnionLayout::heap ? "UH" : "US"; }

/// The statement that changes the count of what the expression refers to. `write_number` is as `CTypes::number_of`.
template <class WriteNumber>
void write_count_change(Buffer& text, Type type, std::string_view expression, int change, WriteNumber&& write_number) {
  if (type.is(Sort::union_of) && type.union_layout() == UnionLayout::stack) {
    for (int times = std::abs(change); times > 0; --times) {
      change < 0 ? text.add("USDecref") : text.add("USIncref");
      write_number(type);
      text.add("(&(", expression, "));");
    }
    return;
  }
  if (change == 1) return text.add(expression, "->refc++;");
  if (change > 1) return text.add(expression, "->refc += ", std::int64_t{change}, ';');
  if (type.is(Sort::function)) {
    expression.starts_with('*') ? text.add('(', expression, ')') : text.add(expression);
    text.add("->decref_fptr");
  } else if (type.is(Sort::primitive)) {
    text.add("StringDecref");
  } else {
    text.add(type.is(Sort::union_of) ? "UH" : type.is(Sort::array) ? "Array" : layout_family(type), "Decref");
    write_number(type);
  }
  text.add('(', expression, ");");
}

/// The variables that take these values, numbered from 0.
std::vector<Atom> renumbered(Atoms atoms);
/// `x->v0 = v0; x->v1 = v1;`, for the target `x->`.
std::string field_copies(std::string_view target, Atoms variables);

}  // namespace hopacsota::core::codegen
