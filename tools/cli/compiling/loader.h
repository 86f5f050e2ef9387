// Turns the files named on a command line into Scripts. A header applies to every script after it,
// and a script brings the header of the same name beside it.
//
// A file that cannot be read ends the command at once. After a compile error the other files are
// still checked, so that one run reports everything.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/package_search.h"
#include "tools/cli/compiling/compiler_flags.h"
#include "tools/cli/console.h"

namespace ccs::tools {

// What --help says of the files that load() takes.
inline constexpr const char* kFilesHelp =
    "Scripts (.asc), headers (.ash), modules (.scm) and objects (.o)";

// Whether open_compiled_game() is the function for this path.
bool is_game_or_folder(const std::string& path);
// What an object is called that lies in a compiled game: "game.ags(room1.o)".
std::string name_in_game(std::string_view game, std::string_view object);
// Throws a Failure that says what the file is, if it is a compiled game or room, or a program.
void refuse_compiled_game(const std::string& path);

class Loader {
 public:
  enum class OwnHeader { Add, Ignore };
  enum class Games { Refuse, Read };

  // `base` holds the settings that the flags say nothing about.
  Loader(Console& console, const CompilerFlags& flags, CompileOptions base = {});

  // One Script for each script, script module and object, in order, and if `games` allows it, for
  // each object of a compiled game.
  std::vector<Script> load(const std::vector<std::string>& paths, Games games = Games::Refuse);

  // Lets the caller see and change the API header. Call it before anything is compiled.
  void adapt_api_header(std::function<SourceFile(SourceFile)> adapt) { adapt_ = std::move(adapt); }
  // Does nothing for a header that was added before.
  void add_header(const std::string& path);
  // The Editor declares `character[]`, `FontType` and their like for each game, so no API header
  // has them. This declares the arrays with a length that fits any game, and has load() declare the
  // enums. It all gives way to the declarations of the files that load() gets, and of the scripts
  // in the folders of `later_files`, which the caller compiles itself.
  void offer_game_arrays(const std::vector<std::string>& later_files = {});
  // Adds the script headers from their manifests.
  void add_packages(const std::vector<PackageInfo>& packages);

  // Compiles a script or a script module to the bytes of an object, or only preprocesses it.
  std::string compile(const std::string& path, OwnHeader own_header);
  std::string preprocess(const std::string& path, OwnHeader own_header);

  // With the headers so far.
  Compiler& compiler();

  const std::vector<std::string>& files_read() const { return files_read_; }

  // The text of a section of the script that was loaded from `path`: as it was compiled or, for an
  // object, from the file of that name beside it. Empty if there is none.
  std::string find_source(const std::string& path, std::string_view section) const;

 private:
  void offer_game_enums(const std::vector<std::string>& paths);
  void add_game(const std::string& path, std::vector<Script>& scripts);
  std::string read(const std::string& path);
  SourceFile decode(const std::string& path, std::string_view bytes);
  SourceFile open_script(const std::string& path, std::string_view bytes, OwnHeader own_header);
  void add_header_beside(const std::string& script);
  void note(const Diagnostics& diagnostics);
  template <typename T>
  T finish(Result<T> result);

  Console& console_;
  CompileOptions options_;
  std::string api_header_;
  std::vector<std::string> plugin_headers_;
  std::string encoding_;
  std::function<SourceFile(SourceFile)> adapt_ = std::identity();
  std::optional<Compiler> compiler_;  // Made when first needed: objects alone need none.
  std::set<std::string> headers_;     // Canonical paths.
  std::vector<std::string> files_read_;
  std::map<std::string, std::string, std::less<>> texts_;  // By file name.
  // The files besides those of load() that may declare a game's enums, if those are to be offered.
  std::optional<std::vector<std::string>> later_sources_;
  bool has_errors_ = false;
};

}  // namespace ccs::tools
