// The modules that lie beside a test. Nothing says in which order they belong, and a game's folder
// also holds scripts that only the game can run. So a header is added as soon as it compiles, and a
// module is linked only if the test needs it, as from a static library. A script without a header
// is no game's module, and is linked anyway unless it has a `main`.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ags/stand_in/play/program.h"
#include "ccscript/compiler.h"

namespace ccs::tools {

class ModuleFolder {
 public:
  struct Setting {
    Compiler compiler;
    std::string encoding;
    std::vector<Script> named_modules;  // From the command line. Every test gets them first.
    std::set<std::string> named_files;  // Their canonical paths, and those of their headers.
    const stand_in::Program* game = nullptr;
  };

  // `setting` must outlive this.
  ModuleFolder(const std::string& folder, const Setting& setting);

  // The modules that the test needs, in order, and then the test. Also gives the warnings of those
  // modules that no test has needed before.
  Result<std::vector<Script>> program_for(const std::string& test_path);

  // All that compile, needed or not.
  std::vector<const Script*> scripts() const;
  std::vector<std::string> broken_scripts() const;
  const std::vector<std::string>& files_read() const { return files_read_; }

  // About the modules that do not compile. Each is told of by only one of these, and only once. The
  // first gives those with a syntax error, which no game would compile either.
  std::vector<Diagnostics> take_syntax_errors();
  Diagnostics take_errors();
  std::optional<Diagnostic> take_warning();
  // For an error about an import: the first error of the module that should have supplied it.
  std::optional<Diagnostic> cause_of(const Diagnostic& error) const;

 private:
  struct Module {
    std::optional<SourceFile> header{};
    std::optional<SourceFile> source{};
    std::optional<Compiler> up_to_own_header{};
    std::optional<Script> script{};
    Diagnostics diagnostics{};
    bool is_broken = false;
    std::optional<Diagnostic> first_error{};
  };

  Result<SourceFile> read(const std::string& path);
  std::vector<Module> read_modules(const std::string& folder);
  void read_part(const std::string& path, Module& module);
  // Moves the modules to modules_, and gives back those whose headers do not compile.
  std::vector<Module> add_headers(std::vector<Module> modules);
  bool add_header(Module& module);
  void compile(Module& module) const;
  Result<Script> compile_test(Compiler compiler, const std::string& test_path);
  void hide_private_namesakes();
  std::vector<bool> find_needed(const Script& test) const;

  const Setting& setting_;
  Compiler compiler_;
  std::optional<Compiler> with_fewer_names_;  // For a test file that has a `Play` of its own.
  std::vector<Module> modules_;               // In the order of their headers.
  std::vector<std::string> files_read_;
};

}  // namespace ccs::tools
