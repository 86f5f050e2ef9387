#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "support/diagnostics.h"
#include "support/os/channel.h"

namespace ccs {
namespace {

class Descriptor {
 public:
  // Takes what a system call has returned.
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) throw std::system_error(errno, std::generic_category());
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  operator int() const { return number_; }

 private:
  int number_;
};

Descriptor private_copy(int descriptor) {
  return Descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

template <typename Call>
auto unless_signalled(Call call) {
  while (true) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

std::size_t read_some(int descriptor, char* buffer, std::size_t size) {
  const ssize_t count = unless_signalled([&] { return ::read(descriptor, buffer, size); });
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

template <typename Write>
void write_all(std::string_view bytes, Write write_some) {
  while (!bytes.empty()) {
    const ssize_t count = unless_signalled([&] { return write_some(bytes.data(), bytes.size()); });
    if (count <= 0) return;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

class SocketChannel final : public Channel {
 public:
  explicit SocketChannel(Descriptor socket) : socket_(std::move(socket)) {}

  std::size_t read(char* buffer, std::size_t size) override {
    return read_some(socket_, buffer, size);
  }
  void write(std::string_view bytes) override {
    write_all(bytes, [&](const char* data, std::size_t size) {
      return send(socket_, data, size, MSG_NOSIGNAL);
    });
  }
  void close() override { shutdown(socket_, SHUT_RDWR); }

 private:
  Descriptor socket_;
};

class StandardStreams final : public Channel {
 public:
  StandardStreams() {
    dup2(Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  std::size_t read(char* buffer, std::size_t size) override {
    return read_some(input_, buffer, size);
  }
  void write(std::string_view bytes) override {
    write_all(bytes,
              [&](const char* data, std::size_t size) { return ::write(output_, data, size); });
  }
  void close() override {}

 private:
  Descriptor input_ = private_copy(STDIN_FILENO);
  Descriptor output_ = private_copy(STDOUT_FILENO);
};

class CapturedOutput final : public Channel {
 public:
  explicit CapturedOutput(std::array<int, 2> pipe) : pipe_(pipe[0]) {
    const Descriptor end(pipe[1]);
    dup2(end, STDOUT_FILENO);
    dup2(end, STDERR_FILENO);
  }

  std::size_t read(char* buffer, std::size_t size) override {
    return read_some(pipe_, buffer, size);
  }
  void write(std::string_view /*bytes*/) override {}
  void close() override {
    dup2(output_, STDOUT_FILENO);
    dup2(errors_, STDERR_FILENO);
  }

 private:
  Descriptor pipe_;
  Descriptor output_ = private_copy(STDOUT_FILENO);
  Descriptor errors_ = private_copy(STDERR_FILENO);
};

// Anyone can put a folder or a link in /tmp, so it must be our own, and closed to others.
std::string socket_path(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const std::string folder = fmt::format("/tmp/ccscript-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw std::runtime_error(fmt::format("'{}' is not a folder that only you can use", folder));
  }
  return folder + '/' + name;
}

struct SocketFile {
  explicit SocketFile(const std::string& name) : path(socket_path(name)) {
    if (path.size() >= sizeof address.sun_path)
      throw std::system_error(std::make_error_code(std::errc::filename_too_long));
    address.sun_family = AF_UNIX;
    path.copy(address.sun_path, path.size());
  }

  // For bind and connect. Says whether that has worked.
  template <typename Call>
  bool give_to(Call call, int socket) const {
    return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }
  bool is_ours() const {
    struct stat status {};
    return lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode) &&
           status.st_uid == geteuid();
  }

  std::string path;
  sockaddr_un address{};
};

Descriptor new_socket(int flags = 0) {
  return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
}

class SocketListener final : public LocalListener {
 public:
  explicit SocketListener(const std::string& name) : file_(name) {
    constexpr int kMostWaiting = 16;
    // A program that was killed leaves its file behind.
    if (file_.is_ours()) {
      if (file_.give_to(connect, new_socket(SOCK_NONBLOCK)) || errno != ECONNREFUSED)
        throw std::runtime_error("another program listens there");
      unlink(file_.path.c_str());
    }
    // Nobody can connect before listen().
    if (!file_.give_to(bind, socket_) || chmod(file_.path.c_str(), S_IRUSR | S_IWUSR) != 0 ||
        listen(socket_, kMostWaiting) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }
  SocketListener(const SocketListener&) = delete;
  SocketListener& operator=(const SocketListener&) = delete;
  ~SocketListener() override { SocketListener::close(); }

  std::unique_ptr<Channel> accept() override {
    const int client =
        unless_signalled([&] { return accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC); });
    return client >= 0 ? std::make_unique<SocketChannel>(Descriptor(client)) : nullptr;
  }
  void close() override {
    if (is_closed_.exchange(true)) return;
    unlink(file_.path.c_str());
    shutdown(socket_, SHUT_RDWR);
  }

 private:
  SocketFile file_;
  Descriptor socket_ = new_socket();
  std::atomic<bool> is_closed_ = false;
};

}  // namespace

Result<std::unique_ptr<LocalListener>> listen_locally(const std::string& name) try {
  return std::unique_ptr<LocalListener>(std::make_unique<SocketListener>(name));
} catch (const std::runtime_error& cause) {
  return diagnose(Problem::CannotAttach,
                  fmt::format("cannot listen under the name '{}': {}", name, cause.what()));
}

Result<std::unique_ptr<Channel>> connect_locally(const std::string& name) try {
  const SocketFile file(name);
  Descriptor socket = new_socket();
  if (!file.is_ours() || !file.give_to(connect, socket))
    throw std::runtime_error("no program of yours listens there");
  return std::unique_ptr<Channel>(std::make_unique<SocketChannel>(std::move(socket)));
} catch (const std::runtime_error& cause) {
  return diagnose(Problem::CannotAttach,
                  fmt::format("cannot connect to '{}': {}", name, cause.what()));
}

std::unique_ptr<Channel> take_standard_streams() { return std::make_unique<StandardStreams>(); }

std::unique_ptr<Channel> capture_standard_output() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  return std::make_unique<CapturedOutput>(ends);
}

}  // namespace ccs
