// The headers of an entry's dependencies, compiled. Entries load in order of their dependencies, so
// one mostly sees what the last one saw, and a little more. Only that is compiled anew, as one more
// layer. Else a chain of entries would read each header once for every later entry.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "framework/entries/tree/entry_sources.h"

namespace ccs::framework {

class DependencyHeaders {
 public:
  using HeadersOf = std::function<const EntrySources&(const Manifest&)>;

  // The compiler's IncludeResolver must ask whatever `reading` points to.
  DependencyHeaders(Compiler base, std::string encoding, EntrySources*& reading)
      : base_(std::move(base)), encoding_(std::move(encoding)), reading_(reading) {}

  // False if they have an error, or need what only the entry itself declares.
  bool compile(std::span<const Manifest* const> dependencies, const HeadersOf& headers_of);

  // After a compile() that has succeeded.
  const Compiler& compiler() const { return layers_.empty() ? base_ : layers_.back().compiler; }
  const EntrySources& sources() const { return sources_; }
  const EntrySources& latest_sources() const {
    return layers_.empty() ? sources_ : layers_.back().sources;
  }

 private:
  struct Layer {
    std::vector<std::string> manifests;  // Their paths.
    Compiler compiler;
    EntrySources sources;
  };

  // Gives the dependencies that the remaining layers lack.
  std::span<const Manifest* const> drop_other_layers(std::span<const Manifest* const> dependencies);

  Compiler base_;
  std::string encoding_;
  EntrySources*& reading_;
  std::vector<Layer> layers_;
  EntrySources sources_{encoding_};  // Of all the layers.
};

}  // namespace ccs::framework
