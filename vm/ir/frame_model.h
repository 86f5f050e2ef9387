// The script stack, as the lifter sees it at one point of the code.
//
// Each push and each ADD SP makes a cell. A small cell is a few SSA values, and never touches
// memory. A cell is resident, and lies where the bytecode puts it, if it is large or its address
// is really needed. That only shows after lifting, so the function is then lifted once more.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "vm/ir/builder.h"

namespace ccs::ir {

// Names all the cells that one instruction makes.
enum class CellId : std::uint32_t {
  None = ~0U,
  Copy = ~1U,  // An address at which a debugger is left a copy. It makes no cell resident.
};

// What the attempts to lift a function have found out about its cells.
class Cells {
 public:
  // The cell of parameter k goes by the position ~k.
  CellId made_at(FunctionId function, std::uint32_t position);

  bool is_resident(CellId cell) const { return is_resident_[cell]; }
  // For a cell that is just being made, so that nothing has to be lifted again.
  void settle(CellId cell);
  void make_resident(CellId cell);

  // Whether any cell has become resident since the last time this was asked.
  bool take_changes() { return std::exchange(has_changed_, false); }

 private:
  std::map<std::pair<FunctionId, std::uint32_t>, CellId> ids_;
  IdVector<CellId, bool> is_resident_;
  bool has_changed_ = false;
};

enum class Access { Byte = 1, Short = 2, Word = 4, Handle };

using ValuePlaces = SmallVector<ValueId*, 24>;

class FrameModel {
 public:
  // Offsets count from the start of the outermost frame. Its parameters lie below that.
  FrameModel(Graph& graph, Builder& builder, Cells& cells, std::int32_t top)
      : graph_(&graph), builder_(&builder), cells_(&cells), top_(top) {}

  std::int32_t top() const { return top_; }
  std::size_t size() const { return pieces_.size(); }

  // `next_cell` is the one that is about to be made, if that is known.
  ValueId address_at(std::int32_t offset, CellId next_cell = CellId::None) const;

  // These take any address, and emit a load or a store unless it is that of an SSA value.
  ValueId read(ValueId address, Access access);
  void write(ValueId address, Access access, ValueId value);
  void clear(ValueId address, std::uint32_t size);

  void grow(std::uint32_t size, CellId cell);
  void shrink_to(std::int32_t top);
  void push(ValueId value, CellId cell);
  ValueId pop();

  // The values of the variables that may be pointers. They keep their objects until they go out of
  // scope, even if they are never read again.
  ValueList handles() const;

  // Adds the pieces below an offset that are not in memory, and their values.
  void describe(std::int32_t end, FrameMap& map, ValueList& values) const;

  // For a debugger: copies what has changed to where the bytecode has it.
  void store_copies();
  void store_in_place_of_last(ValueId value);

  // For joining paths. The other model must have the same cells.
  void add_values(ValuePlaces& values);
  void join(const FrameModel& other);

 private:
  // A resident cell, or up to a word of another.
  struct Piece {
    std::int32_t offset;
    std::uint32_t size;
    CellId cell;
    ValueId value;  // None if resident. Only the low `size` bytes count.
    bool may_be_handle;
    bool has_copy = false;

    std::int32_t end() const { return offset + static_cast<std::int32_t>(size); }
  };

  std::optional<std::int32_t> offset_of(ValueId address) const;
  std::optional<std::size_t> piece_around(std::int32_t offset) const;
  Piece* find_value(std::int32_t offset, std::uint32_t size, bool is_write);
  void store(ValueId address, Access access, ValueId value);

  Graph* graph_;
  Builder* builder_;
  Cells* cells_;
  SmallVector<Piece, 8> pieces_;  // In order, and without gaps up to `top_`.
  std::int32_t top_;
  std::optional<Piece> unallocated_;  // A local is written at SP before ADD SP makes room for it.
};

}  // namespace ccs::ir
