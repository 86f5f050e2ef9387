// Where a module can have breakpoints. It is a copy, which any thread may read.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ccs {
struct Module;
}

namespace ccs::debugger {

struct ModuleLines {
  struct Site {
    std::uint32_t position;
    bool begins_function;
  };
  struct Entry {
    std::string file;
    std::uint32_t line;
    std::uint32_t position;
  };

  explicit ModuleLines(const Module& module);

  std::string script;
  // By file and line. A line has one site in each function: its first, or the head of its loop.
  std::map<std::string, std::multimap<std::uint32_t, Site>> files;
  std::map<std::string, Entry> functions;
};

}  // namespace ccs::debugger
