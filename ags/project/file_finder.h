// Finds a project's files as Windows would, where most projects were made: in any letter case, and
// with either kind of slash.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ccs::project {

class FileFinder {
 public:
  // `folder` is empty or ends in a slash.
  explicit FileFinder(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }

  // The path of the file as it is really spelt. The exact spelling wins over any other.
  std::optional<std::string> find(std::string_view relative);

 private:
  // From a name with its case folded to the name.
  using Listing = std::unordered_map<std::string, std::string>;

  std::string spelling(const std::string& folder, std::string_view name);

  std::string folder_;
  std::map<std::string, Listing> listings_;  // Each folder is listed once, when first needed.
};

}  // namespace ccs::project
