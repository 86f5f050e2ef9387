#include "bench/synthetic_game.h"

#include <fmt/core.h>

namespace ccs::bench {
namespace {

constexpr int kFunctionsPerModule = 25;

// In these, {0} is the module's number, {1} the function's and {2} the previous module's.
constexpr std::string_view kHeader = R"(
#define LIMIT{0} 16
enum Mood{0} {{ eCalm{0}, eCross{0} }};
managed struct Item{0} {{ int weight; float price; }};
struct Actor{0}
{{
  int x, y;
  String name;
  Item{0}* items[LIMIT{0}];
}};
import Actor{0} actor{0};
)";

constexpr std::string_view kImport =
    "import int Step{0}_{1}(int turns, Mood{0} mood = eCalm{0});\n";

constexpr std::string_view kGlobals = "Actor{0} actor{0};\nexport actor{0};\n";

constexpr std::string_view kFunction = R"(
int Step{0}_{1}(int turns, Mood{0} mood)
{{
  int load = 0;
  for (int i = 0; i < LIMIT{0}; i++)
  {{
    if (actor{0}.items[i] == null) actor{0}.items[i] = new Item{0};
    Item{0}* item = actor{0}.items[i];
    item.price = item.price * 1.5 + IntToFloat(turns);
    load += item.weight * (i + {1});
  }}
  switch (mood)
  {{
    case eCalm{0}: actor{0}.x += load % 7; break;
    default: actor{0}.y -= actor{2}.y / 2;
  }}
  actor{0}.name = String.Format("step {1} of %d", turns);
  if (turns > 0 && actor{0}.name.Length < 40) return load + Step{2}_{1}(turns - 1);
  return load;
}}
)";

}  // namespace

std::vector<SourceFile> synthetic_game(std::size_t modules) {
  std::vector<SourceFile> files;
  for (std::size_t module = 0; module < modules; ++module) {
    const std::size_t previous = module > 0 ? module - 1 : 0;
    std::string header = fmt::format(kHeader, module);
    std::string script = fmt::format(kGlobals, module);
    for (int function = 0; function < kFunctionsPerModule; ++function) {
      header += fmt::format(kImport, module, function);
      script += fmt::format(kFunction, module, function, previous);
    }
    files.push_back({fmt::format("Module{}.ash", module), header});
    files.push_back({fmt::format("Module{}.asc", module), script});
  }
  return files;
}

}  // namespace ccs::bench
