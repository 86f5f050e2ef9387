#include "tools/cli/running/engine_flags.h"

#include "support/os/files.h"

namespace ccs::tools {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

}  // namespace

void EngineFlags::declare(CLI::App& app) {
  add_choice(app, "--engine", {"tiered", "jit", "interpreter", "reference"}, engine_,
             "Make native code of what gets hot (default), of all, or of nothing; or run the "
             "bytecode as it stands");
  app.add_flag("--perf-map", writes_perf_map_, "Tell Linux's perf the names of native code");
  add_number(app, "--loop-limit", loop_limit_, "Stop a script that loops more often than this");
  add_seconds(app, "--time-limit", time_limit_, "Stop scripts that run for longer than this");
  add_number(app, "--memory-limit", megabytes_,
             "The memory that scripts may use, in MiB; 256 by default",
             EngineOptions::kLeastMemoryLimit / kMegabyte,
             EngineOptions::kGreatestMemoryLimit / kMegabyte);
  add_number(app, "--seed", seed_, "Make Random give the same numbers in every run");
  app.add_option("--files", folder_, "The one folder that File may read and write in")
      ->type_name("DIR");
  app.add_flag("--bytes", bytes_, "A character is a byte, as in a game with a code page");
}

void EngineFlags::declare_lazy_imports(CLI::App& app) {
  app.add_flag("--lazy-imports", has_lazy_imports_,
               "An import that nobody supplies is an error only when it is used");
}

EngineOptions EngineFlags::engine_options(Console& console) const {
  if (!folder_.empty() && !is_folder(folder_)) {
    throw bad_call("--files: '" + folder_ + "' is not a folder");
  }
  EngineOptions options;
  if (engine_ == "jit") {
    if (const Result<void> jit = check_jit(); !jit) {
      throw Failure{ExitStatus::BadInput, jit.diagnostics()};
    }
    options.kind = EngineKind::Jit;
  }
  if (engine_ == "interpreter") options.kind = EngineKind::Interpreter;
  if (engine_ == "reference") options.kind = EngineKind::Reference;
  options.writes_perf_map = writes_perf_map_;
  if (bytes_) options.text = TextMode::Bytes;
  if (megabytes_) options.memory_limit = *megabytes_ * kMegabyte;
  options.loop_limit = loop_limit_.value_or(0);
  options.time_limit = time_limit_;
  options.lazy_imports = has_lazy_imports_;
  options.random_seed = seed_;
  options.display = [&console](std::string_view text) { console.print_verbatim_line(text); };
  options.warn = [&console](const Diagnostic& warning) { console.report(warning); };
  LibraryOptions& library = options.library;
  library.log = [&console](LogLevel level, std::string_view text) { console.log(level, text); };
  library.save_game_folder = library.app_data_folder = library.install_folder = folder_;
  return options;
}

}  // namespace ccs::tools
