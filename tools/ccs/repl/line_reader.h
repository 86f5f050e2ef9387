// Where the console's lines come from: a terminal, with editing and history, or anything else.
#pragma once

#include <memory>
#include <string>

namespace ccs::tools {

class LineReader {
 public:
  enum class Outcome { Line, Cancelled, End };

  virtual ~LineReader() = default;

  // The line comes without its end. `continues` changes the prompt.
  virtual Outcome read(bool continues, std::string& line) = 0;

 protected:
  static constexpr const char* kFirstPrompt = "ccs> ";
  static constexpr const char* kLaterPrompt = "...> ";
};

// Null on POSIX without libedit. History is not kept in a file with an empty path, nor on Windows.
std::unique_ptr<LineReader> make_line_editor(std::string history_path);

// Prompts go to standard output, if they are wanted at all.
std::unique_ptr<LineReader> make_plain_reader(bool shows_prompts);

}  // namespace ccs::tools
