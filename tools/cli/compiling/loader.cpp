#include "tools/cli/compiling/loader.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "ccscript/compiled_game.h"
#include "ccscript/object_file.h"
#include "ccscript/source_text.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/cli/compiling/game_enums.h"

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
  return extension_of(path) == ".o" || compiled_kind_of_bytes(bytes) == CompiledKind::Object;
}

Failure compiled_already(const std::string& path) {
  return bad_call(fmt::format("'{}' is compiled already", path));
}

void refuse_kind(const std::string& path, std::optional<CompiledKind> kind) {
  if (!kind || kind == CompiledKind::Object) return;
  Failure failure = bad_call(fmt::format("'{}' is {}, not a script", path, describe(*kind)));
  if (kind != CompiledKind::Program) {
    failure.diagnostics.front().notes.push_back(
        {"'ccs unpack' writes its script objects to files, and 'ccs disasm' lists them"});
  }
  throw Failure(std::move(failure));
}

// Whatever cannot be read is left out, and reported when its turn comes.
std::vector<SourceFile> peek_at_sources(const std::set<std::string>& paths,
                                        const std::string& encoding) {
  std::vector<SourceFile> sources;
  for (const std::string& path : paths) {
    if (!is_regular_file(path) || compiled_kind_of_file(path)) continue;
    const Result<std::string> bytes = read_file(path);
    if (!bytes) continue;
    if (extension_of(path) != ".scm") {
      if (auto source = decode_source(path, *bytes, encoding))
        sources.push_back(*std::move(source));
    } else if (Result<ScriptModule> module = read_script_module(path, *bytes, encoding)) {
      sources.push_back(std::move(module->header));
      sources.push_back(std::move(module->script));
    }
  }
  return sources;
}

}  // namespace

bool is_game_or_folder(const std::string& path) {
  const std::optional<CompiledKind> kind = compiled_kind_of_file(path);
  return (kind && kind != CompiledKind::Object) || is_folder(path);
}

std::string name_in_game(std::string_view game, std::string_view object) {
  return fmt::format("{}({})", game, object);
}

void refuse_compiled_game(const std::string& path) {
  refuse_kind(path, compiled_kind_of_file(path));
}

Loader::Loader(Console& console, const CompilerFlags& flags, CompileOptions base)
    : console_(console),
      options_(flags.applied_to(std::move(base))),
      api_header_(flags.api_header),
      plugin_headers_(flags.settings.plugin_headers),
      encoding_(flags.encoding) {}

std::vector<Script> Loader::load(const std::vector<std::string>& paths, Games games) {
  offer_game_enums(paths);
  std::vector<Script> scripts;
  for (const std::string& path : paths) {
    if (games == Games::Read && is_game_or_folder(path)) {
      add_game(path, scripts);
      continue;
    }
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

void Loader::offer_game_arrays(const std::vector<std::string>& later_files) {
  if (api_header_.empty()) return;
  std::set<std::string> folders;
  for (const std::string& path : later_files) folders.emplace(folder_of(path));
  later_sources_.emplace();
  for (const std::string& folder : folders) {
    for (const std::string& name : list_folder(folder + '.')) {
      const std::string extension = extension_of(name);
      if (is_header(name) || extension == ".asc" || extension == ".scm") {
        later_sources_->push_back(folder + name);
      }
    }
  }

  const bool is_ags3 = options_.dialect == Dialect::Ags3;
  for (const auto& [type, name] : kGameArrays) {
    const std::string text = fmt::format("_tryimport {}{} {}{}[{}];", is_ags3 ? "" : "readonly ",
                                         type, is_ags3 ? "" : "*", name, kGameArrayLength);
    // The header may be for a version of AGS's engine without the type.
    Compiler extended = compiler();
    if (extended.add_api_header({"<game>", text, "_GameArrays", {}, true}).empty())
      compiler_ = extended;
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
  if (!api_header_.empty())
    note(made.add_api_header(adapt_(decode(api_header_, read(api_header_)))));
  for (const std::string& path : plugin_headers_) add_header(path);
  if (has_errors_) throw Failure{ExitStatus::CompileError};
  return made;
}

void Loader::offer_game_enums(const std::vector<std::string>& paths) {
  if (!later_sources_) return;
  std::set<std::string> all(later_sources_->begin(), later_sources_->end());
  later_sources_.reset();
  for (const std::string& path : paths) {
    all.insert({path, with_extension(path, ".ash"), with_extension(path, ".ASH")});
  }
  add_game_enums(compiler(), peek_at_sources(all, encoding_));
}

void Loader::add_game(const std::string& path, std::vector<Script>& scripts) {
  const CompiledGame game = console_.take(open_compiled_game(path), ExitStatus::BadInput);
  const GameScripts found = console_.take(read_game_scripts(game), ExitStatus::BadInput);
  if (found.objects.empty()) console_.tell(fmt::format("'{}' holds no script\n", path));
  for (const auto& [name, bytes] : found.objects) {
    scripts.push_back(*read_object(bytes, name_in_game(path, name)));
  }
  files_read_.insert(files_read_.end(), game.files.begin(), game.files.end());
}

std::string Loader::read(const std::string& path) {
  files_read_.push_back(path);
  // A game may be too large to read, and a pipe can be read only once.
  refuse_compiled_game(path);
  std::string bytes = console_.take(read_file(path), ExitStatus::BadInput);
  refuse_kind(path, compiled_kind_of_bytes(bytes));
  return bytes;
}

SourceFile Loader::decode(const std::string& path, std::string_view bytes) {
  if (is_object(path, bytes)) throw compiled_already(path);
  SourceFile source = console_.take(decode_source(path, bytes, encoding_), ExitStatus::BadInput);
  texts_[std::string(file_name(path))] = source.text;
  return source;
}

SourceFile Loader::open_script(const std::string& path, std::string_view bytes,
                               OwnHeader own_header) {
  if (is_object(path, bytes)) throw compiled_already(path);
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
