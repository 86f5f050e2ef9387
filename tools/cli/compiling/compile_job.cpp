#include "tools/cli/compiling/compile_job.h"

#include "tools/cli/compiling/depfile.h"

namespace ccs::tools {

void CompileJob::run(Loader& loader, Console& console) const {
  if (!depfile.empty() && output == "-") throw bad_call("--depfile needs an output file, from -o");
  if (depfile == output) throw bad_call("the depfile and the output cannot be the same file");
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
