#include "proptests/values/forms.h"

#include <array>
#include <map>

namespace hopacsota::proptests::values {
namespace {

const Type any{"any"};
const Type other{"other"};
const Type primitive{"primitive"};
const Type number{"number"};
const Type other_number{"other number"};
const Type integer{"integer"};
const Type signed_integer{"signed"};
const Type unsigned_integer{"unsigned"};
const Type floating{"float"};

const Type boolean{"bool"};
const Type character{"char"};
const Type string{"string"};
const Type u8{"u8"};
const Type i32{"i32"};

Type pair(const Type& first, const Type& second) { return {"*", {first, second}}; }
Type record(const Type& first, const Type& second) { return {"{}", {first, second}}; }
Type function(const Type& from, const Type& to) { return {"->", {from, to}}; }
Type either(const Type& left, const Type& right) { return {"either", {left, right}}; }
Type cell(const Type& left, const Type& right) { return {"cell", {left, right}}; }
Type list(const Type& element) { return {"list", {element}}; }
Type box(const Type& inner) { return {"box", {inner}}; }
Type row(const Type& element) { return {"row", {element}}; }
Type tree(const Type& leaf) { return {"tree", {leaf}}; }

void add_numbers(std::vector<Form>& all) {
  const auto binary = [&](const Type& type, std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) all.push_back({type, text, {type, type}});
  };
  binary(signed_integer, {"add $0 $1", "subtract $0 $1", "multiply $0 $1", "divide $0 $1", "remainder $0 $1"});
  binary(unsigned_integer, {"$0 + $1", "$0 - $1", "$0 * $1", "divide_unsigned $0 $1", "remainder_unsigned $0 $1"});
  binary(integer, {"$0 &&& $1", "$0 ||| $1", "$0 ^^^ $1"});
  binary(floating, {"add_floats $0 $1", "subtract_floats $0 $1", "multiply_floats $0 $1", "divide_floats $0 $1",
                    "remainder_floats $0 $1"});
  all.insert(all.end(), {{signed_integer, "negate $0", {signed_integer}},
                         {signed_integer, "shift_left $0 (distance $w $1)", {signed_integer, u8}},
                         {unsigned_integer, "$0 <<< distance $w $1", {unsigned_integer, u8}},
                         {integer, "$0 >>> distance $w $1", {integer, u8}},
                         {integer, "complement $0", {integer}},
                         {floating, "-$0", {floating}},
                         {floating, "root $0", {floating}},
                         {number, "convert $r $0 : $T", {other_number}}});
  for (const std::string_view text :
       {"is_nan $0", "nan_is_ordered $0", "nan_differs $0", "nan_spreads $0", "are_in_range $0", "grows $0"})
    all.push_back({boolean, text, {floating}});
}

void add_comparisons_and_strings(std::vector<Form>& all) {
  for (const std::string_view text : {"$0 < $1", "$0 <= $1", "$0 > $1", "$0 >= $1"})
    all.push_back({boolean, text, {number, number}});
  for (const Type& type : {primitive, string, character, list(pair(primitive, string)), either(number, string)}) {
    all.push_back({boolean, "$0 = $1", {type, type}});
    all.push_back({i32, "sign_of (comp $0 $1)", {type, type}});
  }
  all.insert(all.end(), {{boolean, "$0 <> $1", {primitive, primitive}},
                         {boolean, "at_most $0 $1", {primitive, primitive}},
                         {boolean, "at_least $0 $1", {string, string}},
                         {boolean, "$0 && $1", {boolean, boolean}},
                         {boolean, "$0 || $1", {boolean, boolean}},
                         {boolean, "not $0", {boolean}},
                         {integer, "sm.length $0 : $T", {string}},
                         {character, "character_at $0 $1", {string, u8}},
                         {string, "slice $0 $1 $2", {string, u8, u8}}});
}

void add_making(std::vector<Form>& all) {
  all.insert(all.end(), {{pair(any, other), "$0, $1", {any, other}},
                         {record(any, other), "{z = $0; b = $1}", {any, other}},
                         {function(other, any), "fun $x => $0", {any}, other},
                         {either(any, other), "Left $0 : $T", {any}},
                         {either(any, other), "Right $0 : $T", {other}},
                         {list(any), "[$0]", {any}},
                         {list(any), "$0 :: $1", {any, list(any)}},
                         {list(any), "listm.append $0 $1", {list(any), list(any)}},
                         {box(any), "boxed $0", {any}},
                         {cell(any, other), "cell $0 $1", {any, other}},
                         {cell(any, other), "with_left $0 $1", {cell(any, other), any}},
                         {cell(any, other), "with_right $0 $1", {cell(any, other), other}},
                         {cell(any, other), "refilled $0 $1 $2", {cell(any, other), any, other}},
                         {cell(any, other), "rewritten $0", {cell(any, other)}},
                         {cell(any, other), "written_by_closure $0 $1", {cell(any, other), any}},
                         {row(any), "thrice row $0", {any}},
                         {row(any), "row $0 $1 $2", {any, any, any}},
                         {row(any), "row_literal $0 $1 $2", {any, any, any}},
                         {row(any), "with_element $0 $1 $2", {row(any), u8, any}},
                         {row(any), "mapped $0 $1", {function(other, any), row(other)}},
                         {tree(any), "Leaf $0", {any}},
                         {tree(any), "Fork $0", {row(tree(any))}}});
}

void add_using(std::vector<Form>& all) {
  const Type step = function(any, any);
  all.insert(all.end(), {{any, "staged $0", {any}},
                         {any, "if $0 then $1 else $2", {boolean, any, any}},
                         {any, "(fun $x => $0) $1", {any, other}, other},
                         {any, "(fun $x => $0) (staged $1)", {any, any}, any},
                         {any, "$let $f $x = $0 in $f $1", {any, other}, other},
                         {any, "fst $0", {pair(any, other)}},
                         {any, "snd $0", {pair(other, any)}},
                         {any, "z_of $0", {record(any, other)}},
                         {any, "staged $0 $1", {function(other, any), other}},
                         {any, "called $0 $1", {function(other, any), other}},
                         {any, "merge $0 $1 (staged $2)", {step, function(other, any), either(any, other)}},
                         {any, "listm.fold $0 $1 (staged $2)", {function(any, function(other, any)), any, list(other)}},
                         {any, "unboxed $0", {box(any)}},
                         {any, "left_of $0", {cell(any, other)}},
                         {any, "right_of $0", {cell(other, any)}},
                         {any, "element $0 $1", {row(any), u8}},
                         {any, "reduced $0 $1 $2", {function(any, function(other, any)), any, row(other)}},
                         {any, "descend $0 $1", {u8, tree(any)}},
                         {any, "ping ($0 % 5) $1 $2 $3", {u8, step, any, any}},
                         {any, "repeated ($0 % 3) $1 $2", {u8, step, any}},
                         {any, "looped ($0 % 3) $1 $2", {u8, step, any}}});
}

}  // namespace

std::span<const Form> forms() {
  static const std::vector<Form> table = [] {
    std::vector<Form> all;
    for (const auto add : {add_making, add_using, add_numbers, add_comparisons_and_strings}) add(all);
    return all;
  }();
  return table;
}

std::span<const Type> constructors() {
  static const std::array all = {pair(any, other),   record(any, other), function(any, other),
                                 either(any, other), cell(any, other),   list(any),
                                 box(any),           row(any),           tree(any)};
  return all;
}

std::span<const std::string_view> primitives_of(const Type& variable) {
  static constexpr std::array<std::string_view, 13> names = {"i8",  "i16", "i32", "i64",  "u8",   "u16",   "u32",
                                                             "u64", "f32", "f64", "bool", "char", "string"};
  static constexpr std::span all(names);
  static const std::map<std::string_view, std::span<const std::string_view>> ranges = {
      {any.name, all},
      {other.name, all},
      {primitive.name, all},
      {number.name, all.first(10)},
      {other_number.name, all.first(10)},
      {integer.name, all.first(8)},
      {signed_integer.name, all.first(4)},
      {unsigned_integer.name, all.subspan(4, 4)},
      {floating.name, all.subspan(8, 2)}};
  const auto found = ranges.find(variable.name);
  return found == ranges.end() ? std::span<const std::string_view>() : found->second;
}

}  // namespace hopacsota::proptests::values
