// An editor that speaks to a server of its own, message by message.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "tools/ccs/lsp/server.h"

namespace ccs::test {

using Texts = std::vector<std::string>;

class Editor {
 public:
  // It starts the server, unless `folder` is empty. `capabilities` is JSON.
  explicit Editor(const std::string& folder, const char* capabilities = "{}");

  void send(const std::vector<Json>& batch);
  void notify(const std::string& method, const Json& params);
  // Gives the result, or else the error.
  Json request(const std::string& method, const Json& params);

  // These take the names of files in the folder. `$0` in a text sets the cursor, whose column
  // counts its line's bytes.
  std::string uri(const std::string& name) const;
  void open(const std::string& name, std::string text);
  // With its text on the disk, and the cursor at the start of those words.
  void open_at(const std::string& name, const std::string& words);
  void type(const std::string& text);
  // A request of "textDocument/" at the cursor.
  Json ask(const std::string& method, Json params = Json::object());
  Texts completions();

  // Each as "file line:column-line:column id", once the server has nothing left to do.
  Texts diagnostics();
  // Each as "file line:column-line:column", from locations or from a workspace's edit.
  static Texts places(const Json& found);

  tools::Console console;
  lsp::Setup setup{console};
  std::vector<Json> received;
  std::map<std::string, Json> published;  // By URI.
  lsp::Server server;
  Json cursor;

 private:
  std::string folder_;
  std::string current_;
  int last_id_ = 0;
  int version_ = 0;
};

}  // namespace ccs::test
