// Files for tests. Paths are UTF-8 strings, and a failure throws, which fails the test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// The full path of something in the repository, as in source_path("docs/diagnostics.md").
std::string source_path(std::string_view relative);

// For std::filesystem, which on Windows takes no other kind of text for UTF-8.
inline std::u8string native(std::string_view path) { return {path.begin(), path.end()}; }

bool exists(const std::string& path);
std::string read_text(const std::string& path);

// Makes the folders that lead to the file.
void write_text(const std::string& path, std::string_view bytes);

// The files at any depth under `folder` whose names end in `suffix`, sorted. None if the folder
// does not exist.
std::vector<std::string> find_files(const std::string& folder, std::string_view suffix);

// A new, empty folder that is removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;

  // Gives the new file's full path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace ccs::test
