#include "tools/cli/compiling/loader.h"

#include <fmt/core.h>

#include <array>

#include "ccscript/object_file.h"
#include "ccscript/source_text.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::tools {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kGameArrays = {
    {{"Character", "character"},
     {"Dialog", "dialog"},
     {"GUI", "gui"},
     {"InventoryItem", "inventory"}}};
constexpr int kGameArrayLength = 10'000;

bool is_header(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".ash" || extension == ".sh";
}

// Where the name does not tell, the signature does.
bool is_object(const std::string& path, std::string_view bytes) {
  const std::string extension = extension_of(path);
  return extension == ".o" || (extension != ".asc" && bytes.starts_with("SCOM"));
}

}  // namespace

Loader::Loader(Console& console, const CompilerFlags& flags, CompileOptions base)
    : console_(console),
      options_(flags.applied_to(std::move(base))),
      api_header_(flags.api_header),
      encoding_(flags.encoding) {}

std::vector<Script> Loader::load(const std::vector<std::string>& paths) {
  std::vector<Script> scripts;
  for (const std::string& path : paths) {
    if (is_header(path)) {
      add_header(path);
      continue;
    }
    const std::string bytes = read(path);
    if (is_object(path, bytes)) {
      scripts.push_back(console_.take(read_object(bytes, path), ExitStatus::BadInput));
      continue;
    }
    SourceFile source = open_script(path, bytes, OwnHeader::Add);
    Result<Script> script = compiler().compile(std::move(source));
    note(script.diagnostics());
    if (script) scripts.push_back(*std::move(script));
  }
  if (has_errors_) throw Failure{ExitStatus::CompileError};
  return scripts;
}

void Loader::add_header(const std::string& path) {
  if (is_same_file(api_header_, path) || !headers_.insert(canonical_path(path)).second) return;
  Compiler& target = compiler();
  note(target.add_header(decode(path, read(path))));
}

void Loader::offer_game_arrays() {
  if (api_header_.empty()) return;
  const bool is_ags3 = options_.dialect == Dialect::Ags3;
  for (const auto& [type, name] : kGameArrays) {
    const std::string text = fmt::format("_tryimport {}{} {}{}[{}];", is_ags3 ? "" : "readonly ",
                                         type, is_ags3 ? "" : "*", name, kGameArrayLength);
    // The header may be for a version of AGS's engine without the type.
    Compiler extended = compiler();
    if (extended.add_api_header({"<game>", text, "_GameArrays"}).empty()) compiler_ = extended;
  }
}

void Loader::add_packages(const std::vector<PackageInfo>& packages) {
  for (const PackageInfo& package : packages) {
    if (!package.manifest.empty()) files_read_.push_back(package.manifest);
    note(compiler().add_header({fmt::format("<{}>", package.name), package.script_header}));
  }
}

std::string Loader::compile(const std::string& path, OwnHeader own_header) {
  SourceFile source = open_script(path, read(path), own_header);
  return write_object(finish(compiler().compile(std::move(source))));
}

std::string Loader::preprocess(const std::string& path, OwnHeader own_header) {
  SourceFile source = open_script(path, read(path), own_header);
  return finish(compiler().preprocess(std::move(source)));
}

std::string Loader::find_source(const std::string& path, std::string_view section) const {
  // An object may name any path. Only scripts beside it are opened.
  std::string name(file_name(section));
  if (const auto text = texts_.find(name); text != texts_.end()) return text->second;
  if (!is_header(name) && extension_of(name) != ".asc") name += ".asc";
  const std::string beside = std::string(folder_of(path)) + name;
  if (!is_regular_file(beside)) return {};
  const Result<std::string> bytes = read_file(beside);
  if (!bytes) return {};
  const Result<SourceFile> source = decode_source(beside, *bytes, encoding_);
  return source ? source->text : "";
}

Compiler& Loader::compiler() {
  if (compiler_) return *compiler_;
  Compiler& made = compiler_.emplace(options_);
  if (!api_header_.empty()) note(made.add_api_header(decode(api_header_, read(api_header_))));
  if (has_errors_) throw Failure{ExitStatus::CompileError};
  return made;
}

std::string Loader::read(const std::string& path) {
  files_read_.push_back(path);
  return console_.take(read_file(path), ExitStatus::BadInput);
}

SourceFile Loader::decode(const std::string& path, std::string_view bytes) {
  SourceFile source = console_.take(decode_source(path, bytes, encoding_), ExitStatus::BadInput);
  texts_[std::string(file_name(path))] = source.text;
  return source;
}

SourceFile Loader::open_script(const std::string& path, std::string_view bytes,
                               OwnHeader own_header) {
  if (is_object(path, bytes)) throw bad_call(fmt::format("'{}' is compiled already", path));
  if (extension_of(path) == ".agf") {
    throw bad_call(fmt::format("'{}' is a project, which 'ccs build' compiles", path));
  }
  if (extension_of(path) != ".scm") {
    if (own_header == OwnHeader::Add && !is_header(path)) add_header_beside(path);
    return decode(path, bytes);
  }
  ScriptModule module =
      console_.take(read_script_module(path, bytes, encoding_), ExitStatus::BadInput);
  for (const SourceFile* part : {&module.header, &module.script}) {
    texts_[std::string(file_name(part->path))] = part->text;
  }
  note(compiler().add_header(std::move(module.header)));
  return std::move(module.script);
}

void Loader::add_header_beside(const std::string& script) {
  for (const char* extension : {".ash", ".ASH"}) {
    const std::string header = with_extension(script, extension);
    if (is_regular_file(header)) return add_header(header);
  }
}

void Loader::note(const Diagnostics& diagnostics) {
  console_.report(diagnostics);
  has_errors_ |= has_errors(diagnostics);
}

template <typename T>
T Loader::finish(Result<T> result) {
  note(result.diagnostics());
  if (has_errors_) throw Failure{ExitStatus::CompileError};
  return *std::move(result);
}

}  // namespace ccs::tools
