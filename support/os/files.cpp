#include "support/os/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/file_names.h"
#include "support/os/file_primitives.h"
#include "support/os/folder.h"
#include "support/os/paths.h"
#include "support/os/process.h"

namespace ccs {
namespace {

using primitives::error_from_errno;
using primitives::Opening;
using primitives::PathKind;

// Far above any script or room, and stops a stream that never ends from taking all the memory.
constexpr std::size_t kLargestFile = std::size_t{1} << 30;

// A draft is the temporary file that is renamed once it is whole, as in ".ccs-01234abc.tmp".
constexpr std::string_view kDraftPrefix = ".ccs-";
constexpr std::size_t kDraftDigits = 8;
constexpr std::string_view kDraftSuffix = ".tmp";

Diagnostic cannot_read(const std::string& path, std::error_code cause) {
  return diagnose(Problem::UnreadableFile, "cannot read the file: " + cause.message(),
                  {.file = path});
}

// The error of a change to a file or folder, if there was one.
Result<void> cannot(std::string_view change, const std::string& path, std::error_code cause) {
  if (!cause) return {};
  return diagnose(Problem::UnwritableFile, fmt::format("cannot {}: {}", change, cause.message()),
                  {.file = path});
}

Diagnostic cannot_write_output() {
  return diagnose(Problem::UnwritableFile,
                  "cannot write to standard output: " + error_from_errno().message());
}

// A full disk often shows only when the file is closed.
std::error_code write_and_close(primitives::File file, std::string_view bytes,
                                Durability durability) {
  const bool written =
      write_to_stream(file.get(), bytes) &&
      (durability == Durability::Cached || primitives::flush_to_disk(file.get())) &&
      std::fclose(file.release()) == 0;
  return written ? std::error_code() : error_from_errno();
}

bool is_draft_name(std::string_view name) {
  const auto is_hex_digit = [](char c) { return ascii::is_digit(c) || (c >= 'a' && c <= 'f'); };
  return name.size() == kDraftPrefix.size() + kDraftDigits + kDraftSuffix.size() &&
         name.starts_with(kDraftPrefix) && name.ends_with(kDraftSuffix) &&
         std::ranges::all_of(name.substr(kDraftPrefix.size(), kDraftDigits), is_hex_digit);
}

// Empty, or ending in a separator. A backslash can be part of a name on POSIX.
std::string folder_prefix(const std::string& path) {
  return path.substr(0, path.find_last_of(kIsWindows ? "/\\:" : "/") + 1);
}

void remove_abandoned_drafts(const std::string& folder) {
  for (const std::string& name : list_folder(folder + '.')) {
    if (is_draft_name(name)) primitives::remove_if_abandoned(folder + name);
  }
}

// `folder` is empty, or ends in a separator.
std::string new_draft_path(const std::string& folder) {
  return fmt::format("{}{}{:0{}x}{}", folder, kDraftPrefix, std::random_device()(), kDraftDigits,
                     kDraftSuffix);
}

std::error_code write_beside_and_rename(const std::string& target, std::string_view bytes,
                                        Durability durability) {
  while (true) {
    const std::string draft = new_draft_path(folder_prefix(target));
    std::error_code error;
    primitives::File file = primitives::open(draft, Opening::CreateNew, error);
    if (!file) return error;
    const primitives::File held = primitives::hold(file.get(), error);
    if (error == std::errc::no_such_file_or_directory) continue;

    if (!error) error = write_and_close(std::move(file), bytes, durability);
    if (!error) error = primitives::rename_over(draft, target);
    if (error) primitives::remove(draft);
    return error;
  }
}

std::error_code write_in_place(const std::string& path, std::string_view bytes) {
  std::error_code error;
  primitives::File file = primitives::open(path, Opening::Overwrite, error);
  return file ? write_and_close(std::move(file), bytes, Durability::Cached) : error;
}

// Adds the draft to `drafts` as soon as it exists.
std::error_code write_draft(const std::string& folder, std::string_view bytes,
                            std::vector<std::string>& drafts) {
  std::string draft = new_draft_path(folder);
  std::error_code error;
  primitives::File file = primitives::open(draft, Opening::CreateNew, error);
  if (error == std::errc::file_exists) return write_draft(folder, bytes, drafts);
  if (!file) return error;
  drafts.push_back(std::move(draft));
  return write_and_close(std::move(file), bytes, Durability::Cached);
}

struct SizedFile {
  primitives::File stream;
  std::uint64_t size;
};

Result<SizedFile> open_to_seek(const std::string& path) {
  // Opening a pipe would wait for a writer.
  if (primitives::kind_of(path) == PathKind::Device) {
    return cannot_read(path, std::make_error_code(std::errc::invalid_seek));
  }
  if (is_folder(path)) return cannot_read(path, std::make_error_code(std::errc::is_a_directory));
  std::error_code error;
  primitives::File file = primitives::open(path, Opening::Read, error);
  if (!file) return cannot_read(path, error);
  const std::optional<std::int64_t> size = os::seek(file.get(), 0, SEEK_END);
  if (!size) return cannot_read(path, error_from_errno());
  return SizedFile{std::move(file), static_cast<std::uint64_t>(*size)};
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  std::error_code error;
  const primitives::File file = primitives::open(path, Opening::Read, error);
  if (!file) return cannot_read(path, error);
  std::string bytes;
  // The size is only a hint: the file may grow meanwhile, and those of /proc claim to be empty.
  if (primitives::kind_of(path) == PathKind::Regular) {
    const auto size = static_cast<std::uint64_t>(os::seek(file.get(), 0, SEEK_END).value_or(0));
    if (size > kLargestFile)
      return cannot_read(path, std::make_error_code(std::errc::file_too_large));
    if (!os::seek(file.get(), 0, SEEK_SET)) return cannot_read(path, error_from_errno());
    bytes.resize(static_cast<std::size_t>(size));
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  }
  std::array<char, 16384> chunk;
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (bytes.size() + size > kLargestFile) {
      return cannot_read(path, std::make_error_code(std::errc::file_too_large));
    }
    bytes.append(chunk.data(), size);
  }
  if (std::ferror(file.get()) != 0) return cannot_read(path, error_from_errno());
  return bytes;
}

Result<std::uint64_t> size_of_file(const std::string& path) {
  const Result<SizedFile> file = open_to_seek(path);
  if (!file) return file.diagnostics();
  return file->size;
}

Result<std::string> read_part_of_file(const std::string& path, std::uint64_t offset,
                                      std::uint64_t size) {
  const Result<SizedFile> file = open_to_seek(path);
  if (!file) return file.diagnostics();
  offset = std::min(offset, file->size);
  size = std::min(size, file->size - offset);
  if (size > kLargestFile)
    return cannot_read(path, std::make_error_code(std::errc::file_too_large));
  std::FILE* const stream = file->stream.get();
  if (!os::seek(stream, static_cast<std::int64_t>(offset), SEEK_SET)) {
    return cannot_read(path, error_from_errno());
  }
  std::string bytes(static_cast<std::size_t>(size), '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream));
  if (std::ferror(stream) != 0) return cannot_read(path, error_from_errno());
  return bytes;
}

Result<void> replace_file(const std::string& path, std::string_view bytes, Durability durability) {
  constexpr std::string_view kWrite = "write the file";
  const PathKind kind = primitives::kind_of(path);
  if (kind != PathKind::Missing && kind != PathKind::Regular) {
    return cannot(kWrite, path, write_in_place(path, bytes));
  }
  const std::string target = canonical_path(path);
  const std::string folder = folder_prefix(target);
  // This comes first, as the drafts may be what fills the disk.
  if (durability == Durability::OnDisk) remove_abandoned_drafts(folder);
  const std::error_code error = write_beside_and_rename(target, bytes, durability);
  if (error || durability == Durability::Cached) return cannot(kWrite, path, error);
  return cannot("flush the new file's folder to the disk", path,
                primitives::flush_folder(folder + '.'));
}

Result<void> replace_files(const std::string& folder, std::span<const NamedBytes> files) {
  const std::optional<os::Folder> opened = os::Folder::open(folder);
  if (!opened) return cannot("open the folder", folder, error_from_errno());
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  for (const NamedBytes& file : files) {
    const os::Entry entry = opened->look_at(std::string(file.name));
    if (entry.kind == os::Entry::Kind::Missing || entry.kind == os::Entry::Kind::File) continue;
    return diagnose(Problem::UnwritableFile,
                    "cannot write the file: a folder, a link or a device has its name",
                    {.file = prefix + std::string(file.name)});
  }

  std::vector<std::string> drafts;
  std::error_code error;
  std::string target;
  for (std::size_t i = 0; i < files.size() && !error; ++i) {
    target = prefix + std::string(files[i].name);
    error = write_draft(prefix, files[i].bytes, drafts);
  }
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (!error) {
      target = prefix + std::string(files[i].name);
      error = primitives::rename_over(drafts[i], target);
    }
    if (error) primitives::remove(drafts[i]);
  }
  return cannot("write the file", target, error);
}

Result<void> make_folders(const std::string& path) {
  return cannot("make the folder", path, primitives::make_folders(path));
}

Result<void> remove_file(const std::string& path) {
  return cannot("remove the file", path, primitives::remove(path));
}

Result<void> move_file(const std::string& from, const std::string& to) {
  return cannot("move the file to " + to, from, primitives::rename_over(from, to));
}

Result<void> link_file(const std::string& file, const std::string& path) {
  return cannot("make a link to " + file, path, primitives::link(canonical_path(file), path));
}

std::optional<std::string> find_in_any_case(const std::string& folder, std::string_view name) {
  if (std::string exact = folder + std::string(name);
      primitives::kind_of(exact) != PathKind::Missing)
    return exact;
  const std::string wanted = folded(name);
  for (const std::string& listed : list_folder(folder + '.')) {
    if (folded(listed) == wanted) return folder + listed;
  }
  return std::nullopt;
}

std::string unused_name_beside(const std::string& path) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}.{}", path, number);
    if (!is_regular_file(name) && !is_folder(name)) return name;
  }
}

bool is_regular_file(const std::string& path) {
  return primitives::kind_of(path) == PathKind::Regular;
}

bool is_folder(const std::string& path) { return primitives::kind_of(path) == PathKind::Folder; }

Result<void> write_standard_output(std::string_view bytes) {
  if (write_to_stream(stdout, bytes)) return {};
  return cannot_write_output();
}

Result<void> flush_standard_output() {
  if (std::fflush(stdout) == 0) return {};
  return cannot_write_output();
}

}  // namespace ccs
