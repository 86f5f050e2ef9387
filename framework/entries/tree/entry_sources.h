// The files that go into one entry. It is compiled as one unit, from a root text that includes the
// headers of its dependencies, its own headers and its scripts. So its files see each other, and
// each is read once however it is reached.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/entries.h"

namespace ccs::framework {

// Never 0, which stands for a file that is not there.
std::uint64_t stamp_of_contents(std::string_view bytes);

class EntrySources {
 public:
  // `earlier`, which must outlive this, has the files that the compiler has read already.
  explicit EntrySources(std::string encoding, const EntrySources* earlier = nullptr)
      : encoding_(std::move(encoding)), earlier_(earlier) {}

  // `parent` is that of the entry's Scripts folder.
  void add_headers(const Manifest& entry, const std::string& parent);
  void add_scripts(const Manifest& entry, const std::string& parent);
  // What another has had added, without reading it again.
  void add_all(const EntrySources& other);
  // Only takes note of the files that another has read or looked for.
  void remember(const EntrySources& other);

  const Diagnostics& errors() const { return errors_; }
  SourceFile root(const Manifest& entry) const;
  SourceFile root(std::string path, std::string name) const;

  // An IncludeResolver.
  Result<SourceFile> include(const std::string& name, const std::string& includer);

  // Of all files that were read or looked for so far, in order. The second leaves out the earlier
  // ones.
  std::vector<SourceStamp> stamps() const;
  const std::map<std::string, std::uint64_t>& own_stamps() const { return stamps_; }

 private:
  bool has_read(const std::string& path) const;
  void add(const std::string& path, const std::string& parent, Place named_at);
  void add_if_present(const std::string& path, const std::string& parent);
  bool probe(const std::string& path);
  Result<SourceFile> read(const std::string& path, const std::string& parent);

  std::string encoding_;
  const EntrySources* earlier_;
  std::vector<SourceFile> listed_;              // The root includes these by their numbers.
  std::map<std::string, std::string> parents_;  // By the path of each file that was read.
  std::map<std::string, std::uint64_t> stamps_;
  Diagnostics errors_;
};

}  // namespace ccs::framework
