// Lists the pieces of a snapshot's state that found no place in the program: variables and fields
// whose names have gone, handles to objects or functions that have, and values of enums.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/saves/object_builder.h"

namespace ccs::saves {

// A variable of the snapshot, or else one of its objects.
struct Owner {
  std::uint32_t variable = kNone;
  ObjectId object = 0;
};

// What any number of pieces have in common.
struct PieceKind {
  LayoutId layout{};
  Subject subject{};
  // Of the variable or field that has gone. Empty if that is still there, and only its value is
  // lost.
  std::string name{};
  // For a lost enum value, the name of 0, which took its place and may have been renumbered since.
  std::string placeholder{};
};

struct Piece {
  Owner owner;
  std::uint32_t offset;  // In the owner's saved bytes.
  std::uint32_t kind;
};

struct Pieces {
  std::vector<PieceKind> kinds{};
  std::vector<Piece> list{};
};

// A variable's value, a struct's fields or an array's elements.
ByteSpan saved_bytes_of(const Snapshot& snapshot, Owner owner);

class PieceFinder {
 public:
  // The builder must have made all that it will.
  PieceFinder(const Snapshot& snapshot, const Matching& matching, const ObjectBuilder& objects)
      : snapshot_(snapshot), matching_(matching), objects_(objects) {}

  // Pieces of one kind must have the same subject, which must stay where it is.
  void add(Owner owner, std::uint32_t offset, LayoutId layout, const Subject& subject,
           std::string_view name, std::string_view placeholder = {});
  // Adds what the plan lost of the value at this offset.
  void search(Owner owner, std::uint32_t offset, const Plan& plan);
  // Does so for each object that the builder has converted.
  void search_objects();

  Pieces take() && { return std::move(pieces_); }

 private:
  void search(Owner owner, ByteSpan bytes, std::uint32_t offset, const Plan& plan,
              std::uint32_t count);
  bool is_lost(const Plan::Step& step, const std::uint8_t* value) const;

  const Snapshot& snapshot_;
  const Matching& matching_;
  const ObjectBuilder& objects_;
  Pieces pieces_;
  std::map<std::pair<LayoutId, const Subject*>, std::uint32_t> kinds_;
};

}  // namespace ccs::saves
