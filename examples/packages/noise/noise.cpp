// The package `noise`: a function, and a managed type that survives a save.
#include "noise.h"

#include <sstream>
#include <stdexcept>

#include "ccscript/package.h"

namespace {

Noise create(int seed, int octaves) {
  if (octaves < 1 || octaves > Noise::kMostOctaves) {
    throw std::invalid_argument("noise has from 1 to 8 octaves");
  }
  return {seed, octaves};
}

}  // namespace

CCS_PACKAGE(package) {
  package.bind("NoiseAt(x, y = 0.0)", [](float x, float y) { return Noise(0, 1).sample(x, y); });

  package.bind_type<Noise>("Noise")
      .static_method("Create(seed, octaves = 1)", create)
      .attribute("Seed", &Noise::seed)
      .attribute("Octaves", &Noise::octaves)
      .method("Sample(x, y = 0.0)", &Noise::sample);

  const auto unserialise = [&package](std::string_view bytes) -> ccs::Object {
    std::istringstream stream{std::string(bytes)};
    int seed = 0;
    int octaves = 0;
    if (!(stream >> seed >> octaves) || octaves < 1 || octaves > Noise::kMostOctaves) return {};
    return package.make<Noise>(seed, octaves);
  };
  package.set_restorer("Noise", {unserialise});
}
