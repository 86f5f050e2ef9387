#include "compiler/syntax/salvage.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/syntax/grammar.h"
#include "compiler/syntax/tree_builder.h"

namespace ccs::compiler {
namespace {

class Salvager {
 public:
  Salvager(std::span<const Token> tokens, TokenSpan dropped, const Source& source,
           TreeBuilder& tree)
      : tokens_(tokens), dropped_(dropped), source_(source), tree_(tree) {}

  List<syntax::Statement> run() && {
    for (at_ = dropped_.begin; at_ < dropped_.end; ++at_) read_token();
    end_statement();
    if (!has_scopes_) return found_;
    // The variable of a loop must not clash with that of the next.
    return syntax::list_of(tree_.statement(syntax::Block{found_}, dropped_));
  }

 private:
  using Expression = syntax::Expression;

  // Far less than the tree allows, so that nothing here is reported.
  static constexpr std::uint16_t kLongestPath = 100;

  struct Path {
    const Expression* expression = nullptr;
    std::uint32_t start = 0;
  };

  int kind(std::uint32_t position) const {
    return position < dropped_.end ? tokens_[position].kind : int{TOKEN_END};
  }
  bool is_name(std::uint32_t position) const {
    return kind(position) == TOKEN_NAME || kind(position) == TOKEN_TYPE_NAME;
  }
  bool starts_line(std::uint32_t position) const {
    return source_.line_at(tokens_[position].range.begin).range.begin >
           tokens_[position - 1].range.begin;
  }

  void read_token() {
    const int own = kind(at_);
    has_scopes_ = has_scopes_ || own == '{' || own == TOKEN_FOR;
    if (own == '.') return select_member();
    if (own == '(' || own == '[') return open_.push_back(std::exchange(path_, {}));
    if (own == ')' || own == ']') return close_bracket();
    if (own == ';' || own == '{' || own == '}') return end_statement();
    end_path();
    if (const std::uint32_t name = declared_name(at_)) {
      declare(name);
    } else if (is_name(at_)) {
      path_ = {tree_.reference(&tokens_[at_]), at_};
    } else if (own == TOKEN_THIS) {
      path_ = {tree_.expression(syntax::This{}, {at_, at_ + 1}), at_};
    }
  }

  // The position of the variable whose declaration starts here, or 0.
  std::uint32_t declared_name(std::uint32_t type) const {
    const std::uint32_t name = type + (kind(type + 1) == '*' ? 2 : 1);
    if (kind(type) != TOKEN_TYPE_NAME || kind(name) != TOKEN_NAME || starts_line(name)) return 0;
    return kind(name + 1) != '.' && kind(name + 1) != '(' ? name : 0;
  }

  void declare(std::uint32_t name) {
    const TokenSpan head{at_, name + 1};
    const syntax::TypeName type{syntax::name_of(&tokens_[at_]), name > at_ + 1, 0,
                                tree_.range({at_, name})};
    List<syntax::Dimension> dimensions{};
    if (kind(name + 1) == '[') dimensions.append(tree_.dimension(nullptr, {name + 1, name + 2}));
    const auto variable = tree_.declarator(syntax::name_of(&tokens_[name]), dimensions);
    found_.append(tree_.statement(
        syntax::LocalDeclaration{tree_.declaration({}, type, syntax::list_of(variable))}, head));
    at_ = name;
  }

  void select_member() {
    const bool has_name = is_name(at_ + 1) && declared_name(at_ + 1) == 0;
    if (has_name) ++at_;
    if (path_.expression == nullptr) return;
    extend(syntax::Member{path_.expression,
                          has_name ? syntax::name_of(&tokens_[at_]) : syntax::Name{}});
    if (!has_name) end_path();
  }

  void close_bracket() {
    end_path();
    if (open_.empty()) return;
    path_ = open_.back();
    open_.pop_back();
    if (path_.expression == nullptr) return;
    if (kind(at_) == ')') return extend(syntax::Call{path_.expression, {}});
    extend(syntax::Index{path_.expression, tree_.expression(syntax::Invalid{}, {at_, at_ + 1}),
                         false});
  }

  void extend(const Expression::Form& form) {
    path_.expression = tree_.expression(form, {path_.start, at_ + 1});
    if (path_.expression->depth >= kLongestPath) end_path();
  }

  void keep(const Path& path) {
    if (path.expression == nullptr) return;
    found_.append(
        tree_.statement(syntax::Evaluation{path.expression}, {path.start, path.start + 1}));
  }
  void end_path() { keep(std::exchange(path_, {})); }
  void end_statement() {
    end_path();
    for (const Path& path : std::exchange(open_, {})) keep(path);
  }

  std::span<const Token> tokens_;
  TokenSpan dropped_;
  const Source& source_;
  TreeBuilder& tree_;
  std::uint32_t at_ = 0;
  Path path_;
  std::vector<Path> open_;  // What stands before each bracket that is open.
  List<syntax::Statement> found_{};
  bool has_scopes_ = false;
};

}  // namespace

List<syntax::Statement> salvage(std::span<const Token> tokens, TokenSpan dropped,
                                const Source& source, TreeBuilder& tree) {
  return Salvager(tokens, dropped, source, tree).run();
}

}  // namespace ccs::compiler
