// The managed objects of the mock of AGS's engine. They are really freed, so that a sanitizer sees
// any later use.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

class MockPool {
 public:
  struct Managed {
    std::string type;  // The elements of a "handles" hold references.
    std::vector<char> bytes{};
    std::size_t length = 0;  // Of an array.
    int count = 0;
    void* fixed = nullptr;  // For a part of the game, which is never freed.

    void* address() { return fixed != nullptr ? fixed : bytes.data(); }
  };
  using Objects = std::map<std::int32_t, Managed>;

  // The count starts at 0. A NUL follows the bytes.
  void* make(std::string type, std::string_view bytes, std::size_t length = 0);
  std::int32_t add_fixed(std::string type, void* address);

  // Each of these ends the game unless the address is a managed object's.
  std::int32_t handle_of(const void* object) const;
  const Managed& at(const void* object) const { return objects_.at(handle_of(object)); }
  int retain(void* object) { return ++objects_.at(handle_of(object)).count; }
  int release(void* object);

  void* object_with(std::int32_t handle);
  // Frees what has no reference.
  void collect();

  // As in "Overlay:1 String:0", for all but the parts of the game.
  std::string counts() const;
  int references_to_fixed() const;

  const Objects& objects() const { return objects_; }
  // Frees all objects, whatever their counts. The saved ones come back at other addresses.
  void restore(const Objects& saved);

 private:
  std::int32_t add(Managed object);
  void dispose(std::int32_t handle);

  Objects objects_;
  std::map<const void*, std::int32_t> handles_;
};

}  // namespace ccs::test
