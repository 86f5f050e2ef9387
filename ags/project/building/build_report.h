// Passes a build's diagnostics to its host, as far as the user wants them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ags/project/build_plan.h"
#include "ags/project/unseen_names.h"
#include "support/warning_filter.h"

namespace ccs::project {

class BuildReport {
 public:
  BuildReport(const Game& game, const BuildPlan& plan, const BuildOptions& options,
              BuildHost& host);

  // For the compiler's, to which it has applied the options already.
  void pass_on(const Diagnostics& diagnostics);
  // Treats the build's own warnings as the compiler treats its own. False if any is an error.
  bool add(Diagnostics diagnostics);

  bool has_errors() const { return has_errors_; }

 private:
  // A file as the user has written it.
  struct Commented {
    explicit Commented(std::string_view text);

    IgnoreComments comments;
    std::vector<std::size_t> line_starts{0};
  };

  void narrow_to(const BuildPlan& plan, const std::vector<std::string>& files);
  bool is_asked_for(const Diagnostic& diagnostic) const;
  bool is_turned_off(const Diagnostic& warning);
  bool is_fatal(const Diagnostic& warning) const;

  const Game& game_;
  const BuildOptions& options_;
  BuildHost& host_;
  UnseenNames unseen_names_;
  std::map<std::string, std::string_view> texts_;  // By path.
  std::map<std::string, Commented> commented_;     // Each is read at its first warning.
  std::set<std::string> asked_for_;
  std::set<std::string> headers_seen_;  // By the files that are asked for.
  std::vector<std::string_view> optional_ids_ = ids_of(ProblemKind::OptionalWarning);
  bool has_errors_ = false;
};

}  // namespace ccs::project
