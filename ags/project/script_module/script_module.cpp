// Reads and writes a .scm file: a signature, a version, four texts that describe the script module,
// the script, the header, three numbers, and then perhaps a code page.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ags/editor_file.h"
#include "ccscript/source_text.h"
#include "compiler/input/lfs_pointer.h"
#include "compiler/input/transcoder.h"
#include "support/os/paths.h"
#include "support/unicode_text.h"

namespace ccs {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kSignature = "AGSScriptModule\0"sv;
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kRightsSize = 8;  // No Editor since 3.0 uses them.
constexpr std::uint32_t kCodePageTag = 0xB4F76A66;
constexpr std::uint32_t kEndTag = 0xB4F76A65;

constexpr auto kDescriptions =
    std::to_array<std::pair<std::string_view, std::string ScriptModuleInfo::*>>({
        {"author", &ScriptModuleInfo::author},
        {"description", &ScriptModuleInfo::description},
        {"name", &ScriptModuleInfo::name},
        {"version", &ScriptModuleInfo::version},
    });

std::string_view read_text(EditorFileReader& reader) {
  const std::string_view text = reader.text_after_length();
  reader.take(1);
  return text;
}

void write_word(std::string& bytes, std::uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

std::optional<std::string> encode(const Transcoder& transcoder, std::string_view text) {
  if (find_invalid_utf8(text) != std::string::npos) return std::nullopt;
  return transcoder.is_unicode() ? std::string(text) : transcoder.from_utf8(text);
}

// Line by line, so that an error has its place.
void write_text(std::string& bytes, const SourceFile& file, const Transcoder& transcoder) {
  std::string text;
  std::string_view rest = file.text;
  for (Place place{file.path, 1}; !rest.empty(); ++place.line) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
    if (find_invalid_utf8(line) != std::string::npos) {
      throw Error({diagnose(Problem::WrongEncoding, std::string(kUndecodableMessage), place)});
    }
    const std::optional<std::string> encoded = encode(transcoder, line);
    if (!encoded) {
      throw Error({diagnose(Problem::UnencodableText,
                            "the module's code page lacks a character of this line", place)});
    }
    text += *encoded;
    rest.remove_prefix(line.size());
  }
  write_word(bytes, static_cast<std::uint32_t>(text.size()));
  bytes.append(text) += '\0';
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
  ScriptModuleInfo info;
  for (const auto& description : kDescriptions)
    info.*description.second = reader.text_ended_by_nul();
  const std::string_view script_bytes = read_text(reader);
  const std::string_view header_bytes = read_text(reader);
  info.key = reader.value<std::int32_t>();
  reader.take(kRightsSize);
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
  const Transcoder transcoder(encoding.empty() ? "UTF-8" : encoding);
  for (const auto& description : kDescriptions) {
    info.*description.second = transcoder.to_utf8(info.*description.second);
  }
  return ScriptModule{*std::move(header), *std::move(script), std::move(info)};
} catch (const Error& error) {
  return error.diagnostics();
}

Result<std::string> write_script_module(const ScriptModule& module, std::string_view encoding) try {
  const Transcoder transcoder(encoding.empty() || Transcoder(encoding).is_unicode() ? "UTF-8"
                                                                                    : encoding);
  const std::optional<std::uint32_t> code_page = transcoder.windows_number();
  if (!code_page || !transcoder.is_known()) {
    return diagnose(Problem::UnknownEncoding,
                    fmt::format("a script module needs 'utf-8' or one of Windows's code pages, "
                                "such as 'windows-1251', not '{}'",
                                encoding));
  }

  std::string bytes(kSignature);
  write_word(bytes, kVersion);
  for (const auto& [name, member] : kDescriptions) {
    const std::optional<std::string> text = encode(transcoder, module.info.*member);
    if (!text || text->find('\0') != std::string::npos) {
      return diagnose(
          Problem::UnencodableText,
          fmt::format("the module's {} has a character that its code page, {}, cannot hold", name,
                      *code_page),
          {module.script.path});
    }
    bytes.append(*text) += '\0';
  }
  write_text(bytes, module.script, transcoder);
  write_text(bytes, module.header, transcoder);
  write_word(bytes, static_cast<std::uint32_t>(module.info.key));
  bytes.append(kRightsSize, '\0');
  for (const std::uint32_t word : {kCodePageTag, *code_page, kEndTag}) write_word(bytes, word);
  return bytes;
} catch (const Error& error) {
  return error.diagnostics();
}

}  // namespace ccs
