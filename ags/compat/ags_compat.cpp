// AGS's calls set global state and then compile. Here that state is a Context for each thread,
// which keeps its Compiler, with the headers already processed, until a setting changes.
#include "ccscript/ags_compat.h"

#include <algorithm>
#include <memory>

#include "ags/version.h"
#include "ccscript/compiler.h"
#include "ccscript/source_text.h"
#include "support/diagnostics.h"
#include "support/os/per_thread.h"

namespace ccs {
namespace {

// The code page is unknown, but this one takes every byte to Unicode and back unchanged.
constexpr std::string_view kAnyCodePage = "iso-8859-1";

struct Text {
  std::string name;
  std::string bytes;
};

struct Settings {
  std::vector<Text> headers;
  std::string version;
  int options = SCOPT_LEFTTORIGHT;

  bool has(int bits) const { return (options & bits) != 0; }
};

class Context {
 public:
  const Settings& settings() const { return settings_; }
  Settings& change_settings() {
    compiler_.reset();
    return settings_;
  }

  ScriptError& error() { return error_; }

  std::optional<Script> compile(const Text& text) {
    if (!compiler_) process_headers();
    error_ = {};
    error_.diagnostics = header_diagnostics_;
    const Result<SourceFile> source = decode(text);
    Result<Script> script = source ? compiler_->compile(*source) : source.diagnostics();
    append(error_.diagnostics, script.diagnostics());

    const Diagnostic* first = find_error(error_.diagnostics);
    if (first == nullptr) return *std::move(script);
    error_.HasError = true;
    error_.ErrorString = first->message;
    error_.Line = static_cast<int>(first->place.line);
    error_.Section = first->place.file;
    return std::nullopt;
  }

 private:
  Result<SourceFile> decode(const Text& text) const {
    Result<SourceFile> source =
        decode_source(text.name, text.bytes, settings_.has(SCOPT_UTF8) ? "" : kAnyCodePage);
    if (source) source->name = text.name;
    return source;
  }

  void process_headers() {
    CompileOptions options{
        .dialect = is_ags3_version(settings_.version) ? Dialect::Ags3 : Dialect::Ags4,
        .version = settings_.version,
        .left_to_right = settings_.has(SCOPT_LEFTTORIGHT),
        .old_strings = settings_.has(SCOPT_OLDSTRINGS),
        .standard_headers = false,
        .export_all = settings_.has(SCOPT_EXPORTALL),
        .line_numbers = settings_.has(SCOPT_LINENUMBERS)};
    header_diagnostics_.clear();
    if (!settings_.has(SCOPT_UTF8)) {
      const Result<TextEncoder> encoder = text_encoder(kAnyCodePage);
      append(header_diagnostics_, encoder.diagnostics());
      if (encoder) options.encode_text = *encoder;
    }
    Compiler compiler(options);
    for (const Text& header : settings_.headers) {
      const Result<SourceFile> source = decode(header);
      append(header_diagnostics_, source ? compiler.add_header(*source) : source.diagnostics());
    }
    compiler_ = compiler;
  }

  Settings settings_;
  std::optional<Compiler> compiler_;
  Diagnostics header_diagnostics_;
  ScriptError error_;
};

Context& context() { return per_thread<Context>(); }

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

// The two kinds of script hold the same numbers under different types.
template <typename To, typename From>
void convert(To& to, const From& from) {
  to.reserve(from.size());
  for (const auto value : from) to.push_back(static_cast<typename To::value_type>(value));
}

// Copies the fields that have the same name in both.
template <typename To, typename From>
void copy_tables(To& to, const From& from) {
  convert(to.globaldata, from.globaldata);
  convert(to.strings, from.strings);
  convert(to.fixuptypes, from.fixuptypes);
  convert(to.fixups, from.fixups);
  convert(to.export_addr, from.export_addr);
  to.code = from.code;
  to.imports = from.imports;
  to.exports = from.exports;
  to.version = from.version;
  to.rtti = from.rtti;
  to.sctoc = from.sctoc;
}

}  // namespace
}  // namespace ccs

ccs::Script ccScript::to_script() const {
  ccs::Script script;
  script.name = scriptname;
  ccs::copy_tables(script, *this);
  for (std::size_t i = 0; i < std::min(sectionNames.size(), sectionOffsets.size()); ++i) {
    script.sections.push_back({sectionNames[i], static_cast<std::uint32_t>(sectionOffsets[i])});
  }
  return script;
}

int ccAddDefaultHeader(const char* text, const char* name) {
  ccs::context().change_settings().headers.push_back({ccs::or_empty(name), ccs::or_empty(text)});
  return 0;
}

void ccRemoveDefaultHeaders() { ccs::context().change_settings().headers.clear(); }

void ccSetSoftwareVersion(const char* version) {
  ccs::context().change_settings().version = ccs::or_empty(version);
}

void ccSetOption(int bits, int on) {
  int& options = ccs::context().change_settings().options;
  options = on != 0 ? options | bits : options & ~bits;
}

int ccGetOption(int bits) { return ccs::context().settings().has(bits) ? 1 : 0; }

ccScript* ccCompileText(const char* text, const char* name) {
  const std::optional<ccs::Script> script =
      ccs::context().compile({ccs::or_empty(name), ccs::or_empty(text)});
  if (!script) return nullptr;

  auto classic = std::make_unique<ccScript>();
  classic->scriptname = script->name;
  ccs::copy_tables(*classic, *script);
  for (const ccs::Section& section : script->sections) {
    classic->sectionNames.push_back(section.name);
    classic->sectionOffsets.push_back(static_cast<std::int32_t>(section.offset));
  }
  return classic.release();
}

const ScriptError& cc_get_error() { return ccs::context().error(); }

bool cc_has_error() { return cc_get_error().HasError; }

void cc_clear_error() { ccs::context().error() = {}; }
