// Compiles the entries that discovery finds, and watches their files.
#include "ccscript/script_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "framework/entries/entry.h"
#include "framework/entries/metadata.h"
#include "framework/entries/tree/dependency_headers.h"
#include "framework/entries/tree/discovery.h"
#include "framework/entries/tree/entry_sources.h"
#include "support/diagnostics.h"
#include "support/os/files.h"

namespace ccs {

using namespace framework;

namespace {

// Only script can make a script's struct, and run its constructor. `new` refuses a struct that has
// only methods, so an heir with a field stands in for that.
constexpr std::string_view kMakeClass = "{0}* {1}() {{ return new {0}(); }}\n";
constexpr std::string_view kMakeHeir =
    "managed struct {2} extends {0} {{ int __field; }}; "
    "{0}* {1}() {{ return new {2}(); }}\n";

SourceFile with_new_instance(SourceFile root, const Manifest& entry, std::string_view pattern) {
  const auto line = static_cast<std::uint32_t>(std::ranges::count(root.text, '\n')) + 1;
  root.origins.push_back({line, entry.path, place_of_field(entry, "class").line});
  root.text += fmt::format(fmt::runtime(pattern), entry.class_name, EntrySource::kNewInstance,
                           kFieldlessHeir);
  return root;
}

Result<Script> compile_entry(const Compiler& compiler, const SourceFile& root,
                             const Manifest& entry) {
  if (entry.class_name.empty()) return compiler.compile(root);
  Result<Script> script = compiler.compile(with_new_instance(root, entry, kMakeClass));
  if (script) return script;
  if (Result<Script> without_class = compiler.compile(root); !without_class) return without_class;
  if (Result<Script> by_heir = compiler.compile(with_new_instance(root, entry, kMakeHeir))) {
    return by_heir;
  }

  Diagnostic problem = diagnose(
      Problem::InvalidClass,
      fmt::format("the class '{}' must be a managed struct that can be made without arguments",
                  entry.class_name),
      place_of_field(entry, "class"));
  const Diagnostic& cause = *std::ranges::find_if(script.diagnostics(), is_error);
  problem.notes = cause.notes;
  problem.notes.insert(problem.notes.begin(), {cause.message});
  return problem;
}

}  // namespace

struct ScriptTree::State {
  using Snapshot = std::map<std::string, std::uint64_t>;

  // The headers that all entries share are compiled once.
  void use_header(const std::string& host_header, Diagnostics& diagnostics) {
    if (compiler && host_header == compiled_header) return;
    CompileOptions compile = options.compile;
    compile.export_all = true;
    compile.strip = false;
    if (options.api_header) compile.standard_headers = false;
    compile.resolve_include = [this](const std::string& name, const std::string& includer) {
      if (reading == nullptr)
        return Result<SourceFile>(
            diagnose(Problem::MissingSource, "only the files of an entry can include others"));
      return reading->include(name, includer);
    };
    dependency_headers.reset();
    reading = nullptr;
    compiler.emplace(std::move(compile));
    compiled_header = host_header;
    if (options.api_header) append(diagnostics, compiler->add_api_header(*options.api_header));
    append(diagnostics, compiler->add_header({"host.ash", host_header}));
    for (const SourceFile& header : options.headers) {
      append(diagnostics, compiler->add_header(header));
    }
  }

  const EntrySources& headers_of(const Manifest& entry) {
    const auto [known, is_new] = headers.try_emplace(entry.path, options.encoding);
    if (is_new) known->second.add_headers(entry, parents[entry.path]);
    return known->second;
  }

  void note_paths(const EntrySources& sources) {
    for (const auto& [path, stamp] : sources.own_stamps()) paths_used.insert(path);
  }

  // `foreign` has the headers of the dependencies. Either `with` has read them, or `sources` lists
  // them.
  CompiledEntry compile(const Manifest& entry, const Compiler& with, EntrySources sources,
                        const EntrySources& foreign) {
    sources.add_headers(entry, parents[entry.path]);
    sources.add_scripts(entry, parents[entry.path]);
    CompiledEntry compiled{.diagnostics = sources.errors()};
    if (compiled.diagnostics.empty()) {
      reading = &sources;
      Result<Script> script = compile_entry(with, sources.root(entry), entry);
      compiled.diagnostics = script.diagnostics();
      if (script) compiled.script = *std::move(script);
    }
    // A header's warnings were given with its own entry.
    std::erase_if(compiled.diagnostics, [&](const Diagnostic& diagnostic) {
      return !is_error(diagnostic) && foreign.own_stamps().contains(diagnostic.place.file);
    });
    compiled.sources = sources.stamps();
    note_paths(sources);
    return compiled;
  }

  CompiledEntry compile(const Manifest& entry, std::span<const Manifest* const> dependencies) {
    if (!dependency_headers) dependency_headers.emplace(*compiler, options.encoding, reading);
    if (dependency_headers->compile(dependencies, std::bind_front(&State::headers_of, this))) {
      note_paths(dependency_headers->latest_sources());
      const EntrySources& earlier = dependency_headers->sources();
      CompiledEntry compiled = compile(entry, dependency_headers->compiler(),
                                       EntrySources(options.encoding, &earlier), earlier);
      if (compiled.script || dependencies.empty()) return compiled;
    }
    // The manual makes one script of it all, and that decides what is an error.
    EntrySources foreign(options.encoding);
    for (const Manifest* dependency : dependencies) foreign.add_all(headers_of(*dependency));
    return compile(entry, *compiler, foreign, foreign);
  }

  Snapshot take_snapshot() const {
    Snapshot snapshot;
    Diagnostics ignored;
    for (const ScriptsFolder& folder : find_scripts_folders(options, ignored)) {
      for (const std::string& path : find_sources(folder)) snapshot[path] = change_stamp(path);
    }
    for (const std::string& path : paths_used) {
      if (snapshot.contains(path)) continue;
      if (const std::uint64_t stamp = change_stamp(path)) snapshot[path] = stamp;
    }
    return snapshot;
  }

  ScriptTreeOptions options;
  std::map<std::string, std::string> parents{};   // Of the Scripts folder, by a manifest's path.
  std::map<std::string, EntrySources> headers{};  // Likewise, as read since the last discovery.
  std::optional<Compiler> compiler{};
  std::string compiled_header{};
  std::optional<DependencyHeaders> dependency_headers{};
  EntrySources* reading = nullptr;  // Whose files the compiler is reading.

  std::set<std::string> paths_used{};
  std::optional<Snapshot> settled{};
  Snapshot latest{};
};

ScriptTree::ScriptTree(ScriptTreeOptions options)
    : state_(std::make_unique<State>(State{std::move(options)})) {}

ScriptTree::~ScriptTree() = default;

std::vector<Manifest> ScriptTree::discover(Diagnostics& problems) {
  state_->headers.clear();
  state_->dependency_headers.reset();
  std::vector<Manifest> manifests;
  for (FoundEntry& entry : find_entries(state_->options, problems)) {
    state_->parents[entry.manifest.path] = std::move(entry.folder.parent);
    manifests.push_back(std::move(entry.manifest));
  }
  return manifests;
}

CompiledEntry ScriptTree::compile(const Manifest& entry,
                                  std::span<const Manifest* const> dependencies,
                                  const std::string& host_header) {
  Diagnostics of_host;
  state_->use_header(host_header, of_host);
  CompiledEntry compiled = state_->compile(entry, dependencies);
  compiled.diagnostics.insert(compiled.diagnostics.begin(), of_host.begin(), of_host.end());
  return compiled;
}

std::uint64_t ScriptTree::stamp(const std::string& path) {
  if (!is_regular_file(path)) return 0;
  const Result<std::string> bytes = read_file(path);
  return bytes ? stamp_of_contents(*bytes) : 0;
}

bool ScriptTree::poll_changes() {
  State::Snapshot now = state_->take_snapshot();
  const bool is_still = now == state_->latest;
  const bool has_changed = state_->settled && is_still && now != *state_->settled;
  if (has_changed || !state_->settled) state_->settled = now;
  state_->latest = std::move(now);
  return has_changed;
}

}  // namespace ccs
