// The folder that `ccs build` writes to, and its record of what each object there was made from.
//
// The record also has a hash of each object, so it need not be written along with them: after an
// interrupted build, or any other change to an object, the two disagree and the object is rebuilt.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "ccscript/project.h"

namespace ccs::tools {

inline constexpr const char* kModuleListName = "ScriptModules.lst";
std::string list_modules(const BuildSummary& summary);

// A module whose usual name some engine takes for the dialogs' ends in .obj.
bool is_name_of_object(std::string_view name);

// Whatever cannot be written throws a Failure.
class ObjectFolder {
 public:
  // `compiler` tells this build of ccs from any other. Objects that another made are not reused.
  ObjectFolder(std::string path, std::string compiler);

  std::optional<Script> find(const ObjectKey& key) const;
  void keep(const ObjectKey& key, const Script& script);
  // As BuildHost's. An object that is not in the record counts as made from all its files.
  bool has_better(const ObjectKey& key, const Script& script) const;

  // For a file of a build for our VM. Says whether it has changed.
  bool keep(const GameFile& file);

  // Moves a file of this name away, unless a build has made it or it has these bytes. Returns its
  // new path, or nothing.
  std::optional<std::string> set_aside(const std::string& name, std::string_view bytes) const;

  // Writes the record and ScriptModules.lst, and removes the objects that an earlier build made of
  // scripts that the game no longer has, since AGS's engine would still load them.
  void finish(const BuildSummary& summary);
  // The same, but for the list. `names` are the files that stay.
  void keep_only(const std::vector<std::string>& names);

 private:
  struct Entry {
    std::string made_from;
    std::string contents;
  };

  std::string made_from(const ObjectKey& key) const;
  // The object's bytes, if they are still those that a build wrote.
  std::optional<std::string> read_unchanged(const std::string& name, const Entry& entry) const;
  bool write(const std::string& name, const std::string& bytes) const;

  std::string path_;  // With a slash at its end.
  std::string compiler_;
  std::map<std::string, Entry> record_;
};

}  // namespace ccs::tools
