// Reads the index of a package of assets, which AGS calls a CLIB.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ccscript/compiled_game.h"

namespace ccs::game_files {

bool is_package(std::string_view start);

// The error for an asset that lies beyond the end of its file.
Diagnostic ends_before(const Asset& asset, const std::string& path);

// These throw an Error.

// Where the package in a file starts: at 0, or where a mark at the file's end says. Nothing if the
// file has neither.
std::optional<std::uint64_t> find_package(const std::string& path);

// The other parts get the names that the index has for them, which the caller must make paths.
CompiledGame read_package(const std::string& path, std::uint64_t start);

}  // namespace ccs::game_files
