// What a Compiler holds, and the passes that take a further file through it.
#pragma once

#include <memory>
#include <vector>

#include "ccscript/compiler.h"
#include "compiler/base/name_index.h"
#include "compiler/check/unit.h"

namespace ccs {

struct Compiler::State {
  enum class HeaderKind { Standard, Api, Plain };

  explicit State(CompileOptions wanted);

  Diagnostics add_header(SourceFile file, HeaderKind kind, compiler::NameIndex* index = nullptr);

  compiler::Preprocessed preprocess(compiler::Unit& unit, compiler::Reporter& reporter) const;
  // Fills the unit from its source.
  void analyse(compiler::Unit& unit, compiler::Reporter& reporter) const;
  // Gives all that has been reported, and the object unless any of that is an error.
  Result<Script> emit(const compiler::Unit& unit, compiler::Reporter& reporter) const;

  CompileOptions options;
  compiler::Version version{};
  Diagnostics option_errors;
  // The first holds what the language and the options declare.
  std::vector<std::shared_ptr<const compiler::Unit>> units;
  const compiler::Unit* failed_header = nullptr;
  bool lacks_api = false;  // Then no other file is worth checking.
};

}  // namespace ccs
