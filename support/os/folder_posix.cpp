#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "support/os/folder.h"

namespace ccs::os {
namespace {

const char* letters_of(FileMode mode) {
  if (mode == FileMode::Read) return "rb";
  return mode == FileMode::Write ? "wb" : "ab";
}

Stream own(std::FILE* file) {
  if (file == nullptr) return nullptr;
  return {file, [](std::FILE* owned) { std::fclose(owned); }};
}

}  // namespace

struct Folder::Handle {
  explicit Handle(int opened) : descriptor(opened) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(descriptor); }

  std::optional<struct stat> status_of(const std::string& name) const {
    struct stat status {};
    if (fstatat(descriptor, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
    return status;
  }

  int descriptor;
};

constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
constexpr mode_t kFileRights = 0666, kFolderRights = 0777;  // Before the umask.

std::optional<std::tm> local_time(std::time_t time) {
  std::tm fields{};
  return localtime_r(&time, &fields) != nullptr ? std::optional(fields) : std::nullopt;
}

std::optional<std::int64_t> seek(std::FILE* file, std::int64_t offset, int origin) {
  if (fseeko(file, offset, origin) != 0) return std::nullopt;
  return ftello(file);
}

std::optional<Folder> Folder::open(const std::string& path) {
  const int descriptor = ::open(path.c_str(), kFolderFlags);
  if (descriptor < 0) return std::nullopt;
  return Folder(std::make_shared<Handle>(descriptor));
}

Entry Folder::look_at(const std::string& name) const {
  const auto status = handle_->status_of(name);
  if (!status) return {name};
  if (S_ISREG(status->st_mode)) return {name, Entry::Kind::File, status->st_mtime};
  return {name, S_ISDIR(status->st_mode) ? Entry::Kind::Folder : Entry::Kind::Other};
}

void Folder::for_each_name(const std::function<void(const std::string&)>& visit) const {
  const int descriptor = openat(handle_->descriptor, ".", kFolderFlags);
  if (descriptor < 0) return;
  const auto close_listing = [](DIR* listing) { closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(fdopendir(descriptor), close_listing);
  if (!listing) {
    close(descriptor);
    return;
  }
  while (const dirent* item = readdir(listing.get())) visit(item->d_name);
}

bool Folder::is_same_file(const std::string& name, const Folder& other,
                          const std::string& other_name) const {
  const auto a = handle_->status_of(name);
  const auto b = other.handle_->status_of(other_name);
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

std::optional<Folder> Folder::enter(const std::string& name) const {
  const int descriptor = openat(handle_->descriptor, name.c_str(), kFolderFlags | O_NOFOLLOW);
  if (descriptor < 0) return std::nullopt;
  return Folder(std::make_shared<Handle>(descriptor));
}

bool Folder::make_folder(const std::string& name) const {
  return mkdirat(handle_->descriptor, name.c_str(), kFolderRights) == 0;
}

Stream Folder::open_file(const std::string& name, FileMode mode) const {
  // Without O_NONBLOCK, opening a pipe would wait for its other end.
  int flags = O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  if (mode == FileMode::Read) flags |= O_RDONLY;
  if (mode == FileMode::Write) flags |= O_WRONLY | O_CREAT | O_TRUNC;
  if (mode == FileMode::Append) flags |= O_WRONLY | O_CREAT | O_APPEND;
  const int descriptor = openat(handle_->descriptor, name.c_str(), flags, kFileRights);
  if (descriptor < 0) return nullptr;

  struct stat status {};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    if (Stream stream = own(fdopen(descriptor, letters_of(mode)))) return stream;
  }
  close(descriptor);
  errno = EINVAL;
  return nullptr;
}

bool Folder::remove(const std::string& name) const {
  return unlinkat(handle_->descriptor, name.c_str(), 0) == 0;
}

bool Folder::rename(const std::string& name, const Folder& to, const std::string& new_name) const {
  return renameat(handle_->descriptor, name.c_str(), to.handle_->descriptor, new_name.c_str()) == 0;
}

}  // namespace ccs::os
