// Compiles AGS Script to ccScript objects.
//
//   ccs::Compiler compiler({.dialect = ccs::Dialect::Ags3});
//   compiler.add_header({"Tween.ash", header_text});
//   ccs::Result<ccs::Script> script = compiler.compile({"Tween.asc", script_text});
//
// Bad source and bad options are reported as diagnostics. Only std::bad_alloc is ever thrown.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

// The language and object format of AGS 3.6 or of AGS 4.0.
enum class Dialect { Ags3 = 3, Ags4 = 4 };

// Says where a run of generated lines came from. The run lasts until the next origin.
struct LineOrigin {
  std::uint32_t first_line = 1;  // Where the run starts in the generated text.
  std::string path;              // Replaces the file's path in messages, and its section name.
  std::uint32_t line = 1;        // The number that the run's first line gets.
};

struct SourceFile {
  std::string path;  // For messages. Nothing is read from it.
  std::string text;  // UTF-8, with any line ends. It stops at a NUL.
  // What objects call the file, in sections and as the location of its types. If empty, the file
  // name without its extension, so that a header is the same header however it is reached.
  std::string name{};
  std::vector<LineOrigin> origins{};  // For generated text, in order of `first_line`.
  bool is_foreign = false;  // A header of what AGS's engine or a plugin has. See `for_plugin`.
};

struct Macro {
  std::string name;
  std::string text = "1";
};

// Turns UTF-8 into a game's code page, or returns nothing if a character has no code there. It may
// be called from several threads at once.
using TextEncoder = std::function<std::optional<std::string>(std::string_view utf8)>;

// Finds and reads the file for `#include "name"` in the file whose path is `includer`. A file is
// known by the path that it is given here: one that was included before, or is a header or the
// script itself, is skipped. An error's message and notes are reported at the directive. It may be
// called from several threads at once.
using IncludeResolver =
    std::function<Result<SourceFile>(const std::string& name, const std::string& includer)>;

// Turns a warning off in one file.
struct FileWarning {
  // A name without a folder, in any letter case. Without an extension it means script and header.
  std::string file;
  std::string id;  // Empty for all warnings.
};

struct CompileOptions {
  Dialect dialect = Dialect::Ags4;

  // These add to, or replace, the macros that follow from the other options: SCRIPT_API_*,
  // SCRIPT_COMPAT_*, SCRIPT_EXT_*, AGS_NEW_STRINGS, AGS_SUPPORTS_IFVER, UNICODE, LRPRECEDENCE,
  // STRICT_STRINGS and, in dialect 4, STRICT, STRICT_AUDIO and NEW_DIALOGOPTS_API.
  std::vector<Macro> macros{};
  // Each is one of api_levels(); empty means the newest. The compatibility level, down to which
  // deprecated API is kept, never counts as newer than the API level.
  std::string api_level{};
  std::string compat_level{};
  // What #ifver compares with; empty means 3.6.3.13 or 4.0.0.33.
  std::string version{};

  bool left_to_right = true;  // If false, dialect 3 groups equal operators from the right.
  bool old_strings = false;   // Allows variables of the old type `string`.
  // Literals are UTF-8 if this is empty.
  TextEncoder encode_text{};

  bool standard_headers = true;  // Turn off to give an API header, such as agsdefns.sh, instead.
  bool export_all = true;        // If false, a function needs `export` as a variable does.
  bool line_numbers = true;
  bool strip = false;  // Leaves out sctoc, and also rtti unless an instruction refers to it.

  bool allow_open_comment = false;  // A comment that never ends is then a warning.
  bool warnings_are_errors = false;
  std::vector<std::string> disabled_warnings{};  // Each is one of warning_ids().

  // If this is empty, #include is an error, as it is in AGS.
  IncludeResolver resolve_include{};

  // Warnings that are off by default, such as "not-in-ags". `disabled_warnings` overrides this.
  std::vector<std::string> enabled_warnings{};
  std::vector<FileWarning> disabled_in_files{};
  // The game has 256 colours, so "changes-in-ags4" takes colour numbers for slots of its palette.
  bool has_palette = false;

  // Makes code that runs only in our plugin for AGS's engine, as docs/compiler.md describes. It
  // reaches the variables and fields of foreign headers through calls, and counts its references to
  // their objects exactly, unless their type is one of `lasting_types`.
  bool for_plugin = false;
  std::vector<std::string> lasting_types{};
};

// The script API levels of a dialect, oldest first: "v321", "v330" and so on.
std::span<const std::string_view> api_levels(Dialect dialect);

// The ids of the warnings that the compiler can give.
std::span<const std::string_view> warning_ids();

namespace analysis {
class CheckedFile;
}  // namespace analysis

// The options, and the headers added so far. Each header is processed once. A copy is cheap,
// shares those headers, and is independent from then on; copies, and the const members of one
// compiler, can be used from any threads at once.
class Compiler {
 public:
  explicit Compiler(CompileOptions options = {});

  // Makes a header's macros and declarations visible to all later headers and scripts. Returns its
  // warnings and errors. After an error, later calls still check their files, but compile() gives
  // no script.
  Diagnostics add_header(SourceFile header);
  // As add_header, for the API header of AGS's engine. AGS's objects call it
  // "_BuiltInScriptHeader", and it gives no warnings and at most one error, after which no other
  // file is checked.
  Diagnostics add_api_header(SourceFile header);

  // Reports every independent error of the script, in source order. The Script's name is the path.
  Result<Script> compile(SourceFile script) const;

  // The script without comments and directives, and with its macros expanded, line for line.
  // The lines of an included file follow its directive's.
  Result<std::string> preprocess(SourceFile script) const;

 private:
  friend class ConsoleCompiler;
  friend class analysis::CheckedFile;

  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace ccs
