#include "tools/compile_job.h"

#include <fmt/core.h>

#include "support/paths.h"

namespace ccs::tools {
namespace {

// A path as Make and Ninja read it in a rule.
std::string escape_for_make(const std::string& path) {
  // The colon of a drive needs no escape, and Make for Windows takes none.
  std::string escaped = path.substr(0, root_of(path).find(':') == 1 ? 2 : 0);
  std::size_t backslashes = 0;
  for (const char c : path.substr(escaped.size())) {
    if (c == '\n' || c == '\r') throw bad_call("a depfile cannot name a path with a line break");
    // Backslashes are plain text, except before a character that they could escape.
    if (c == ' ' || c == '\t' || c == '#' || c == ':') escaped.append(backslashes + 1, '\\');
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

// Each header also gets an empty rule, so that Make carries on after one is deleted.
std::string make_rule(const CompileJob& job, const std::vector<std::string>& inputs) {
  std::string rule =
      fmt::format("{}: {}", escape_for_make(job.output), escape_for_make(job.script));
  std::string empty_rules;
  for (const std::string& input : inputs) {
    if (input == job.script) continue;
    rule += ' ' + escape_for_make(input);
    empty_rules += escape_for_make(input) + ":\n";
  }
  return rule + '\n' + empty_rules;
}

}  // namespace

void CompileJob::run(Loader& loader, Console& console) const {
  if (!depfile.empty() && output == "-") throw bad_call("--depfile needs an output file, from -o");
  if (depfile == output) throw bad_call("the depfile and the output cannot be the same file");

  for (const std::string& header : headers) loader.add_header(header);
  const std::string bytes =
      preprocess_only ? loader.preprocess(script, own_header) : loader.compile(script, own_header);

  refuse_to_overwrite(loader.files_read(), output);
  refuse_to_overwrite(loader.files_read(), depfile);
  // The object comes last: if anything fails, Make still sees the old one as out of date.
  if (!depfile.empty()) console.write(depfile, make_rule(*this, loader.files_read()));
  console.write(output, bytes);
}

}  // namespace ccs::tools
