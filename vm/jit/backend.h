// All that the JIT needs of a processor. x64/ has the one implementation.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/jit/exchange.h"
#include "vm/jit/lowered.h"

namespace ccs::jit {

// What the frames are like, on the way up from the top of the native stack: a return address, then
// `size` bytes of the function that it leads into, then the next return address.
struct NativeFrame {
  // A word of the frame that may lead to an object.
  struct Root {
    std::uint16_t offset;
    bool is_pointer;
  };
  // A call, also one that raises a fault.
  struct Stop {
    std::uint32_t return_offset;
    ir::Site site;
    ir::Op op;
    Word immediate;           // The first.
    std::uint32_t roots_end;  // They begin where those of the stop before end.
  };
  // A call in which the task may be suspended. Its live values are those of its roots.
  struct Wait {
    std::uint32_t return_offset;
    std::uint32_t depth;  // From the script's frame to where the next one would begin.
    ir::FrameRecord frames;
  };
  // From this offset on, the code came from the site. Without one, it has no frame.
  struct Mark {
    std::uint32_t offset;
    std::optional<ir::Site> site;
  };

  std::uint32_t size = 0;
  std::vector<Stop> stops;  // In order.
  std::vector<Root> roots;
  std::vector<Wait> waits;  // In order.
  std::vector<Mark> marks;  // Only while samples are taken.
};

inline constexpr std::uint32_t kLargestFrame = 32 * 1024;

// It can run at any address that is a multiple of this.
inline constexpr std::size_t kCodeAlignment = 64;

struct MachineCode {
  std::vector<std::uint8_t> bytes;
  NativeFrame frames;
  std::string listing;
};

// What the code refers to.
struct CodeContext {
  const Environment& env;
  const Exchange& exchange;
  const Thunks& thunks;
  // A function that calls others is handed over if the native stack has grown past this.
  const void* stack_limit;
  std::function<const Callee&(FunctionId)> callee;
};

enum class Start { AtEntry, AtLoop };
enum class Listing { Off, On };

namespace backend {

// Null if this processor will do, or else what it lacks.
const char* find_lack();

const RegisterFile& registers();

// `install` makes the code executable, and says where it is.
Thunks make_thunks(const Exchange& exchange,
                   const std::function<CodePointer(std::span<const std::uint8_t>)>& install);

// Only a start at the entry checks the stacks. Throws ir::Untranslatable.
MachineCode assemble(const Lowered& function, const CodeContext& context, Start start,
                     Listing listing);

}  // namespace backend
}  // namespace ccs::jit
