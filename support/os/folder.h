// All that the script standard library asks of the operating system.
//
// A Folder is an open directory. Its members take one name, never a path, and follow no link. On
// POSIX they work relative to a descriptor, so a link that appears between a check and a use is
// refused too. On Windows they check for a link just before the use.
#pragma once

#include <cstdint>
#include <cstdio>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace ccs::os {

// Unlike std::localtime, this shares nothing between threads.
std::optional<std::tm> local_time(std::time_t time);

using Stream = std::shared_ptr<std::FILE>;

// As fseek, also beyond 2 GB. Gives the new position.
std::optional<std::int64_t> seek(std::FILE* file, std::int64_t offset, int origin);

// With the values of the script's FileMode.
enum class FileMode { Read = 1, Write, Append };

struct Entry {
  enum class Kind { Missing, File, Folder, Other };  // Other is a link, a device or a pipe.

  std::string name;
  Kind kind = Kind::Missing;
  std::time_t changed = 0;
};

class Folder {
 public:
  // The path is the host's, and may hold links.
  static std::optional<Folder> open(const std::string& path);

  Entry look_at(const std::string& name) const;
  void for_each_name(const std::function<void(const std::string&)>& visit) const;
  bool is_same_file(const std::string& name, const Folder& other,
                    const std::string& other_name) const;

  // After a failure of one of these, errno has the cause.
  std::optional<Folder> enter(const std::string& name) const;
  bool make_folder(const std::string& name) const;
  Stream open_file(const std::string& name, FileMode mode) const;
  bool remove(const std::string& name) const;
  bool rename(const std::string& name, const Folder& to, const std::string& new_name) const;

 private:
  struct Handle;

  explicit Folder(std::shared_ptr<const Handle> handle) : handle_(std::move(handle)) {}

  std::shared_ptr<const Handle> handle_;
};

}  // namespace ccs::os
