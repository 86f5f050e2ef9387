// Sums up what an object is made from, so that a build can tell whether it is still current.
#include "ags/project/build_plan.h"

#include <string>

#include "support/hash.h"
#include "support/os/paths.h"

namespace ccs::project {
namespace {

class Fingerprint {
 public:
  template <typename... Parts>
  void add(const Parts&... parts) {
    (mix(parts), ...);
  }

  void add(const SourceFile& file) {
    add(file_name(file.path), file.name, file.text);
    for (const auto& [first_line, path, line] : file.origins) add(first_line, path, line);
  }

  void add(const CompileOptions& options) {
    // Naming every member makes a new one a compile error here, until it is added below.
    const auto& [dialect, macros, api_level, compat_level, version, left_to_right, old_strings,
                 encode_text, standard_headers, export_all, line_numbers, strip, allow_open_comment,
                 warnings_are_errors, disabled_warnings, resolve_include, enabled_warnings,
                 disabled_in_files, has_palette, for_plugin, lasting_types] = options;
    add(dialect, api_level, compat_level, version, left_to_right, old_strings,
        encode_text != nullptr, standard_headers, export_all, line_numbers, strip,
        allow_open_comment, warnings_are_errors, resolve_include != nullptr, has_palette,
        for_plugin, macros.size());
    for (const std::string& type : lasting_types) add(type);
    for (const Macro& macro : macros) add(macro.name, macro.text);
    for (const std::string& id : disabled_warnings) add(id);
    for (const std::string& id : enabled_warnings) add(true, id);
    for (const auto& [file, id] : disabled_in_files) add(file, id);
  }

  std::uint64_t value() const { return value_; }

 private:
  void mix(std::string_view text) { value_ = hash_bytes(text, value_); }
  template <typename Number>
  requires std::is_scalar_v<Number>
  void mix(Number number) { mix(std::to_string(static_cast<std::uint64_t>(number))); }

  std::uint64_t value_ = 0;
};

}  // namespace

std::vector<std::uint64_t> fingerprints(const BuildPlan& plan, const CompileOptions& options,
                                        std::string_view code_page) {
  Fingerprint headers;
  headers.add(options);
  headers.add(code_page);

  std::vector<std::uint64_t> result;
  for (std::size_t seen = 0; const Unit& unit : plan.units) {
    while (seen < unit.header_count) headers.add(plan.headers[seen++].file);
    Fingerprint whole = headers;
    if (unit.room_header) whole.add(*unit.room_header);
    whole.add(unit.script.file);
    result.push_back(whole.value());
  }
  return result;
}

}  // namespace ccs::project
