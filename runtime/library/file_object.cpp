// The formats are AGS's, so that each can read what the other wrote. Numbers are little-endian.
//
// A warning may call back into script, which may close the file, so nothing uses it after one.
#include "runtime/library/file_object.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>

#include "runtime/binding/external_memory.h"
#include "runtime/library/library.h"
#include "runtime/library/sandbox.h"

namespace ccs {
namespace {

constexpr char kIntTag = 'I', kFloatTag = 'F';
enum class Origin { Begin, Current, End };

// As in AGS, a file that is being read ends where it did when it was opened.
class File final : public HostData {
 public:
  File(Heap& heap, os::Stream stream, os::FileMode mode, std::string path)
      : stream_(std::move(stream)),
        mode_(mode),
        path_(std::move(path)),
        heap_(heap),
        charge_(heap) {
    charge_.add(sizeof *this + path_.size());
    heap.add_noticeable();
    if (!is_open()) return;
    const std::int64_t end = os::seek(stream_.get(), 0, SEEK_END).value_or(-1);
    if (note(end >= 0)) size_ = position_ = end;
    if (mode == os::FileMode::Read) seek(0);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() override { heap_.remove_noticeable(); }

  bool is_open() const { return stream_ != nullptr; }
  bool has_failed() const { return !is_open() || has_failed_ || std::ferror(stream_.get()) != 0; }
  bool is_at_end() const { return has_failed() || position_ >= size_; }
  const std::string& path() const { return path_; }
  std::int64_t position() const { return position_; }
  std::int64_t size() const { return size_; }
  std::size_t bytes_left() const {
    return static_cast<std::size_t>(std::min<std::int64_t>(size_ - position_, PTRDIFF_MAX));
  }

  std::size_t read(void* bytes, std::size_t count) {
    if (!note(mode_ == os::FileMode::Read)) return 0;
    count = std::min(count, bytes_left());
    const std::size_t done = std::fread(bytes, 1, count, stream_.get());
    note(done == count);
    position_ += static_cast<std::int64_t>(done);
    return done;
  }

  std::size_t write(const void* bytes, std::size_t count) {
    if (!note(mode_ != os::FileMode::Read)) return 0;
    if (mode_ == os::FileMode::Append) position_ = size_;
    const std::size_t done = std::fwrite(bytes, 1, count, stream_.get());
    note(done == count);
    position_ += static_cast<std::int64_t>(done);
    size_ = std::max(size_, position_);
    return done;
  }

  void seek(std::int64_t position) {
    position_ = std::clamp<std::int64_t>(position, 0, size_);
    note(os::seek(stream_.get(), position_, SEEK_SET).has_value());
  }

  // Says whether all that was written has reached the system.
  bool close() {
    const os::Stream stream = std::move(stream_);
    if (!stream || mode_ == os::FileMode::Read) return true;
    return std::fflush(stream.get()) == 0 && std::ferror(stream.get()) == 0;
  }

  std::optional<char> read_char() {
    char c = 0;
    return read(&c, 1) == 1 ? std::optional(c) : std::nullopt;
  }
  void write_char(char c) { write(&c, 1); }

  // Missing bytes count as 0.
  Word read_word() {
    std::array<std::uint8_t, kWordSize> bytes{};
    read(bytes.data(), bytes.size());
    Word word = 0;
    for (Word i = 0; i < kWordSize; ++i) word |= Word{bytes[i]} << (i * CHAR_BIT);
    return word;
  }
  void write_word(Word word) {
    for (Word i = 0; i < kWordSize; ++i) write_char(static_cast<char>(word >> (i * CHAR_BIT)));
  }

 private:
  bool note(bool succeeded) {
    has_failed_ = has_failed_ || !succeeded;
    return succeeded;
  }

  os::Stream stream_;
  os::FileMode mode_;
  std::string path_;
  Heap& heap_;
  ExternalMemory charge_;
  std::int64_t size_ = 0;
  std::int64_t position_ = 0;
  bool has_failed_ = false;
};

File& file_of(Library& library, This self) {
  auto* file = dynamic_cast<File*>(library.env.heap.host_data(self.address));
  if (file == nullptr) throw Fault{Problem::InvalidAddress, "the object is not a File"};
  return *file;
}

File& open_file_of(Library& library, This self) {
  File& file = file_of(library, self);
  if (!file.is_open()) Library::reject(fmt::format("the File '{}' is closed", file.path()));
  return file;
}

// State.

void close_file(Library& library, This self) {
  File& file = file_of(library, self);
  if (!file.close()) warn_of_path(library, file.path(), "some of the data could not be written");
}

bool is_at_end(Library& library, This self) { return file_of(library, self).is_at_end(); }
bool has_failed(Library& library, This self) { return file_of(library, self).has_failed(); }

Handle path_of(Library& library, This self) {
  const File& file = file_of(library, self);
  return {file.is_open() ? library.env.strings.create(file.path()) : 0};
}

std::int32_t position_of(Library& library, This self) {
  const File& file = file_of(library, self);
  return file.is_open() ? static_cast<std::int32_t>(file.position()) : -1;
}

std::int32_t seek(Library& library, This self, std::int32_t offset, std::int32_t origin) {
  File& file = open_file_of(library, self);
  switch (static_cast<Origin>(origin)) {
    case Origin::Begin: file.seek(offset); break;
    case Origin::Current: file.seek(file.position() + offset); break;
    case Origin::End: file.seek(file.size() + offset); break;
    default: library.warn(fmt::format("File.Seek: {} is not a FileSeek", origin)); return -1;
  }
  return position_of(library, self);
}

// Numbers.

template <typename Number>
void write_raw(Library& library, This self, Number value) {
  open_file_of(library, self).write_word(to_word(value));
}

template <char Tag, typename Number>
void write_tagged(Library& library, This self, Number value) {
  open_file_of(library, self).write_char(Tag);
  write_raw(library, self, value);
}

template <char Tag, typename Number>
Number read_tagged(Library& library, This self) {
  File& file = open_file_of(library, self);
  const std::optional<char> tag = file.read_char();
  if (tag == Tag) return std::bit_cast<Number>(file.read_word());
  if (tag) {
    library.warn(fmt::format("File.Read{0}: the next value was not written by Write{0}",
                             Tag == kIntTag ? "Int" : "Float"));
  }
  return -1;
}

std::int32_t read_raw_int(Library& library, This self) {
  File& file = open_file_of(library, self);
  return file.bytes_left() == 0 ? -1 : as_int(file.read_word());
}

float read_raw_float(Library& library, This self) {
  return as_float(open_file_of(library, self).read_word());
}

// Bytes.

void write_raw_char(Library& library, This self, std::int32_t value) {
  open_file_of(library, self).write_char(static_cast<char>(value));
  if (to_word(value) > UCHAR_MAX) {
    library.warn(fmt::format("File.WriteRawChar: {} is not from 0 to {}", value, UCHAR_MAX));
  }
}

std::int32_t read_raw_char(Library& library, This self) {
  const std::optional<char> c = open_file_of(library, self).read_char();
  return c ? static_cast<signed char>(*c) : -1;
}

template <auto Move>
std::int32_t move_bytes(Library& library, This self, Handle array, std::int32_t index,
                        std::int32_t count) {
  File& file = open_file_of(library, self);
  const std::span<std::uint8_t> bytes = library.array_bytes(array);
  if (to_word(index) >= bytes.size() || count < 0) {
    library.warn(fmt::format("File: {} bytes from index {} are no part of the array, which has {}",
                             count, index, bytes.size()));
    return 0;
  }
  const std::size_t size = std::min<std::size_t>(to_word(count), bytes.size() - to_word(index));
  return static_cast<std::int32_t>((file.*Move)(&bytes[to_word(index)], size));
}

// Text. What is read lies in the library's scratch text, and ends at its first NUL.

void write_string(Library& library, This self, std::string_view text) {
  File& file = open_file_of(library, self);
  file.write_word(static_cast<Word>(text.size() + 1));
  file.write(text.data(), text.size());
  file.write_char('\0');
}

void write_line(Library& library, This self, std::string_view text) {
  File& file = open_file_of(library, self);
  file.write(text.data(), text.size());
  file.write("\r\n", 2);
}

std::string_view read_string(Library& library, File& file, std::uint64_t limit) {
  if (file.bytes_left() == 0) return "";
  const Word claimed = file.read_word();
  if (claimed == 0 || claimed >= limit) {
    library.warn("File: the next value was not written by WriteString, or is too long");
    return "";
  }
  // The length comes from the file, so no more is set aside than the file really holds.
  const std::size_t size = std::min<std::size_t>(claimed, file.bytes_left());
  library.need_working_memory(size);
  library.scratch.assign(size, '\0');
  file.read(library.scratch.data(), size);
  return library.scratch.c_str();
}

// Stops after a line's end, or when the text and its NUL fill `limit` bytes.
std::string_view read_line(Library& library, File& file, std::uint64_t limit) {
  std::string& line = library.scratch;
  line.clear();
  while (line.size() + 1 < limit) {
    const char c = file.read_char().value_or('\n');
    if (c == '\r' && file.read_char().value_or('\n') != '\n') file.seek(file.position() - 1);
    if (c == '\r' || c == '\n') break;
    line += c;
    library.need_working_memory(line.size());
    library.env.check_interrupts();
  }
  return line.c_str();
}

template <auto Read>
Handle read_back(Library& library, This self) {
  return {library.env.strings.create(Read(library, open_file_of(library, self), UINT64_MAX))};
}

template <auto Read>
void read_into(Library& library, This self, Handle buffer) {
  set_old_string(library, buffer, Read(library, open_file_of(library, self), kOldStringSize));
}

}  // namespace

Handle new_file(Library& library, os::Stream stream, os::FileMode mode, std::string path) {
  Environment& env = library.env;
  return {env.heap.new_host_object(
      env.types.host_type("File"),
      std::make_unique<File>(env.heap, std::move(stream), mode, std::move(path)))};
}

std::optional<FileState> file_state(const HostData& data) {
  const auto* file = dynamic_cast<const File*>(&data);
  if (file == nullptr) return std::nullopt;
  return FileState{file->path(), file->is_open()};
}

Handle new_closed_file(Library& library, std::string path) {
  return new_file(library, nullptr, os::FileMode::Read, std::move(path));
}

void define_file_members(Library& library) {
  library.define<close_file>("File::Close^0");
  library.define<is_at_end>("File::get_EOF");
  library.define<has_failed>("File::get_Error");
  library.define<path_of>("File::get_Path");
  library.define<position_of>("File::get_Position");
  library.define<seek>("File::Seek^2");

  library.define<write_tagged<kIntTag, std::int32_t>>("File::WriteInt^1");
  library.define<read_tagged<kIntTag, std::int32_t>>("File::ReadInt^0");
  library.define<write_tagged<kFloatTag, float>>("File::WriteFloat^1");
  library.define<read_tagged<kFloatTag, float>>("File::ReadFloat^0");
  library.define<write_raw<std::int32_t>>("File::WriteRawInt^1");
  library.define<read_raw_int>("File::ReadRawInt^0");
  library.define<write_raw<float>>("File::WriteRawFloat^1");
  library.define<read_raw_float>("File::ReadRawFloat^0");

  library.define<write_raw_char>("File::WriteRawChar^1");
  library.define<read_raw_char>("File::ReadRawChar^0");
  library.define<move_bytes<&File::write>>("File::WriteRawBytes^3");
  library.define<move_bytes<&File::read>>("File::ReadRawBytes^3");

  library.define<write_string>("File::WriteString^1");
  library.define<read_back<read_string>>("File::ReadStringBack^0");
  library.define<read_into<read_string>>("File::ReadString^1");
  library.define<write_line>("File::WriteRawLine^1");
  library.define<read_back<read_line>>("File::ReadRawLineBack^0");
  library.define<read_into<read_line>>("File::ReadRawLine^1");
}

}  // namespace ccs
