// Object files: a Script as the bytes of a .o file, and as a listing for people.
// docs/object-format.md describes the format. These functions are safe to call from any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

// An older object has no table of sections.
inline constexpr std::uint32_t kSectionsObjectVersion = 83;

// Reads an object of any version up to 95. `name` becomes the script's name, and the place of the
// error if the bytes are cut short or damaged. As in AGS, whatever follows the object's end is
// ignored. Only the layout is checked here; the linker verifies what the tables hold.
Result<Script> read_object(std::string_view bytes, std::string name);
// The same for an object within a larger file. After a success, `bytes` are those that follow it.
Result<Script> read_next_object(std::string_view& bytes, std::string name);

// The bytes of an object of version `script.version`, with sections, rtti and sctoc if that version
// can hold them. Throws std::invalid_argument if two tables that run in parallel differ in length.
std::string write_object(const Script& script);

// Returns the UTF-8 text of the file that a section names, or empty text if it is unavailable.
using SourceFinder = std::function<std::string(std::string_view section)>;

// Lists the script's tables and code, with names in place of numbers wherever it has them. It
// accepts any Script, verified or not. The layout is for people, and may change between releases.
std::string disassemble(const Script& script, const SourceFinder& find_source = {});

}  // namespace ccs
