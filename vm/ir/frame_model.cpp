#include "vm/ir/frame_model.h"

#include <algorithm>
#include <bit>

namespace ccs::ir {
namespace {

// Enough for a struct such as a vector or a rectangle.
constexpr std::uint32_t kLargestCellOfValues = 64;

constexpr std::uint32_t size_of(Access access) {
  return access == Access::Handle ? kWordSize : static_cast<std::uint32_t>(access);
}

}  // namespace

CellId Cells::made_at(FunctionId function, std::uint32_t position) {
  const auto [entry, is_new] = ids_.try_emplace({function, position}, is_resident_.next_id());
  if (is_new) is_resident_.add(false);
  return entry->second;
}

void Cells::settle(CellId cell) { is_resident_[cell] = true; }

void Cells::make_resident(CellId cell) {
  if (cell == CellId::None) throw Untranslatable{"it uses memory outside its frame"};
  has_changed_ = has_changed_ || !is_resident_[cell];
  is_resident_[cell] = true;
}

ValueId FrameModel::address_at(std::int32_t offset, CellId next_cell) const {
  const std::optional<std::size_t> piece = piece_around(offset);
  const CellId cell = piece ? pieces_[*piece].cell : offset == top_ ? next_cell : CellId::None;
  return graph_->local(offset, number_of(cell));
}

ValueId FrameModel::read(ValueId address, Access access) {
  const std::optional<std::int32_t> offset = offset_of(address);
  ValueId value = ValueId::None;
  if (offset == top_) {
    value = unallocated_ ? unallocated_->value : graph_->constant(0);
  } else if (const Piece* piece = offset ? find_value(*offset, size_of(access), false) : nullptr) {
    value = piece->value;
  }

  const bool is_in_memory = value == ValueId::None;
  switch (access) {
    case Access::Byte:
      return is_in_memory ? builder_->emit(Op::Load8, {address})
                          : builder_->emit(Op::And, {value, graph_->constant(0xFF)});
    case Access::Short:
      return is_in_memory ? builder_->emit(Op::Load16, {address})
                          : builder_->emit(Op::ToShort, {value});
    default: return is_in_memory ? builder_->emit(Op::Load32, {address}) : value;
  }
}

void FrameModel::write(ValueId address, Access access, ValueId value) {
  const std::optional<std::int32_t> offset = offset_of(address);
  const bool is_handle = access == Access::Handle;
  if (offset == top_) {
    unallocated_ = {top_, size_of(access), CellId::None, value, is_handle};
  } else if (Piece* piece = offset ? find_value(*offset, size_of(access), true) : nullptr) {
    piece->value = value;
    piece->may_be_handle = is_handle;
    piece->has_copy = false;
  } else {
    // Handles on the stack are not counted.
    store(address, offset && is_handle ? Access::Word : access, value);
  }
}

void FrameModel::clear(ValueId address, std::uint32_t size) {
  if (offset_of(address) != top_) throw Untranslatable{"it clears memory away from SP"};
  if (unallocated_ && size < unallocated_->size) throw Untranslatable{"it clears half a value"};
  unallocated_.reset();
}

void FrameModel::grow(std::uint32_t size, CellId cell) {
  if (size == 0) return;
  const std::int32_t begin = top_;
  const std::optional<Piece> written = std::exchange(unallocated_, std::nullopt);
  top_ += static_cast<std::int32_t>(size);
  const bool writes_part_of_a_value = written && written->size < std::min(size, kWordSize);
  if (size > kLargestCellOfValues || writes_part_of_a_value) cells_->settle(cell);

  if (cells_->is_resident(cell)) {
    pieces_.push_back({begin, size, cell, ValueId::None, false});
    const ValueId address = address_at(begin);
    if (!written || written->size < size) builder_->emit(Op::Clear, {address}, {size});
    if (written) store(address, static_cast<Access>(written->size), written->value);
    return;
  }
  const std::size_t first = pieces_.size();
  for (std::uint32_t done = 0; done < size; done += kWordSize) {
    pieces_.push_back({begin + static_cast<std::int32_t>(done), std::min(size - done, kWordSize),
                       cell, graph_->constant(0), true});
  }
  if (written) {
    pieces_[first].value = written->value;
    pieces_[first].may_be_handle = written->may_be_handle;
  }
}

void FrameModel::shrink_to(std::int32_t top) {
  while (!pieces_.empty() && pieces_.back().offset >= top) pieces_.pop_back();
  if (!pieces_.empty() && pieces_.back().end() > top) {
    throw Untranslatable{"it pops part of a variable"};
  }
  top_ = top;
  unallocated_.reset();
}

void FrameModel::push(ValueId value, CellId cell) {
  unallocated_ = {top_, kWordSize, cell, value, false};
  grow(kWordSize, cell);
}

ValueId FrameModel::pop() {
  const std::int32_t top = top_ - static_cast<std::int32_t>(kWordSize);
  const Piece& last = pieces_.back();
  const bool is_one_value = last.offset == top && last.value != ValueId::None;
  const ValueId value = is_one_value ? last.value : read(address_at(top), Access::Word);
  shrink_to(top);
  return value;
}

ValueList FrameModel::handles() const {
  ValueList values;
  for (const Piece& piece : pieces_) {
    if (piece.may_be_handle && !graph_->as_constant(piece.value)) values.push_back(piece.value);
  }
  return values;
}

void FrameModel::describe(std::int32_t end, FrameMap& map, ValueList& values) const {
  for (const Piece& piece : pieces_) {
    if (piece.value == ValueId::None || piece.offset >= end) continue;
    map.pieces.push_back({piece.offset, piece.size});
    values.push_back(piece.value);
  }
}

void FrameModel::store_copies() {
  for (Piece& piece : pieces_) {
    if (piece.value == ValueId::None || std::exchange(piece.has_copy, true)) continue;
    store(graph_->local(piece.offset, number_of(CellId::Copy)),
          static_cast<Access>(std::bit_floor(piece.size)), piece.value);
  }
}

void FrameModel::store_in_place_of_last(ValueId value) {
  pieces_.back().has_copy = true;
  store(graph_->local(top_ - as_int(kWordSize), number_of(CellId::Copy)), Access::Word, value);
}

void FrameModel::add_values(ValuePlaces& values) {
  if (unallocated_) throw Untranslatable{"it jumps while a local is half made"};
  for (Piece& piece : pieces_)
    if (piece.value != ValueId::None) values.push_back(&piece.value);
}

void FrameModel::join(const FrameModel& other) {
  const auto is_alike = [](const Piece& a, const Piece& b) {
    return a.offset == b.offset && a.cell == b.cell &&
           (a.value == ValueId::None) == (b.value == ValueId::None);
  };
  if (!std::ranges::equal(pieces_, other.pieces_, is_alike)) {
    throw Untranslatable{"paths meet with different variables"};
  }
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    Piece& piece = pieces_[i];
    piece.may_be_handle = piece.may_be_handle || other.pieces_[i].may_be_handle;
    piece.has_copy = piece.has_copy && other.pieces_[i].has_copy;
  }
}

std::optional<std::int32_t> FrameModel::offset_of(ValueId address) const {
  const Node& node = (*graph_)[address];
  return node.op == Op::Local ? std::optional(as_int(node.immediates[0])) : std::nullopt;
}

std::optional<std::size_t> FrameModel::piece_around(std::int32_t offset) const {
  const auto after = std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset);
  if (after == pieces_.begin() || offset >= top_) return std::nullopt;
  return static_cast<std::size_t>(after - pieces_.begin() - 1);
}

// Null if the access has to go to memory. Its address is then in use, which makes its cell
// resident.
FrameModel::Piece* FrameModel::find_value(std::int32_t offset, std::uint32_t size, bool is_write) {
  const std::optional<std::size_t> index = piece_around(offset);
  if (!index) throw Untranslatable{"it uses memory outside its frame"};
  Piece& piece = pieces_[*index];
  if (offset + static_cast<std::int32_t>(size) > piece.end()) {
    const std::optional<std::size_t> next = piece_around(piece.end());
    cells_->make_resident(next ? pieces_[*next].cell : CellId::None);
  }
  const bool fits = piece.offset == offset && (is_write ? size == piece.size : size <= piece.size);
  if (!fits) cells_->make_resident(piece.cell);
  return fits && piece.value != ValueId::None ? &piece : nullptr;
}

void FrameModel::store(ValueId address, Access access, ValueId value) {
  const Op op = access == Access::Byte    ? Op::Store8
                : access == Access::Short ? Op::Store16
                : access == Access::Word  ? Op::Store32
                                          : Op::StoreHandle;
  builder_->emit(op, {value, address});
}

}  // namespace ccs::ir
