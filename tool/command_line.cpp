// All that touches CLI11.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <sstream>

#include "os/files.h"
#include "os/signals.h"
#include "policies/policies.h"
#include "sched/interrupt.h"
#include "tool/command.h"
#include "tool/terminal.h"

namespace hopacsota::tool {
namespace {

/// CLI11 would only say that an argument was not expected.
void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  const auto extra = std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
  if (extra == extras.end()) return;
  const bool is_flag = extra->starts_with('-');
  if (!is_flag && app.get_parent() != nullptr) throw UsageError(fmt::format("`{}` is one argument too many", *extra));
  std::vector<std::string> accepted;
  for (const CLI::App* subcommand : app.get_subcommands({})) accepted.push_back(subcommand->get_name());
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) accepted.push_back(option->get_name());
  }
  throw UsageError(fmt::format("unknown {} `{}`; `{}` accepts: {}", is_flag ? "flag" : "command", *extra,
                               app.get_name(), fmt::join(accepted, ", ")));
}

ExitCode parse_and_run(const CommandLine& line, int count, const char* const* arguments) {
  CLI::App app(line.summary, line.name);
  app.set_version_flag("--version", line.version_line);
  app.footer(
      "Exit codes: 0 fine; 1 the program has an error, or a gate failed; 2 wrong usage or an unreadable file;\n"
      "3 an internal error.");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  std::unique_ptr<Command> command;
  for (const Subcommand& subcommand : line.subcommands) {
    CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
    parser->preparse_callback([&, parser](std::size_t) {
      command = subcommand.make();
      Flags flags(*parser);
      command->declare(flags);
    });
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    os::write_file("-", answer.str());
    return ExitCode::fine;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see `--help`", error.what()));
  }
  refuse_extras(app);
  if (!command) throw UsageError("name a command\n\n" + app.help());
  refuse_extras(*app.get_subcommands().front());
  command->command_line = line.name + ' ' + shell_words({arguments + 1, arguments + count});
  return command->run();
}

ExitCode run_and_report(const CommandLine& line, int count, const char* const* arguments) {
  const auto report = [&](ExitCode code, std::string_view message) {
    os::write_error_stream(fmt::format("{}: {}\n", line.name, message));
    return code;
  };
  try {
    return parse_and_run(line, count, arguments);
  } catch (const sched::Interrupted&) {
    return report(ExitCode::failed, "interrupted before there was anything to report");
  } catch (const UsageError& error) {
    return report(ExitCode::usage, error.what());
  } catch (const os::Error& error) {
    return report(ExitCode::usage, error.what());
  } catch (const sched::NoSuchSchedule& error) {
    return report(ExitCode::usage, error.what());
  } catch (const std::bad_alloc&) {
    exit_for_lack_of_memory();
  } catch (const std::exception& error) {
    if (line.is_users_mistake(error)) return report(ExitCode::usage, error.what());
    return report(ExitCode::internal_error, fmt::format("internal error in {}: {}", line.version_line, error.what()));
  } catch (...) {
    return report(ExitCode::internal_error,
                  fmt::format("internal error in {}: an unknown exception", line.version_line));
  }
}

}  // namespace

void exit_for_lack_of_memory() {
  os::exit_at_once("hopacsota: out of memory; allow the process more, or use fewer threads and jobs\n",
                   static_cast<int>(ExitCode::usage));
}

int run_command_line(const CommandLine& line, int count, const char* const* arguments) {
  // A file size limit then fails the write, as a full disk does, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // If it were inherited as ignored, a child would leave no exit code.
  std::signal(SIGCHLD, SIG_DFL);
  os::catch_signals(erase_error_screen);
  const ExitCode code = run_and_report(line, count, arguments);
  if (policies::were_threads_short())
    os::write_error_stream(line.name +
                           ": warning: the machine refused some threads, so `tbb` ran on fewer than asked\n");
  os::pass_on_signal();
  return static_cast<int>(code);
}

Flags Flags::group(std::string heading) const {
  Flags flags(*app_);
  flags.heading_ = std::move(heading);
  return flags;
}

void Flags::argument(const std::string& name, const std::string& help, std::string& target) {
  app_->add_option(name, target, help)->type_name("")->required();
}

void Flags::arguments(const std::string& name, const std::string& help, std::vector<std::string>& target) {
  const auto take = [&target](const CLI::results_t& values) {
    target = values;
    return true;
  };
  app_->add_option(name, take, help)->expected(1, -1)->allow_extra_args()->type_name("");
}

void Flags::toggle(const std::string& names, const std::string& help, bool& target) {
  app_->add_flag(names, target, help)->group(heading_);
}

void Flags::text(const Flag& flag, std::string& target) {
  read(flag, [&target](const std::string& value) {
    if (value.empty()) throw UsageError("the value is empty");
    target = value;
  });
}

void Flags::number(const Flag& flag, std::uint64_t& target, std::uint64_t least, std::uint64_t most) {
  read({flag.names, flag.value, fmt::format("{} (default: {})", flag.help, target)},
       [&target, least, most](const std::string& value) { target = parse_count(value, least, most); });
}

void Flags::read(const Flag& flag, Reader read) {
  const auto read_all = [read = std::move(read), names = flag.names](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) read(value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", names.substr(names.rfind(',') + 1), error.what()));
    }
    return true;
  };
  app_->add_option(flag.names, read_all, flag.help)->type_name(flag.value)->take_all()->group(heading_);
}

}  // namespace hopacsota::tool
