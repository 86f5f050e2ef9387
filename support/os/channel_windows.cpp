#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "support/diagnostics.h"
#include "support/os/channel.h"
#include "support/os/process.h"
#include "support/os/win32.h"

// After <windows.h>.
#include <sddl.h>

namespace ccs {
namespace {

constexpr DWORD kChunk = 1 << 16;
constexpr int kInput = 0, kOutput = 1, kErrors = 2;

using Handle = std::shared_ptr<void>;

Handle own(HANDLE handle) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE)
    throw std::system_error(win32::last_error());
  return {handle, CloseHandle};
}

Handle new_event() { return own(CreateEventW(nullptr, TRUE, FALSE, nullptr)); }

DWORD chunk_of(std::size_t size) { return static_cast<DWORD>(std::min<std::size_t>(size, kChunk)); }

// Without overlapping, a read that waits would hold up the writes. Says whether the call has
// worked before `closed` was set.
template <typename Call>
bool await(const Handle& pipe, const Handle& done, const Handle& closed, DWORD& count, Call call) {
  OVERLAPPED overlapped{};
  overlapped.hEvent = done.get();
  if (call(&overlapped) == FALSE) {
    if (GetLastError() != ERROR_IO_PENDING) return GetLastError() == ERROR_PIPE_CONNECTED;
    const std::array events = {done.get(), closed.get()};
    if (WaitForMultipleObjects(2, events.data(), FALSE, INFINITE) != WAIT_OBJECT_0)
      CancelIo(pipe.get());
  }
  return GetOverlappedResult(pipe.get(), &overlapped, &count, TRUE) != FALSE;
}

class PipeChannel final : public Channel {
 public:
  explicit PipeChannel(Handle pipe) : pipe_(std::move(pipe)) {}

  std::size_t read(char* buffer, std::size_t size) override {
    DWORD count = 0;
    const auto call = [&](OVERLAPPED* overlapped) {
      return ReadFile(pipe_.get(), buffer, chunk_of(size), nullptr, overlapped);
    };
    return await(pipe_, read_, closed_, count, call) ? count : 0;
  }
  void write(std::string_view bytes) override {
    const auto call = [&](OVERLAPPED* overlapped) {
      return WriteFile(pipe_.get(), bytes.data(), chunk_of(bytes.size()), nullptr, overlapped);
    };
    for (DWORD count = 0; !bytes.empty() && await(pipe_, written_, closed_, count, call);)
      bytes.remove_prefix(count);
  }
  void close() override { SetEvent(closed_.get()); }

 private:
  Handle pipe_;
  Handle read_ = new_event();
  Handle written_ = new_event();
  Handle closed_ = new_event();
};

std::wstring pipe_name(const std::string& name) {
  std::string whole = fmt::format("ccscript-{}-{}", environment_variable("USERNAME"), name);
  std::ranges::replace(whole, '\\', '-');
  std::ranges::replace(whole, '/', '-');
  return win32::to_wide(R"(\\.\pipe\)" + whole);
}

class PipeListener final : public LocalListener {
 public:
  explicit PipeListener(const std::string& name)
      : name_(pipe_name(name)), next_(new_pipe(FILE_FLAG_FIRST_PIPE_INSTANCE)) {}

  std::unique_ptr<Channel> accept() override try {
    const auto call = [&](OVERLAPPED* overlapped) {
      return ConnectNamedPipe(next_.get(), overlapped);
    };
    // If the call fails for a client that has left already, the channel is simply at its end.
    DWORD unused = 0;
    await(next_, connected_, closed_, unused, call);
    if (WaitForSingleObject(closed_.get(), 0) == WAIT_OBJECT_0) return nullptr;
    return std::make_unique<PipeChannel>(std::exchange(next_, new_pipe(0)));
  } catch (const std::system_error&) {
    return nullptr;
  }
  void close() override { SetEvent(closed_.get()); }

 private:
  // For its owner alone.
  Handle new_pipe(DWORD flags) const {
    SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
    if (ConvertStringSecurityDescriptorToSecurityDescriptorW(
            L"D:P(A;;GA;;;OW)", SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr) == FALSE)
      throw std::system_error(win32::last_error());
    const Handle descriptor(security.lpSecurityDescriptor, LocalFree);
    return own(CreateNamedPipeW(name_.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                                PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, kChunk,
                                kChunk, 0, &security));
  }

  std::wstring name_;
  Handle next_;
  Handle connected_ = new_event();
  Handle closed_ = new_event();
};

int checked(int descriptor) {
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  return descriptor;
}

// It stays open until the process ends.
int private_copy(int descriptor) {
  const int copy = checked(_dup(descriptor));
  _setmode(copy, _O_BINARY);
  SetHandleInformation(reinterpret_cast<HANDLE>(_get_osfhandle(copy)), HANDLE_FLAG_INHERIT, 0);
  return copy;
}

std::size_t read_some(int descriptor, char* buffer, std::size_t size) {
  return static_cast<std::size_t>(std::max(_read(descriptor, buffer, chunk_of(size)), 0));
}

class StandardStreams final : public Channel {
 public:
  StandardStreams() {
    const int nothing = checked(_open("NUL", _O_RDONLY));
    _dup2(nothing, kInput);
    _close(nothing);
    _dup2(kErrors, kOutput);
  }

  std::size_t read(char* buffer, std::size_t size) override {
    return read_some(input_, buffer, size);
  }
  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const int count = _write(output_, bytes.data(), chunk_of(bytes.size()));
      if (count <= 0) return;
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }
  void close() override {}

 private:
  int input_ = private_copy(kInput);
  int output_ = private_copy(kOutput);
};

class CapturedOutput final : public Channel {
 public:
  CapturedOutput() {
    checked(_pipe(pipe_.data(), kChunk, _O_BINARY | _O_NOINHERIT));
    _dup2(pipe_[1], kOutput);
    _dup2(pipe_[1], kErrors);
    _close(pipe_[1]);
  }

  std::size_t read(char* buffer, std::size_t size) override {
    return read_some(pipe_[0], buffer, size);
  }
  void write(std::string_view /*bytes*/) override {}
  void close() override {
    _dup2(output_, kOutput);
    _dup2(errors_, kErrors);
  }

 private:
  std::array<int, 2> pipe_{};
  int output_ = private_copy(kOutput);
  int errors_ = private_copy(kErrors);
};

}  // namespace

Result<std::unique_ptr<LocalListener>> listen_locally(const std::string& name) try {
  return std::unique_ptr<LocalListener>(std::make_unique<PipeListener>(name));
} catch (const std::system_error& cause) {
  const bool is_taken = cause.code().value() == ERROR_ACCESS_DENIED;
  return diagnose(Problem::CannotAttach,
                  fmt::format("cannot listen under the name '{}': {}", name,
                              is_taken ? "another program listens there" : cause.what()));
}

// The other end may not act as this user.
Result<std::unique_ptr<Channel>> connect_locally(const std::string& name) try {
  return std::unique_ptr<Channel>(std::make_unique<PipeChannel>(own(CreateFileW(
      pipe_name(name).c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
      FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr))));
} catch (const std::system_error&) {
  return diagnose(Problem::CannotAttach,
                  fmt::format("cannot connect to '{}': no program of yours listens there", name));
}

std::unique_ptr<Channel> take_standard_streams() { return std::make_unique<StandardStreams>(); }

std::unique_ptr<Channel> capture_standard_output() { return std::make_unique<CapturedOutput>(); }

}  // namespace ccs
