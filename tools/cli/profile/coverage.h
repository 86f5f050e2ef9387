// Counts how often the lines and functions of some scripts run, over many engines.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ccscript/profiling.h"

namespace ccs::tools {

class Coverage {
 public:
  // Only the scripts that have been added are counted, each once.
  // `folder` is where its name starts.
  void add_script(const Script& script, const std::string& folder = {});
  // The summary names a script that does not compile, as the figures would be lower with it.
  void leave_out(const std::string& path) { left_out_.push_back(path); }
  // For a file that exists only within another, as a dialog does. `lines` has the line there of
  // each of its own. Only the tracefile heeds this.
  void place_in(const std::string& file, const std::string& path, std::vector<std::uint32_t> lines);
  void add_run(const std::vector<RunCount>& counts);

  // A tracefile, as lcov's geninfo(1) defines it.
  std::string lcov() const;
  // A line for each file, and one for all.
  std::string summary() const;

 private:
  struct Function {
    std::uint32_t line;
    std::uint64_t calls = 0;
  };
  struct File {
    std::map<std::uint32_t, std::uint64_t> lines;
    std::map<std::string, Function> functions;
    std::string outer_path;
    std::vector<std::uint32_t> outer_lines;

    std::uint32_t outer_line(std::uint32_t line) const {
      return line - 1 < outer_lines.size() ? outer_lines[line - 1] : line;
    }
  };

  std::map<std::string, File> files_;  // By path.
  // From a file's name in a script. That is not its path if it is a header, or has been compiled.
  std::map<std::string, std::string> paths_;
  std::vector<std::string> left_out_;
};

}  // namespace ccs::tools
