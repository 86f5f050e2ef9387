#include "framework/entries/tree/dependency_headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::framework {

std::span<const Manifest* const> DependencyHeaders::drop_other_layers(
    std::span<const Manifest* const> dependencies) {
  auto layer = layers_.begin();
  for (; layer != layers_.end(); ++layer) {
    const auto next = dependencies.first(std::min(layer->manifests.size(), dependencies.size()));
    if (!std::ranges::equal(layer->manifests, next, {}, {}, &Manifest::path)) break;
    dependencies = dependencies.subspan(next.size());
  }
  if (layer == layers_.end()) return dependencies;
  layers_.erase(layer, layers_.end());
  sources_ = EntrySources(encoding_);
  for (const Layer& kept : layers_) sources_.remember(kept.sources);
  return dependencies;
}

bool DependencyHeaders::compile(std::span<const Manifest* const> dependencies,
                                const HeadersOf& headers_of) {
  dependencies = drop_other_layers(dependencies);
  if (dependencies.empty()) return true;
  Layer layer{{}, compiler(), EntrySources(encoding_, &sources_)};
  for (const Manifest* dependency : dependencies) {
    layer.manifests.push_back(dependency->path);
    layer.sources.add_all(headers_of(*dependency));
  }
  if (!layer.sources.errors().empty()) return false;
  const std::string& id = dependencies.back()->id;
  SourceFile root = layer.sources.root(fmt::format("<headers up to {}>", id), id);
  reading_ = &layer.sources;
  // Their warnings were given with their own entries.
  if (!root.text.empty() && has_errors(layer.compiler.add_header(std::move(root)))) return false;
  sources_.remember(layer.sources);
  layers_.push_back(std::move(layer));
  return true;
}

}  // namespace ccs::framework
