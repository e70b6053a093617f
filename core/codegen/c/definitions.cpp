// The definition of each sort of C type, with the functions that make and release it.

#include "core/codegen/c/types.h"

namespace hopacsota::core::codegen {
namespace {

void write_decref(Lines lines, std::string_view family, std::size_t number) {
  lines.format("void {0}Decref{1}({0}{1} * x){{", family, number);
  lines.indented().format("if (x != NULL && --(x->refc) == 0) {{ {}DecrefBody{}(x); free(x); }}", family, number);
  lines.add("}");
}

}  // namespace

template <class Define>
std::size_t CTypes::defined(Numbering& numbering, Word key, Define&& define) {
  return numbering.of(key, [&](std::size_t number) {
    CSections out;
    define(out, number);
    file_.append(out);
  });
}

template <class Define>
std::size_t CTypes::defined_type(std::string_view family, Numbering& numbering, Word key, Define&& define) {
  const std::size_t known = numbering.of(key, [&](std::size_t number) {
    CSections out;
    file_.open_type({family, number});
    context_.deeper([&] { define(out, number); });
    file_.close_type(std::move(out));
  });
  file_.mention({family, known});
  return known;
}

Word CTypes::key_of(Atoms atoms) {
  std::vector<Word> types;
  for (const Atom& atom : atoms) types.push_back(atom.type.word());
  return context_.input().types.intern(types);
}

void CTypes::write_release(Lines lines, std::string_view family, std::size_t number, Atoms fields) {
  lines.format("static inline void {0}DecrefBody{1}({0}{1} * x){{", family, number);
  lines.indented().add_unless_empty(count_changes(fields, "x->v{}", -1));
  lines.add("}");
  write_decref(lines, family, number);
}

std::size_t CTypes::number_of(Type type) {
  if (type.is(Sort::union_of)) return union_number(type);
  return type.is(Sort::array) ? array_number(type.inner()) : layout_number(type);
}

std::size_t CTypes::tuple_number(Word key) {
  return defined_type("Tuple", tuples_, key, [&](CSections& out, std::size_t number) {
    std::vector<Atom> fields;
    for (const Word type : sched::from_word<sched::Interned>(key)->words())
      fields.push_back({Type(type), fields.size(), true});
    const Lines type(out.types);
    type.add("typedef struct {");
    write_fields(type.indented(), fields);
    type.format("}} Tuple{};", number);

    const Lines code(out.functions);
    code.format("static inline Tuple{0} TupleCreate{0}({1}){{", number, parameters(fields));
    code.indented().format("Tuple{} x;", number);
    code.indented().add(field_copies("x.", fields));
    code.indented().add("return x;");
    code.add("}");
  });
}

std::size_t CTypes::function_number(Type type) {
  return defined_type("Fun", functions_, type.word(), [&](CSections& out, std::size_t number) {
    const Lines lines(out.types);
    lines.format("typedef struct Fun{0} Fun{0};", number);
    lines.format("struct Fun{}{{", number);
    write_closure_head(lines.indented(), fmt::format("Fun{}", number), type);
    lines.add("};");
  });
}

std::size_t CTypes::layout_number(Type type) {
  if (type.layout() != Layout::heap && type.layout() != Layout::heap_mutable) context_.refuse(type);
  return defined_type(layout_family(type), type.layout() == Layout::heap ? heap_layouts_ : mutable_layouts_,
                      type.word(), [&](CSections& out, std::size_t number) {
                        const std::string_view family = layout_family(type);
                        const Atoms fields = context_.variables_of(type.inner());
                        const Lines lines(out.types);
                        lines.add("typedef struct {");
                        lines.indented().add("int refc;");
                        write_fields(lines.indented(), fields);
                        lines.format("}} {}{};", family, number);

                        const Lines code(out.functions);
                        write_release(code, family, number, fields);
                        code.format("{0}{1} * {0}Create{1}({2}){{", family, number, parameters(fields));
                        code.indented().format("{0}{1} * x = malloc(sizeof({0}{1}));", family, number);
                        code.indented().add("x->refc = 1;");
                        code.indented().add_unless_empty(field_copies("x->", fields));
                        code.indented().add("return x;");
                        code.add("}");
                      });
}

std::size_t CTypes::layout_assignment_number(Atoms fields) {
  return defined(layout_assignments_, key_of(fields), [&](CSections& out, std::size_t number) {
    const Lines code(out.functions);
    code.format("static inline void AssignMut{}({}){{", number, joined(fields, ", ", [&](const Atom& field) {
                  return fmt::format("{0} * a{1}, {0} b{1}", variable_type(field.type), field.bits);
                }));
    code.indented().add_unless_empty(count_changes(fields, "b{}", 1));
    code.indented().add_unless_empty(count_changes(fields, "*a{}", -1));
    code.indented().add_unless_empty(
        joined(fields, " ", [](const Atom& field) { return fmt::format("*a{0} = b{0};", field.bits); }));
    code.add("}");
  });
}

std::size_t CTypes::array_assignment_number(Atoms fields) {
  return defined(array_assignments_, key_of(fields), [&](CSections& out, std::size_t number) {
    const Lines code(out.functions);
    code.format("static inline void AssignArray{0}({1} * a, {1} b){{", number, name(fields));
    code.indented().add_unless_empty(count_changes(fields, fields.size() == 1 ? "b" : "b.v{}", 1));
    code.indented().add_unless_empty(count_changes(fields, fields.size() == 1 ? "*a" : "a->v{}", -1, true));
    code.indented().add("*a = b;");
    code.add("}");
  });
}

std::size_t CTypes::union_number(Type type) {
  return defined_type(union_family(type), type.union_layout() == UnionLayout::heap ? heap_unions_ : stack_unions_,
                      type.word(), [&](CSections& out, std::size_t number) { define_union(out, type, number); });
}

void CTypes::define_union(CSections& out, Type type, std::size_t number) {
  const bool on_heap = type.union_layout() == UnionLayout::heap;
  const std::string self = fmt::format("{}{}", union_family(type), number);
  for (const Type payload : type.members()) context_.variables_of(payload);

  const Lines lines(out.types);
  const Lines inside = lines.indented();
  lines.add(on_heap ? "struct " + self + " {" : "typedef struct {");
  if (on_heap) inside.add("int refc;");
  inside.add("int tag;");
  inside.add("union {");
  for (std::size_t index = 0; index < type.members().size(); ++index) {
    const Atoms fields = context_.variables_of(type.members()[index]);
    if (fields.empty()) continue;
    inside.indented().add("struct {");
    write_fields(inside.indented().indented(), fields);
    inside.indented().format("}} case{}; // {}", index, type.shape().name(index).text());
  }
  inside.add("};");
  lines.add(on_heap ? "};" : "} " + self + ";");

  const Lines code(out.functions);
  if (on_heap) {
    Lines(out.declarations).format("typedef struct {0} {0};\nvoid UHDecref{1}({0} * x);", self, number);
    if (context_.input().dialect.loops_in_place) {
      write_chain_release(code, type, number);
    } else {
      write_union_counts(code, type, fmt::format("UHDecrefBody{}({} * x)", number, self), -1);
      write_decref(code, "UH", number);
    }
  } else {
    write_union_counts(code, type, fmt::format("USIncrefBody{}({} * x)", number, self), 1);
    write_union_counts(code, type, fmt::format("USDecrefBody{}({} * x)", number, self), -1);
    for (const char* action : {"Incref", "Decref"})
      code.format("void US{0}{1}(US{1} * x){{ US{0}Body{1}(x); }}", action, number);
  }
  for (std::size_t index = 0; index < type.members().size(); ++index) write_union_constructor(code, type, self, index);
}

void CTypes::write_union_counts(Lines lines, Type type, std::string_view head, int change) {
  lines.add("static inline void ", head, "{");
  lines.indented().add("switch (x->tag) {");
  const Lines cases = lines.indented().indented();
  for (std::size_t index = 0; index < type.members().size(); ++index) {
    const std::string changes =
        count_changes(context_.variables_of(type.members()[index]), fmt::format("x->case{}.v{{}}", index), change,
                      index == 0 && type.union_layout() == UnionLayout::stack);
    if (changes.empty()) continue;
    cases.format("case {}: {{", index);
    cases.indented().add(changes);
    cases.indented().add("break;");
    cases.add("}");
  }
  lines.indented().add("}");
  lines.add("}");
}

void CTypes::write_chain_release(Lines lines, Type type, std::size_t number) {
  const Lines loop = lines.indented();
  const Lines inside = loop.indented();
  lines.format("void UHDecref{0}(UH{0} * x){{", number);
  loop.add("while (x != NULL && --(x->refc) == 0) {");
  inside.format("UH{} * next = NULL;", number);
  inside.add("switch (x->tag) {");
  for (std::size_t index = 0; index < type.members().size(); ++index) {
    const Atoms all = context_.variables_of(type.members()[index]);
    std::vector<Atom> fields(all.begin(), all.end());
    std::string step;
    if (const auto link = std::ranges::find(fields.rbegin(), fields.rend(), type, &Atom::type); link != fields.rend()) {
      step = fmt::format("next = x->case{}.v{}; ", index, link->bits);
      fields.erase(std::next(link).base());
    }
    const std::string releases = count_changes(fields, fmt::format("x->case{}.v{{}}", index), -1);
    if (!releases.empty()) step += releases + " ";
    if (!step.empty()) inside.indented().format("case {}: {}break;", index, step);
  }
  for (const char* line : {"}", "free(x);", "x = next;"}) inside.add(line);
  loop.add("}");
  lines.add("}");
}

void CTypes::write_union_constructor(Lines lines, Type type, std::string_view name, std::size_t index) {
  const bool on_heap = type.union_layout() == UnionLayout::heap;
  const std::string_view target = on_heap ? "x->" : "x.";
  const Atoms fields = context_.variables_of(type.members()[index]);
  lines.format("{0}{1} {0}_{2}({3}) {{ // {4}", name, on_heap ? " *" : "", index, parameters(fields),
               type.shape().name(index).text());
  const Lines inside = lines.indented();
  inside.add(on_heap ? fmt::format("{0} * x = malloc(sizeof({0}));", name) : fmt::format("{} x;", name));
  inside.format("{}tag = {};", target, index);
  if (on_heap) inside.add("x->refc = 1;");
  inside.add_unless_empty(field_copies(fmt::format("{}case{}.", target, index), fields));
  inside.add("return x;");
  lines.add("}");
}

std::size_t CTypes::array_number(Type element) {
  return defined_type("Array", arrays_, element.word(), [&](CSections& out, std::size_t number) {
    define_array(out, context_.variables_of(element), number);
  });
}

void CTypes::define_array(CSections& out, Atoms fields, std::size_t number) {
  const std::string element = name(fields);
  const bool has_elements = element != "void";
  if (fields.size() == 1) embed(fields[0].type);
  if (fields.size() > 1) file_.embed({"Tuple", tuple_number(fields)});
  const Lines lines(out.types);
  lines.add("typedef struct {");
  lines.indented().add("int refc;");
  lines.indented().add("uint32_t len;");
  if (has_elements) lines.indented().add(element, " ptr[];");
  lines.format("}} Array{};", number);

  const std::string_view field = fields.size() == 1 ? "v" : "v.v{}";
  const auto write_loop = [&](Lines loop, std::string_view changes) {
    loop.add("for (uint32_t i=0; i < len; i++){");
    loop.indented().add(element, " v = ptr[i];");
    loop.indented().add(changes);
    loop.add("}");
  };
  const Lines code(out.functions);
  const Lines inside = code.indented();
  code.format("static inline void ArrayDecrefBody{0}(Array{0} * x){{", number);
  if (const std::string releases = count_changes(fields, field, -1, true); !releases.empty()) {
    inside.add("uint32_t len = x->len;");
    inside.add(element, " * ptr = x->ptr;");
    write_loop(inside, releases);
  }
  code.add("}");
  write_decref(code, "Array", number);

  const bool checks_size = hazards_.large_arrays || context_.input().dialect.checks_array_sizes;
  const char* size_type = checks_size ? "uint64_t" : "uint32_t";
  code.format("Array{0} * ArrayCreate{0}({1} len, bool init_at_zero){{", number, size_type);
  inside.format("{} size = sizeof(Array{}){};", size_type, number,
                has_elements ? fmt::format(" + sizeof({}) * len", element) : "");
  if (checks_size) {
    inside.format("Array{} * x = len <= UINT32_MAX && size <= SIZE_MAX ? malloc(size) : NULL;", number);
    inside.add("if (x == NULL) {");
    inside.indented().add(R"(fprintf(stderr, "cannot make an array of length %lld\n", (long long)len);)");
    inside.indented().add("exit(EXIT_FAILURE);");
    inside.add("}");
  } else {
    inside.format("Array{} * x = malloc(size);", number);
  }
  for (const char* line : {"if (init_at_zero) { memset(x,0,size); }", "x->refc = 1;", "x->len = len;", "return x;"})
    inside.add(line);
  code.add("}");

  code.format("Array{0} * ArrayLit{0}(uint32_t len, {1} * ptr){{", number, element);
  inside.format("Array{0} * x = ArrayCreate{0}(len, false);", number);
  if (has_elements) inside.format("memcpy(x->ptr, ptr, sizeof({}) * len);", element);
  const std::string takes = hazards_.elements_taken_twice ? "" : count_changes(fields, field, 1);
  if (!takes.empty()) write_loop(inside.indented(), takes);
  inside.add("return x;");
  code.add("}");
}

void CTypes::define_string() {
  defined(strings_, 0, [&](CSections& out, std::size_t /*number*/) {
    const std::size_t array = array_number(context_.input().types.primitive(Primitive::character));
    Lines(out.types).format("typedef Array{} String;", array);
    const Lines code(out.functions);
    code.add("static inline void StringDecref(String * x){");
    code.indented().format("return ArrayDecref{}(x);", array);
    code.add("}");
    code.add("static inline String * StringLit(uint32_t len, char * ptr){");
    code.indented().format("return ArrayLit{}(len, ptr);", array);
    code.add("}");
  });
}

void CTypes::define_slicing() {
  define_string();
  defined(string_functions_, 0, [&](CSections& out, std::size_t /*number*/) {
    const Lines code(out.functions);
    const Lines inside = code.indented();
    code.add("static inline String * StringSlice(const char * ptr, int64_t len, int64_t from, int64_t to){");
    if (context_.input().dialect.strings_are_utf8) {
      inside.add("if (from < 0 || to < from - 1 || to >= len) { abort(); }");
      inside.add("if (from <= to && ((ptr[from] & 0xC0) == 0x80 || (ptr[to + 1] & 0xC0) == 0x80)) { abort(); }");
    } else {
      inside.add("if (from < 0) { from = 0; }");
      inside.add("if (to >= len) { to = len - 1; }");
    }
    inside.add("uint32_t count = from <= to ? to - from + 1 : 0;");
    inside.format("String * x = ArrayCreate{}(count + 1, true);",
                  array_number(context_.input().types.primitive(Primitive::character)));
    inside.add("if (count > 0) { memcpy(x->ptr, ptr + from, count); }");
    inside.add("return x;");
    code.add("}");
  });
}

void CTypes::define_concatenation() {
  define_string();
  defined(string_functions_, 1, [&](CSections& out, std::size_t /*number*/) {
    const Lines code(out.functions);
    const Lines inside = code.indented();
    code.add("static inline String * StringConcat(const char * a, uint32_t a_len, const char * b, uint32_t b_len){");
    inside.format("String * x = ArrayCreate{}((uint64_t)a_len + b_len + 1, false);",
                  array_number(context_.input().types.primitive(Primitive::character)));
    inside.add("memcpy(x->ptr, a, a_len);");
    inside.add("memcpy(x->ptr + a_len, b, b_len + 1);");
    inside.add("return x;");
    code.add("}");
  });
}

void CTypes::define_formatting() {
  define_string();
  defined(string_functions_, 2, [&](CSections& out, std::size_t /*number*/) {
    const Lines code(out.functions);
    const Lines inside = code.indented();
    code.add("static String * StringFormat(const char * format, ...){");
    inside.add("char text[24];");
    inside.add("va_list values;");
    inside.add("va_start(values, format);");
    inside.add("int len = vsnprintf(text, sizeof text, format, values);");
    inside.add("va_end(values);");
    inside.add("return StringLit(len + 1, text);");
    code.add("}");
  });
}

}  // namespace hopacsota::core::codegen
