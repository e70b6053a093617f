#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "os/scratch_folder.h"
#include "proptests/spiral/program.h"
#include "sched/execute.h"

namespace hopacsota::core {
struct Analysis;
}

namespace hopacsota::proptests {

/// A program on disk, in a folder that lasts as long as this does.
class Package {
 public:
  explicit Package(const Program& program);

  /// Evaluates the program and generates its code. The front end runs only once.
  sched::Execution build(std::string_view policy, sched::EventConsumer* events = nullptr) const;
  /// The front end too runs under the policy.
  sched::Execution build_whole(std::string_view policy) const;

  /// Copies the package, with its settings as a `hopacsota.toml`, to a folder that stays.
  void save_in(const std::filesystem::path& target) const;

 private:
  os::ScratchFolder folder_;
  core::BuildOptions options_;
  std::shared_ptr<const core::Analysis> analysis_;
};

}  // namespace hopacsota::proptests
