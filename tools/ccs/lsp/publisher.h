// Keeps the client's diagnostics current. An edited file gets its own at once. The rest of the game
// waits until the typing pauses, and is then checked a file at a time, so that nothing has to wait.
// The checks of the whole cannot be divided, and run on a thread of their own.
#pragma once

#include <functional>
#include <future>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/ccs/lsp/session.h"

namespace ccs::lsp {

class Publisher {
 public:
  // What the next step is.
  enum class Work { EditedFiles, StartOfGame, RestOfGame, Waiting, None };

  // `publish` gets the parameters of each notification.
  Publisher(Session& session, std::function<void(Json)> publish)
      : session_(session), publish_(std::move(publish)) {}

  void note_edit(const std::string& path);
  void note_change() { game_ = Work::StartOfGame; }

  Work next() const;
  // While Waiting it does nothing, unless it `blocks`.
  void step(bool blocks);

 private:
  void publish_edited(const std::string& path);
  bool check_one_file();
  void start_whole_checks();
  void publish_all(std::vector<Diagnostics> found);
  void publish(const std::string& path, Json diagnostics);
  Json diagnostic_of(Workspace& workspace, const Finding& finding) const;

  Session& session_;
  std::function<void(Json)> publish_;
  std::set<std::string> edited_;
  std::set<std::string> unanswered_;  // Edited, and not published since.
  Work game_ = Work::StartOfGame;
  // For each workspace. It is out of date unless the work is Waiting.
  std::future<std::vector<Diagnostics>> whole_checks_;
  std::map<std::string, Json> published_;  // By path, unless there are none.
};

}  // namespace ccs::lsp
