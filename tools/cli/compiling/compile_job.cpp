#include "tools/cli/compiling/compile_job.h"

#include <fmt/core.h>

#include "support/os/paths.h"
#include "tools/cli/compiling/depfile.h"

namespace ccs::tools {
namespace {

bool is_named_like_script(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".asc" || extension == ".ash" || extension == ".sh";
}

void check_name_of_output(const std::string& output) {
  if (extension_of(output) == ".scm") {
    throw bad_call(fmt::format(
        "'{}' is the name of a script module, which holds source text; 'ccs pack' writes those",
        output));
  }
  refuse_name_of_source(output);
}

}  // namespace

void refuse_name_of_source(const std::string& output) {
  const std::string extension = extension_of(output);
  if (is_named_like_script(output) || extension == ".agf" || extension == ".crm") {
    throw bad_call(
        fmt::format("'{}' is named like a source file of AGS's, so it cannot be the output; "
                    "an object ends in .o, and a module from 'ccs pack' in .scm",
                    output));
  }
}

void CompileJob::run(Loader& loader, Console& console) const {
  if (!depfile.empty() && output == "-") throw bad_call("--depfile needs an output file, from -o");
  if (depfile == output) throw bad_call("the depfile and the output cannot be the same file");
  for (const std::string& path : {output, depfile}) {
    refuse_to_overwrite({script}, path);
    refuse_to_overwrite(headers, path);
  }
  // What is only preprocessed is still a script.
  if (!preprocess_only || !is_named_like_script(output)) check_name_of_output(output);
  check_name_of_output(depfile);
  console.reserve_output_for(output);
  console.reserve_output_for(depfile);

  for (const std::string& header : headers) loader.add_header(header);
  const std::string bytes =
      preprocess_only ? loader.preprocess(script, own_header) : loader.compile(script, own_header);

  refuse_to_overwrite(loader.files_read(), output);
  refuse_to_overwrite(loader.files_read(), depfile);
  // The object comes last: if anything fails, Make still sees the old one as out of date.
  if (!depfile.empty()) console.write(depfile, make_rule(output, script, loader.files_read()));
  console.write(output, bytes);
}

}  // namespace ccs::tools
