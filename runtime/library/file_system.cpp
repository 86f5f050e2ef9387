// The static members of File, which take paths. A file that is merely absent is an ordinary answer;
// every other failure comes with a warning that names its cause.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "runtime/binding/external_memory.h"
#include "runtime/library/file_object.h"
#include "runtime/library/library.h"
#include "runtime/library/sandbox.h"
#include "runtime/library/text.h"
#include "support/ascii.h"

namespace ccs {
namespace {

constexpr std::size_t kMostOpenFiles = 64;

std::size_t count_open_files(Library& library) {
  std::erase_if(library.open_files, [](const OpenFile& file) { return file.stream.expired(); });
  return library.open_files.size();
}

// Scripts count on a File being closed once its variable goes out of scope, but the heap finds that
// out late. Flushing the rest keeps what scripts see independent of when it does.
void settle_files(Library& library) {
  if (count_open_files(library) == 0) return;
  library.env.heap.sweep();
  for (const OpenFile& file : library.open_files) {
    const os::Stream stream = file.stream.lock();
    if (stream && file.is_written) std::fflush(stream.get());
  }
}

bool has_room_for_file(Library& library) {
  if (count_open_files(library) < kMostOpenFiles) return true;
  library.env.heap.collect();  // Cycles may hold some.
  return count_open_files(library) < kMostOpenFiles;
}

// Warns of the system's last error, unless the call has succeeded.
bool check(const Library& library, const FilePlace& place, bool succeeded) {
  if (!succeeded) warn_of_path(library, place.path, last_system_error());
  return succeeded;
}

// A file that exists or, for Purpose::Create, a place for one. It always has its folder.
std::optional<FilePlace> find_file(Library& library, std::string_view path, Purpose purpose,
                                   PathRules rules) {
  for (FilePlace& place : find_places(library, path, purpose, rules)) {
    if (place.is_file()) return std::move(place);
    if (purpose != Purpose::Create) continue;
    if (place.entry.kind == os::Entry::Kind::Missing) return std::move(place);
    warn_of_path(library, place.path, "it is a folder");
  }
  return std::nullopt;
}

os::Stream open_stream(const Library& library, const FilePlace& place, os::FileMode mode) {
  os::Stream stream = place.folder->open_file(place.entry.name, mode);
  check(library, place, stream != nullptr);
  return stream;
}

template <PathRules Rules>
Handle open_file(Library& library, std::string_view path, std::int32_t mode_number) {
  const auto mode = static_cast<os::FileMode>(mode_number);
  if (mode < os::FileMode::Read || mode > os::FileMode::Append) {
    Library::reject(fmt::format("File.Open: {} is not a FileMode", mode_number));
  }
  settle_files(library);
  if (!has_room_for_file(library)) {
    warn_of_path(library, path, fmt::format("{} files are open already", kMostOpenFiles));
    return {0};
  }
  const bool reads = mode == os::FileMode::Read;
  const auto place = find_file(library, path, reads ? Purpose::Read : Purpose::Create, Rules);
  os::Stream stream = place ? open_stream(library, *place, mode) : nullptr;
  if (!stream) return {0};
  library.open_files.push_back({stream, !reads});
  return new_file(library, std::move(stream), mode, place->path);
}

template <PathRules Rules>
bool exists(Library& library, std::string_view path) {
  return find_file(library, path, Purpose::Read, Rules).has_value();
}

template <PathRules Rules>
Handle time_of(Library& library, std::string_view path) {
  settle_files(library);
  const auto place = find_file(library, path, Purpose::Read, Rules);
  return place ? new_date_time(library, std::chrono::seconds(place->entry.changed)) : Handle{0};
}

template <PathRules Rules>
Handle resolve_path(Library& library, std::string_view path) {
  const std::vector<FilePlace> places = find_places(library, path, Purpose::Read, Rules);
  if (places.empty()) return {library.env.strings.create("")};
  const auto file = std::ranges::find_if(places, &FilePlace::is_file);
  return {library.env.strings.create((file != places.end() ? *file : places.front()).path)};
}

template <PathRules Rules>
bool delete_file(Library& library, std::string_view path) {
  settle_files(library);
  const auto place = find_file(library, path, Purpose::Change, Rules);
  return place && check(library, *place, place->folder->remove(place->entry.name));
}

// Copying and renaming.

bool copy_file(Library& library, const FilePlace& from, const FilePlace& to) {
  const os::Stream source = open_stream(library, from, os::FileMode::Read);
  const os::Stream target = source ? open_stream(library, to, os::FileMode::Write) : nullptr;
  if (!target) return false;
  constexpr std::size_t kChunkSize = 65536;
  std::vector<char> chunk(kChunkSize);
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), source.get())) {
    if (!check(library, to, std::fwrite(chunk.data(), 1, size, target.get()) == size)) return false;
    library.env.check_interrupts();
  }
  return check(library, from, std::ferror(source.get()) == 0) &&
         check(library, to, std::fflush(target.get()) == 0);
}

bool rename_file(Library& library, const FilePlace& from, const FilePlace& to) {
  return check(library, from, from.folder->rename(from.entry.name, *to.folder, to.entry.name));
}

template <auto Transfer, Purpose SourcePurpose, PathRules Rules>
bool transfer(Library& library, std::string_view old_path, std::string_view new_path) {
  settle_files(library);
  const auto from = find_file(library, old_path, SourcePurpose, Rules);
  const auto to = from ? find_file(library, new_path, Purpose::Create, Rules) : std::nullopt;
  // Copying a file onto itself would empty it, and two paths can lead to one file.
  if (!to || from->folder->is_same_file(from->entry.name, *to->folder, to->entry.name)) {
    return false;
  }
  return Transfer(library, *from, *to);
}

// Listing.

std::string in_lower_case(Library& library, std::string_view text) {
  if (!library.env.strings.is_utf8()) return ascii::lower(text);
  return std::string(change_case(library, text, LetterCase::Lower));
}

// In a mask, ? is one character and * is any number. Only the latest * ever has to take more.
bool matches(std::string_view name, std::string_view mask, bool is_utf8) {
  const auto skip_character = [&](std::string_view& text) {
    text.remove_prefix(is_utf8 ? decode_utf8(text).size : 1);
  };
  std::optional<std::string_view> mask_after_star;
  std::string_view name_after_star;
  while (!name.empty()) {
    if (mask.starts_with('*')) {
      mask.remove_prefix(1);
      mask_after_star = mask;
      name_after_star = name;
    } else if (mask.starts_with('?')) {
      mask.remove_prefix(1);
      skip_character(name);
    } else if (mask.starts_with(name.front())) {
      mask.remove_prefix(1);
      name.remove_prefix(1);
    } else if (mask_after_star) {
      skip_character(name_after_star);
      mask = *mask_after_star;
      name = name_after_star;
    } else {
      return false;
    }
  }
  return mask.find_first_not_of('*') == std::string_view::npos;
}

// In the order of their names. Of names that differ only in case, a script can reach just one.
std::vector<os::Entry> matching_files(Library& library, const std::vector<FilePlace>& places,
                                      ExternalMemory& charge) {
  std::map<std::string, os::Entry> found;
  for (const FilePlace& place : places) {
    if (!place.folder) continue;
    const std::string mask = in_lower_case(library, place.entry.name);
    place.folder->for_each_name([&](const std::string& name) {
      library.env.check_interrupts();
      std::string key = in_lower_case(library, name);
      if (!matches(key, mask, library.env.strings.is_utf8())) return;
      os::Entry entry = place.folder->look_at(name);
      if (entry.kind != os::Entry::Kind::File) return;
      charge.add(2 * (sizeof entry + name.size()));
      found.emplace(std::move(key), std::move(entry));
    });
  }
  std::vector<os::Entry> files;
  files.reserve(found.size());
  for (auto& item : found) files.push_back(std::move(item.second));
  return files;
}

template <PathRules Rules>
Handle list_files(Library& library, std::string_view mask, std::int32_t style,
                  std::int32_t direction) {
  constexpr std::int32_t kUnsorted = 0, kByTime = 2, kDescending = 2;
  settle_files(library);
  ExternalMemory charge(library.env.heap);
  std::vector<os::Entry> files =
      matching_files(library, find_places(library, mask, Purpose::List, Rules), charge);
  if (style == kByTime) std::ranges::stable_sort(files, {}, &os::Entry::changed);
  if (style != kUnsorted && direction == kDescending) std::ranges::reverse(files);
  return library.new_string_array(files.size(),
                                  [&](std::size_t i) -> std::string_view { return files[i].name; });
}

}  // namespace

void define_file(Library& library) {
  using enum PathRules;
  library.define<open_file<Ags4>, open_file<Ags3>>("File::Open^2");
  library.define<exists<Ags4>, exists<Ags3>>("File::Exists^1");
  library.define<time_of<Ags4>, time_of<Ags3>>("File::GetFileTime^1");
  library.define<resolve_path<Ags4>, resolve_path<Ags3>>("File::ResolvePath^1");
  library.define<list_files<Ags4>, list_files<Ags3>>("File::GetFiles^3");
  library.define<delete_file<Ags4>, delete_file<Ags3>>("File::Delete^1");
  library
      .define<transfer<copy_file, Purpose::Read, Ags4>, transfer<copy_file, Purpose::Read, Ags3>>(
          "File::Copy^2");
  library.define<transfer<rename_file, Purpose::Change, Ags4>,
                 transfer<rename_file, Purpose::Change, Ags3>>("File::Rename^2");
  define_file_members(library);
}

}  // namespace ccs
