// The syntax of metadata: tags such as [runtime name="Quest log"], which stand where a declaration
// could. In a file without any, they may stand in the comments before the first line of code, so
// that AGS can compile it too.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/entries.h"

namespace ccs::framework {

struct Tag {
  std::string kind;     // In lower case, as the other names are: "runtime".
  std::string section;  // "depends", or empty.
  std::uint32_t line = 0;
  std::vector<Manifest::Field> fields{};
  std::size_t begin = 0;  // Where it lies in the text.
  std::size_t end = 0;
};

struct Metadata {
  std::vector<Tag> tags;
  Diagnostics errors;
  std::string block;  // Only the tags, each on the line where it was.
};

inline constexpr std::array<std::string_view, 3> kTagKinds = {"runtime", "script", "executor"};

std::size_t end_of_line(std::string_view text, std::size_t at);
// The position of the closing quote, or of the end of the line if there is none.
std::size_t end_of_quoted(std::string_view text, std::size_t start);
// The position after the comment that starts here, or `at` if none does.
std::size_t skip_comment(std::string_view text, std::size_t at);

Metadata find_metadata(const std::string& path, std::string_view text);

// For the compiler: blanks the tags, and leaves all else in its line and column.
void blank_metadata(std::string& text);

// The items of "a; b, c".
std::vector<std::string_view> split_list(std::string_view list);

// The field `host` without "runtime" and "executor", which name a kind of entry.
std::vector<std::string_view> host_names_of(const Manifest& manifest);

// Its line is 0 if the field was not written.
Place place_of_field(const Manifest& manifest, std::string_view name);

}  // namespace ccs::framework
