#include "debugger/values/parsing.h"

#include <utility>

#include "compiler/preprocess/predefined.h"
#include "compiler/standard_headers.h"
#include "compiler/syntax/console_input.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/scanner.h"
#include "debugger/refusal.h"

namespace ccs::debugger {

struct ParsedFile {
  enum class Kind { Header, Input };

  ParsedFile(std::string text, Dialect dialect, Kind kind)
      : source({.path = {}, .text = std::move(text)}) {
    const CompileOptions options{.dialect = dialect};
    compiler::Reporter reporter(options, source);
    reporter.silence_warnings();
    compiler::define_keywords(names, dialect);
    if (kind == Kind::Header) compiler::predefine_macros(names, arena, reporter);
    const compiler::Preprocessed preprocessed = compiler::preprocess(
        source, compiler::tool_version(reporter), names, arena,
        [](const std::string&) { return false; }, reporter);
    std::vector<compiler::Token> tokens = compiler::scan(preprocessed, names, arena, reporter);
    if (kind == Kind::Input) tokens = compiler::mark_statements(tokens);
    definitions = compiler::parse(std::move(tokens), source, names, arena, reporter);
    if (reporter.error_count() > 0) throw Refusal(reporter.take().front().message);
  }

  compiler::Source source;
  compiler::Arena arena;
  compiler::Names names{arena, nullptr};
  compiler::List<syntax::Definition> definitions{};
};

ParsedExpression::ParsedExpression(std::string_view text, Dialect dialect) {
  if (text.size() > kLongest) refuse("an expression can have at most {} bytes", kLongest);
  file_ = std::make_shared<ParsedFile>(std::string(text), dialect, ParsedFile::Kind::Input);
  const auto* statement =
      file_->definitions.size == 1
          ? std::get_if<const syntax::Statement*>(&file_->definitions.first->form)
          : nullptr;
  const auto* evaluation = statement != nullptr ? (*statement)->as<syntax::Evaluation>() : nullptr;
  if (evaluation == nullptr) refuse("this is not one expression");
  tree_ = evaluation->expression;
}

LibraryDeclarations::LibraryDeclarations() {
  std::string text;
  for (const compiler::StandardHeader& header : compiler::standard_headers()) text += header.text;
  file_ = std::make_shared<ParsedFile>(std::move(text), Dialect::Ags4, ParsedFile::Kind::Header);
  for (const syntax::Definition& definition : file_->definitions) {
    if (const auto* global = std::get_if<const syntax::Declaration*>(&definition.form)) {
      add("", **global);
    } else if (const auto* type = std::get_if<syntax::Struct>(&definition.form)) {
      for (const syntax::Declaration& member : type->members)
        add(std::string(type->name.text()) + "::", member);
    }
  }
}

void LibraryDeclarations::add(const std::string& prefix, const syntax::Declaration& declaration) {
  const bool is_attribute = declaration.qualifiers.has(compiler::Qualifier::Attribute);
  for (const syntax::Declarator& declarator : declaration.declarators) {
    declarations_.try_emplace(
        prefix + (is_attribute ? "get_" : "") + std::string(declarator.name.text()),
        Declaration{&declaration.type, &declarator.parameters});
  }
}

const LibraryDeclarations::Declaration* LibraryDeclarations::find(std::string_view name) const {
  const auto found = declarations_.find(name);
  return found != declarations_.end() ? &found->second : nullptr;
}

}  // namespace ccs::debugger
