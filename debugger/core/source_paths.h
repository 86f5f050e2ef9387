// Relates the names of files in debug data to files on this machine. A name is a path as the
// compiler was given it, or only the name of a header, and the sources may have moved since.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace ccs::debugger {

// A file of the debug data whose text lies within another, as a dialog's does in Game.agf.
struct EmbeddedFile {
  std::string path;
  std::vector<std::uint32_t> lines;  // Where each of its own lies there. Not empty.
};
using EmbeddedFiles = std::map<std::string, EmbeddedFile>;

class SourcePaths {
 public:
  // Where to look before the current folder, and whose parents come after that.
  void set_sources(std::string folder, EmbeddedFiles embedded);
  // A file that the user's editor has named. Its spelling is kept, so that the editor knows it.
  void add_known(const std::string& path);

  // The path of a file of the script. Empty if it cannot be found.
  const std::string& locate(const std::string& file, const std::string& script);
  // From a line of the debug data to one at that path, and back. Nothing if it is not the file's.
  std::uint32_t outer_line(const std::string& file, std::uint32_t line) const;
  std::optional<std::uint32_t> inner_line(const std::string& file, std::uint32_t line) const;

 private:
  std::string search(const std::string& file, const std::string& script) const;

  std::string folder_;
  EmbeddedFiles embedded_;
  std::set<std::string> known_;
  std::map<std::pair<std::string, std::string>, std::string> located_;
};

}  // namespace ccs::debugger
