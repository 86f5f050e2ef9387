// Compiles one script to one file: the work of both `ccs compile` and `agscc`.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/compiling/loader.h"
#include "tools/cli/console.h"

namespace ccs::tools {

struct CompileJob {
  std::vector<std::string> headers;
  std::string script;
  std::string output;   // "-" is standard output.
  std::string depfile;  // None is written if this is empty.
  bool preprocess_only = false;
  Loader::OwnHeader own_header = Loader::OwnHeader::Add;

  // Writes nothing unless the script compiles.
  void run(Loader& loader, Console& console) const;
};

// Throws a Failure for an output that is named like a script, a header or one of the Editor's
// files. It would pass for one, or replace one.
void refuse_name_of_source(const std::string& output);

}  // namespace ccs::tools
