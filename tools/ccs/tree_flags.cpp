#include "tools/ccs/tree_flags.h"

#include <fmt/core.h>

#include "ccscript/source_text.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::tools {

void TreeFlags::declare(CLI::App& app) {
  app.add_option("DIR", root_, "A folder that has Scripts in it, or that folder itself")
      ->required();
  app.add_option("--data", data_paths_, "Also search DIR/Scripts, one level deep")
      ->type_name("DIR");
  compiler_flags_.declare(app);
  app.remove_option(app.get_option("--no-settings"));  // Entries are no part of an AGS game.
}

std::string TreeFlags::project() const {
  return file_name(canonical_path(root_)) == "Scripts" ? join_paths(root_, "..") : root_;
}

ScriptTreeOptions TreeFlags::tree_options(Console& console) const {
  if (!is_folder(root_)) throw bad_call(fmt::format("'{}' is not a folder", root_));
  if (!is_folder(join_paths(root_, "Scripts")) && file_name(canonical_path(root_)) != "Scripts") {
    throw Failure{ExitStatus::CompileError,
                  bad_call(fmt::format("'{}' has no folder Scripts", root_)).diagnostics};
  }
  ScriptTreeOptions options{.data_paths = data_paths_,
                            .compile = compiler_flags_.applied_to(),
                            .encoding = compiler_flags_.encoding};
  options.roots.insert(options.roots.begin(), root_);
  if (const std::string& path = compiler_flags_.api_header; !path.empty()) {
    const std::string bytes = console.take(read_file(path), ExitStatus::BadInput);
    options.api_header =
        console.take(decode_source(path, bytes, options.encoding), ExitStatus::BadInput);
  }
  return options;
}

void TreeFlags::check_output(const std::string& path) const {
  const std::string extension = extension_of(path);
  const bool is_source = extension == ".asc" || extension == ".ash";
  refuse_to_overwrite({is_source ? path : compiler_flags_.api_header}, path);
}

}  // namespace ccs::tools
