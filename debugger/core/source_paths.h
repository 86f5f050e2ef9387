// Relates the names of files in debug data to files on this machine. A name is a path as the
// compiler was given it, or only the name of a header, and the sources may have moved since.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

namespace ccs::debugger {

class SourcePaths {
 public:
  // Where to look before the current folder, and whose parents come after that.
  void set_folder(std::string folder);
  // A file that the user's editor has named. Its spelling is kept, so that the editor knows it.
  void add_known(const std::string& path);

  // The path of a file of the script. Empty if it cannot be found.
  const std::string& locate(const std::string& file, const std::string& script);

 private:
  std::string search(const std::string& file, const std::string& script) const;

  std::string folder_;
  std::set<std::string> known_;
  std::map<std::pair<std::string, std::string>, std::string> located_;
};

}  // namespace ccs::debugger
