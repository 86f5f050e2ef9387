// Checks that the selected instructions still do all that their graph does. The selector moves,
// copies and drops nodes, and keeps count of their uses as it goes.
#include <algorithm>
#include <utility>

#include "vm/interpreter/shape_index.h"
#include "vm/interpreter/translation.h"
#include "vm/ir/verify.h"

namespace ccs::interpreter {
namespace {

// Of the parts that can fault or have an effect, in the order in which those run.
std::vector<ir::Site> sites_as_run(const std::vector<Operation>& operations) {
  std::vector<ir::Site> all;
  for (const Operation& operation : operations) {
    auto sites = operation.sites;
    std::ranges::sort(sites, {}, [&](const PartSite& site) {
      return std::pair(operation.shape.end_of(site.part), ~site.part);
    });
    for (const PartSite& site : sites) all.push_back(site.site);
  }
  return all;
}

// A check may run again, as part of an address that was copied.
bool keeps_order(const ir::Graph& graph, ir::BlockId block, const std::vector<Operation>& code) {
  const std::vector<ir::Site> sites = sites_as_run(code);
  auto next = sites.begin();
  for (const ir::ValueId value : graph[block].nodes) {
    const ir::Node& node = graph[value];
    if (!ir::is_needed(node.op)) continue;
    next = std::find(next, sites.end(), node.site);
    if (next == sites.end()) return false;
    ++next;
  }
  return true;
}

}  // namespace

void verify_selection(const ir::Graph& graph, const BlockCode& code) {
  ir::InvariantCheck check(graph, "select_instructions");
  for (const ir::BlockId block : graph.order) {
    for (const ir::ValueId value : graph[block].parameters) check.define(number_of(value), block);
    for (const Operation& operation : code[block]) {
      check.require(operation.shape[0] == Part::KeepAlive || find_instruction(operation.shape),
                    "the instruction set has each shape");
      for (const Operand& operand : operation.operands) {
        if (operand.kind == Operand::Kind::Use) check.use(operand.value, block);
      }
      for (const Operand& operand : operation.operands) {
        if (operand.kind == Operand::Kind::Result) check.define(operand.value, block);
      }
    }
    check.require(keeps_order(graph, block, code[block]),
                  "every check and every effect runs, in its order");
  }
}

}  // namespace ccs::interpreter
