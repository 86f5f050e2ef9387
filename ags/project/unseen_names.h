// The compiler sees one script, so it takes a name from elsewhere in the game for a misspelling.
// This looks for the name in the other files, and says why the script cannot see it.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ags/project/build_plan.h"

namespace ccs::project {

class UnseenNames {
 public:
  explicit UnseenNames(const BuildPlan& plan) : plan_(plan) {}

  // Changes only the error for a missing name. The game's text is read at the first of those.
  void amend(Diagnostic& diagnostic);

 private:
  struct Declared {
    // In the order in which they explain an error.
    enum class Home { Header, Module, Room, RoomObjects };
    enum class Kind { Function, Variable, Other };

    Home home;
    const SourceFile* file;
    std::size_t header_count;  // What sees this many headers sees its module's.
    const Unit* unit;          // Null in a header.
    Kind kind = Kind::Other;
    std::string_view name{};   // Within the file's text, as are these.
    std::string_view owner{};  // Of an extender.
    std::string_view type{};   // Of a variable.
    std::string_view head{};   // Of a function, or a variable's name and dimensions.
  };
  class Scanner;

  void read_game();
  bool is_or_extends(std::string_view type, std::string_view base) const;
  std::vector<Note> explain(const Declared& found, const std::string& user, std::size_t seen) const;

  const BuildPlan& plan_;
  std::map<std::string_view, std::size_t> headers_seen_;  // By each file's path.
  std::multimap<std::string_view, Declared> declared_;
  std::map<std::string_view, std::string_view> parents_;
  std::set<std::pair<const SourceFile*, std::string_view>> exported_;
};

}  // namespace ccs::project
