#include "ags/bundle/bundle.h"

#include <fmt/core.h>

#include <utility>

#include "ccscript/object_file.h"
#include "support/archive.h"
#include "support/diagnostics.h"
#include "support/hash.h"

namespace ccs::bundle {
namespace {

// The plugin ships with the bundle, so neither need know another version.
constexpr std::string_view kSignature = "ccscript bundle 1      ";

std::string header_for(std::string_view body) {
  return fmt::format("{}{:016x}\n", kSignature, hash_bytes(body));
}

[[noreturn]] void refuse_bundle(const char* reason) {
  throw_error(Problem::DamagedBundle, reason, std::string(kBundleFile));
}

Bundle read_body(ArchiveReader& in) {
  Bundle bundle;
  bundle.object_version = in.word();
  bundle.reloads = in.flag();
  bundle.guid = in.text();
  bundle.save_extension = in.text();
  for (std::uint64_t left = in.number(); left > 0; --left) {
    std::string& name = bundle.renames[in.text()];
    name = in.text();
  }
  for (std::uint64_t left = in.number(); left > 0; --left) {
    std::uint64_t& hash = bundle.files[in.text()];
    hash = in.number();
  }
  bundle.package = in.text();
  bundle.package_size = in.number();
  bundle.imports = in.list([&] {
    return BundledImport{in.text(), in.list([&] { return in.text(); })};
  });
  bundle.scripts = in.list([&] {
    using Kind = BundledScript::Kind;
    return BundledScript{static_cast<Kind>(in.number(static_cast<std::uint64_t>(Kind::Room))),
                         in.text(), in.text()};
  });
  return bundle;
}

}  // namespace

std::string encode(const Bundle& bundle) {
  ArchiveWriter out;
  out.number(bundle.object_version).number(bundle.reloads ? 1 : 0);
  out.text(bundle.guid).text(bundle.save_extension).number(bundle.renames.size());
  for (const auto& [old_name, name] : bundle.renames) out.text(old_name).text(name);
  out.number(bundle.files.size());
  for (const auto& [name, hash] : bundle.files) out.text(name).number(hash);
  out.text(bundle.package).number(bundle.package_size).number(bundle.imports.size());
  for (const auto& [text, plugins] : bundle.imports) {
    out.text(text).number(plugins.size());
    for (const std::string& plugin : plugins) out.text(plugin);
  }
  out.number(bundle.scripts.size());
  for (const auto& [kind, name, object] : bundle.scripts) {
    out.number(static_cast<std::uint64_t>(kind)).text(name).text(object);
  }
  return header_for(out.bytes) + out.bytes;
}

Bundle decode(std::string_view bytes) {
  if (!bytes.starts_with(kSignature))
    refuse_bundle("the file is damaged, or for another version of the plugin");
  const std::string_view body = bytes.substr(std::min(bytes.size(), kHeaderSize));
  ArchiveReader in(body);
  if (bytes.starts_with(header_for(body))) {
    if (Result<Bundle> bundle = as_result([&] { return read_body(in); })) {
      bundle->build = bytes.substr(0, kHeaderSize);
      return *std::move(bundle);
    }
  }
  refuse_bundle("the file is damaged");
}

Script open_script(const Bundle& bundle, const BundledScript& script) {
  Script opened = *read_object(script.object, script.name);
  opened.version = bundle.object_version;
  return opened;
}

}  // namespace ccs::bundle
