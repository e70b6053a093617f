// A parallel type checker for modules of `import NAME` and `let NAME = EXPRESSION`, one a line. It reports every error,
// import cycles too, in an order that no schedule changes. `print FOLDER` shows them; see `--help` for the rest.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "policies/policies.h"
#include "sched/execute.h"
#include "sched/query.h"
#include "tool/tool.h"

namespace {

using namespace hopacsota;
using sched::Context, sched::Cycle, sched::Query, std::bind_front, std::string;
using Sources = std::map<string, string>;

struct Place {
  string module;
  int line;
};
struct Error {
  Place place;
  string message;
};
string to_string(const Error& error) {
  return error.place.module + ".mod:" + std::to_string(error.place.line) + ": " + error.message;
}

/// An unknown type has had its error, and fits anywhere.
enum class Type : std::uint8_t { unknown, number, text, truth };
string to_string(Type type) { return std::array{"unknown", "number", "text", "truth"}.at(static_cast<int>(type)); }

struct Definition {
  int line;
  /// Words with spaces between them, each operator before its operands: `if < x 1 "small" other.name`.
  string expression;
};
struct Module {
  std::map<string, int> imports;
  std::map<string, Definition> definitions;
};

struct Checker {
  const Sources& sources;

  Query<Module(string)> parse{"parse", bind_front(&Checker::parse_source, this)};
  Query<void(string)> load{
      "load", bind_front(&Checker::load_imports, this), {.on_cycle = bind_front(&Checker::report_imports, this)}};
  Query<Type(string, string)> type_of{"type_of",
                                      bind_front(&Checker::infer_definition, this),
                                      {.on_cycle = bind_front(&Checker::report_definition, this)}};
  Query<void(string)> check{"check", bind_front(&Checker::check_module, this)};
  Query<void()> check_all{"check_all", bind_front(&Checker::check_modules, this)};

  Module parse_source(Context& context, const string& name) const {
    Module module;
    std::istringstream source(sources.at(name));
    int number = 0;
    for (string line; std::getline(source, line);) {
      const Place place{name, ++number};
      std::istringstream words(line);
      string keyword, subject, equals, rest;
      words >> keyword >> subject >> equals;
      std::getline(words, rest);
      if (keyword == "import" && equals.empty()) {
        if (!sources.contains(subject)) context.emit(Error{place, "there is no module " + subject});
        module.imports.emplace(subject, number);
      } else if (keyword == "let" && equals == "=") {
        if (!module.definitions.emplace(subject, Definition{number, rest}).second)
          context.emit(Error{place, subject + " is defined twice"});
      } else if (!keyword.empty()) {
        context.emit(Error{place, "expected `import NAME` or `let NAME = EXPRESSION`"});
      }
      context.spend(5);
    }
    return module;
  }

  /// Walks the imports, only to find their cycles.
  void load_imports(Context& context, const string& name) const {
    for (const auto& [other, line] : parse(context, name).imports) {
      if (sources.contains(other)) load(context, other);
    }
  }

  void report_imports(Context& context, const Cycle& cycle, const string& name) const {
    const std::vector<string> members = load.keys_in(cycle.members);
    string message = "import cycle: ";
    for (const string& member : members) message += member + " -> ";
    context.emit(Error{{members.back(), parse(context, members.back()).imports.at(name)}, message + name});
  }

  Type infer_definition(Context& context, const string& module, const string& name) const {
    const Definition& definition = parse(context, module).definitions.at(name);
    std::istringstream words(definition.expression);
    const Type type = infer(context, {module, definition.line}, words);
    if (string extra; words >> extra) context.emit(Error{{module, definition.line}, extra + " is left over"});
    return type;
  }

  Type report_definition(Context& context, const Cycle& /*cycle*/, const string& module, const string& name) const {
    context.emit(Error{{module, parse(context, module).definitions.at(name).line}, name + " is defined by itself"});
    return Type::unknown;
  }

  void check_module(Context& context, const string& module) const {
    for (const auto& [name, definition] : parse(context, module).definitions) type_of(context, module, name);
  }

  void check_modules(Context& context) const {
    for (const auto& [module, source] : sources) check.fork(context, module);
    for (const auto& [module, source] : sources) load(context, module);
  }

  Type infer(Context& context, const Place& place, std::istream& words) const {
    const auto fail = [&](const string& message) { return context.emit(Error{place, message}), Type::unknown; };
    const auto operand = [&](Type wanted) {
      const Type found = infer(context, place, words);
      if (wanted == Type::unknown) return found;
      if (found != wanted && found != Type::unknown)
        fail("expected " + to_string(wanted) + ", found " + to_string(found));
      return wanted;
    };
    context.spend();
    string word;
    if (!words) return Type::unknown;
    if (!(words >> word)) return fail("an operand is missing");
    if (word == "if") operand(Type::truth);
    if (word == "if" || word == "+") return operand(operand(Type::unknown));
    if (word == "*" || word == "<") return operand(operand(Type::number)), word == "<" ? Type::truth : Type::number;
    if (word.find_first_not_of("0123456789") == string::npos) return Type::number;
    if (word.size() > 1 && word.starts_with('"') && word.ends_with('"')) return Type::text;

    const std::size_t dot = word.find('.');
    const string module = dot == string::npos ? place.module : word.substr(0, dot);
    const string name = dot == string::npos ? word : word.substr(dot + 1);
    if (module != place.module && !parse(context, place.module).imports.contains(module))
      return fail(module + " is not imported");
    if (!sources.contains(module)) return Type::unknown;
    return parse(context, module).definitions.contains(name) ? type_of(context, module, name)
                                                             : fail(word + " is not defined");
  }
};

sched::Workload checking(Sources sources) {
  return [sources = std::move(sources)](sched::Engine& engine) {
    return Checker{sources}.check_all.evaluate(engine).outcome();
  };
}

sched::Workload read_folder(const string& folder) {
  Sources sources;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() != ".mod") continue;
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    string& source = sources[path.stem()].assign(std::istreambuf_iterator<char>(file), {});
    if (source.starts_with("\uFEFF")) source.erase(0, 3);
  }
  return checking(std::move(sources));
}

/// A tree of imports, in which every 7th module has a type error and every 50th closes a cycle.
sched::Workload generated(int modules) {
  Sources sources;
  for (int index = 0; index < modules; ++index) {
    const string parent = "m" + std::to_string(index / 2);
    string& source = sources["m" + std::to_string(index)] = "import " + parent + "\nlet base = 1\n";
    if (index % 50 == 1) source += "import m" + std::to_string(2 * index) + "\n";
    if (index % 7 == 1) source += "let wrong = * base \"two\"\n";
    for (const char* name : {"a", "b", "c", "d"}) {
      source.append("let ").append(name).append(" =");
      for (int term = 0; term < 200; ++term) source += " + if < 1 2 * 3 4 5";
      source += " " + parent + ".base\n";
    }
  }
  return checking(std::move(sources));
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3 || arguments[1] != string("print"))
    return tool::run(count, arguments, {.workloads = {{"generated", generated(400)}}, .load = read_folder});
  const sched::Outcome outcome = sched::execute(read_folder(arguments[2]), policies::tbb()).outcome;
  std::cout << outcome.prints << outcome.diagnostics;
  return outcome == sched::Outcome() ? 0 : 1;
} catch (const std::runtime_error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
