// Follows generated script line by line, to know which parts of a line the compiler will read.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace ccs::project {

class ScriptLines {
 public:
  enum class Part : char { Code, Literal, Comment };

  struct Line {
    std::vector<Part> parts;  // One for each byte.
    bool leaves_literal_open = false;
  };

  // As the line would be if it came next.
  Line peek(std::string_view text) const { return ScriptLines(*this).read(text); }
  Line read(std::string_view text);

  bool is_in_comment() const { return is_in_comment_; }
  // Then it is not known whether the next line is compiled.
  bool is_in_conditional() const { return conditionals_ > 0; }

 private:
  bool is_in_comment_ = false;
  std::size_t conditionals_ = 0;
};

}  // namespace ccs::project
