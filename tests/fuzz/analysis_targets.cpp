// Unfinished scripts, and what an editor asks about them.
#include <array>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/completion.h"
#include "compiler/analysis/fixes.h"
#include "compiler/analysis/outline.h"
#include "compiler/analysis/rename.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

void ask_about_name(analysis::Files files, const analysis::Occurrence& name) {
  require(!analysis::declaration_of(name).empty(), "a name has a declaration");
  analysis::documentation_of(name);
  analysis::find_definitions(files, name);
  analysis::find_callers(files, name);
  analysis::find_callees(files, name);
  try {
    analysis::plan_rename(files, {files.front(), &name}, "i");
  } catch (const analysis::Refusal& refusal) {
    require(*refusal.what() != '\0', "a refusal says why");
  }
}

bool analyse(std::string_view bytes) {
  constexpr std::uint32_t kPlaces = 8;
  const Compiler compiler =
      standard_compiler(bytes.size() % 2 == 0 ? Dialect::Ags4 : Dialect::Ags3);
  const SourceFile source{"fuzz.asc", std::string(bytes)};
  const analysis::CheckedFile file(compiler, source, analysis::CheckedFile::Kind::Script);
  require(!compiler.compile(source) || file.emit(), "the index costs no script its object");

  analysis::folds(bytes);
  analysis::outline(file, source.path);
  analysis::highlights(file, source.path);
  analysis::parameter_hints(file, source.path);
  const std::array files = {&file};
  const auto size = static_cast<std::uint32_t>(file.text().size());
  analysis::quick_fixes(file, {0, size}, files);
  for (std::uint32_t place = 0; place <= kPlaces; ++place) {
    const std::uint32_t offset = size - size / kPlaces * place;
    analysis::complete(file, offset);
    analysis::call_at(file, offset);
    for (const analysis::Occurrence& name : file.occurrences_at(offset))
      ask_about_name(files, name);
  }
  return !file.index().occurrences.empty();
}

Inputs unfinished_sources() {
  Inputs sources = test_sources();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].resize(sources[i].size() * (i % 4 + 5) / 8);
  }
  return sources;
}

}  // namespace

const Target kAnalysis = {"analysis", analyse, unfinished_sources};

}  // namespace ccs::test::fuzz
