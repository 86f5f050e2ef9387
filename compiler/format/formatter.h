// Lays out AGS Script, changing only white space. It reads a file before the preprocessor does, so
// it needs no headers. The static library is ccscript::format, and docs/formatting.md has the
// style.
#pragma once

#include <cstdint>
#include <string>

#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"
#include "ccscript/project_settings.h"

namespace ccs::format {

// Where the brace goes that opens a function or a block of several lines.
enum class Braces { NextLine, SameLine, Keep };

struct Style {
  std::uint32_t indent = 2;  // The columns of one level, and of a tab. From 1 to 16.
  bool uses_tabs = false;
  Braces braces = Braces::NextLine;
};

// `style`, with whatever the settings say in place of its own.
Style with_settings(Style style, const ProjectSettings& settings);

// Lines count from 1, and `last` is included.
struct Lines {
  std::uint32_t first = 1;
  std::uint32_t last = UINT32_MAX;
};

// The whole text of a script or header, with these lines formatted and all others as they were.
// The text is UTF-8, and keeps its line ends. Fails, with one error, if brackets, quotes, comments
// or conditional directives do not pair up.
Result<std::string> format_text(const SourceFile& file, const Style& style = {}, Lines lines = {});

}  // namespace ccs::format
