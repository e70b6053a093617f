#include "driver/study/generate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include "sched/support/generator.h"

namespace hopacsota::driver::generate {
namespace {

// It halves its rounds, so that no weight comes near the limit on inline depth.
constexpr std::string_view work_module = R"(inl rec mix (seed : u32) (rounds : i32) : u32 =
    if rounds <= 1 then seed * 1664525 + 1013904223
    else mix (mix seed (rounds / 2)) (rounds - rounds / 2)
)";

class Generator {
 public:
  explicit Generator(const Recipe& recipe)
      : recipe_(recipe), generator_(recipe.seed), entries_(recipe.shape == Shape::chain ? 1 : recipe.modules) {
    if (recipe.shape == Shape::diamonds) entries_ = std::llround(std::sqrt(recipe.modules));
    // The phase is seeded, and from there the share is exact.
    owed_ = static_cast<double>(draw(1024)) / 1024;
  }

  std::vector<File> run() && {
    std::string listing = "packages: |core-\nmodules:\n    work\n";
    add("work.spi", work_module);
    for (std::uint64_t index = 0; index < recipe_.modules; ++index) {
      listing += fmt::format("    m{}\n", index);
      add(fmt::format("m{}.spi", index), module_text(index));
    }
    std::string main = "inl main () : i32 =\n    inl x = dyn 1u32\n";
    for (std::uint64_t index = recipe_.modules - entries_; index < recipe_.modules; ++index) {
      main += fmt::format("    inl x = m{}.top x\n", index);
    }
    add(std::string(entry_name), main + "    conv (x % 100)\n");
    add("package.spiproj", listing + "    main\n");
    return std::move(files_);
  }

 private:
  /// The bias of the remainder is of no account here.
  std::uint64_t draw(std::uint64_t bound) { return generator_.next() % bound; }

  void add(std::string name, std::string_view text) {
    files_.push_back({std::move(name), fmt::format("{}.\n{}", mark, text)});
  }

  /// It works, calls, and works again, so that both forking and waiting matter.
  std::string method(std::string_view name, std::uint64_t weight, const std::vector<std::string>& callees) {
    const auto work = [&] {
      const std::uint64_t seed = draw(1'000'000);
      return fmt::format("work.mix {} {}", seed, 1 + draw(weight));
    };
    std::vector<std::string> lines{fmt::format("inl x = x + {}", work())};
    for (const std::string& callee : callees) lines.push_back(fmt::format("inl x = {} x", callee));
    lines.push_back(fmt::format("x * 3 + {}", work()));

    owed_ += recipe_.unannotated;
    const bool is_annotated = owed_ < 1;
    owed_ -= is_annotated ? 0 : 1;
    // Inference annotates every join point that it sees, and it does not look inside `real`.
    std::string text = is_annotated ? fmt::format("let {} (x : u32) : u32 =\n", name)
                                    : fmt::format("inl {} (x : u32) : u32 =\n    inl body () : u32 =\n", name);
    for (const std::string& line : lines) text += fmt::format("{}{}\n", is_annotated ? "    " : "        ", line);
    return "\n" + text + (is_annotated ? "" : "    real join body ()\n");
  }

  std::string levels(std::uint64_t weight) {
    std::string text = method("level5", weight, {});
    for (int level = 4; level >= 0; --level) {
      text += method(level == 0 ? "top" : fmt::format("level{}", level), weight, {fmt::format("level{}", level + 1)});
    }
    return text;
  }

  std::string diamond(std::uint64_t index) {
    std::vector<std::string> below;
    if (index >= entries_) {
      below.push_back(fmt::format("m{}.top", index - entries_));
      below.push_back(fmt::format("m{}.top", (index / entries_ - 1) * entries_ + draw(entries_)));
    }
    std::string text = method("bottom", recipe_.weight, below);
    for (const char* side : {"left", "right"}) text += method(side, recipe_.weight, {"bottom"});
    return text + method("top", recipe_.weight, {"left", "right"});
  }

  std::string module_text(std::uint64_t index) {
    constexpr std::uint64_t skew = 100;
    switch (recipe_.shape) {
      case Shape::chain:
        return method("top", recipe_.weight,
                      index == 0 ? std::vector<std::string>{} : std::vector{fmt::format("m{}.top", index - 1)});
      case Shape::diamonds: return diamond(index);
      case Shape::skewed: return levels(recipe_.weight * skew / (1 + draw(skew)));
      default: return levels(recipe_.weight);
    }
  }

  const Recipe& recipe_;
  sched::Generator generator_;
  /// How many of the last modules `main` calls, which for diamonds is the width of a layer.
  std::uint64_t entries_;
  /// The fraction of an unannotated method that is due.
  double owed_;
  std::vector<File> files_;
};

}  // namespace

std::vector<File> package_of(const Recipe& recipe) { return Generator(recipe).run(); }

}  // namespace hopacsota::driver::generate
