// Keeps the client's diagnostics current. An edited file gets its own at once. The rest of the game
// waits until the typing pauses, and is then checked a file at a time, so that nothing has to wait.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "tools/ccs/lsp/session.h"

namespace ccs::lsp {

class Publisher {
 public:
  // What the next step is.
  enum class Work { EditedFiles, StartOfGame, RestOfGame, None };

  // `publish` gets the parameters of each notification.
  Publisher(Session& session, std::function<void(Json)> publish)
      : session_(session), publish_(std::move(publish)) {}

  void note_edit(const std::string& path);
  void note_change() { game_ = Work::StartOfGame; }

  Work next() const { return edited_.empty() ? game_ : Work::EditedFiles; }
  void step();

 private:
  void publish_edited(const std::string& path);
  bool check_one_file();
  void publish_all();
  void publish(const std::string& path, Json diagnostics);
  Json diagnostic_of(Workspace& workspace, const Finding& finding) const;

  Session& session_;
  std::function<void(Json)> publish_;
  std::set<std::string> edited_;
  std::set<std::string> unanswered_;  // Edited, and not published since.
  Work game_ = Work::StartOfGame;
  std::map<std::string, Json> published_;  // By path, unless there are none.
};

}  // namespace ccs::lsp
