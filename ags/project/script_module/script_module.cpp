// Reads a .scm file: a signature, a version, four texts that describe the script module, the
// script, the header, three numbers, and then perhaps a code page.
#include <fmt/core.h>

#include "ags/editor_file.h"
#include "ccscript/source_text.h"
#include "compiler/input/lfs_pointer.h"
#include "compiler/input/transcoder.h"
#include "support/os/paths.h"

namespace ccs {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kSignature = "AGSScriptModule\0"sv;
constexpr std::uint32_t kVersion = 1;
constexpr int kDescriptions = 4;               // Author, description, name and version.
constexpr std::size_t kKeyAndRightsSize = 12;  // The Editor's own bookkeeping.
constexpr std::uint32_t kCodePageTag = 0xB4F76A66;

std::string_view read_text(EditorFileReader& reader) {
  const std::string_view text = reader.text_after_length();
  reader.take(1);
  return text;
}

}  // namespace

Result<ScriptModule> read_script_module(const std::string& path, std::string_view bytes,
                                        std::string_view encoding) try {
  if (auto error = lfs_pointer_error(path, bytes)) return *std::move(error);
  const auto damaged = [&](std::string message) {
    return diagnose(Problem::DamagedModule, std::move(message), {path});
  };

  if (!bytes.starts_with(kSignature)) {
    return damaged("this is not a script module exported by the AGS Editor");
  }
  EditorFileReader reader(bytes.substr(kSignature.size()),
                          {Problem::DamagedModule, "module", path});
  if (const auto version = reader.word(); version != kVersion) {
    return damaged(
        fmt::format("the module has format {}, and only {} is known", version, kVersion));
  }
  for (int i = 0; i < kDescriptions; ++i) reader.text_ended_by_nul();
  const std::string_view script_bytes = read_text(reader);
  const std::string_view header_bytes = read_text(reader);
  reader.take(kKeyAndRightsSize);
  std::string code_page;
  if (reader.word() == kCodePageTag) {
    code_page = std::to_string(reader.word());
    // Like the Editor, do without a code page that this system lacks.
    if (Transcoder(code_page).is_known()) encoding = code_page;
  }

  const std::string stem = extension_of(path) == ".scm" ? with_extension(path, "") : path;
  Result<SourceFile> header = decode_source(stem + ".ash", header_bytes, encoding);
  if (!header) return header.diagnostics();
  Result<SourceFile> script = decode_source(stem + ".asc", script_bytes, encoding);
  if (!script) return script.diagnostics();
  return ScriptModule{*std::move(header), *std::move(script)};
} catch (const Error& error) {
  return error.diagnostics();
}

}  // namespace ccs
