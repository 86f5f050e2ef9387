// Output, and what all objects and arrays have.
#include "runtime/library/format.h"
#include "runtime/library/library.h"

namespace ccs {
namespace {

void display(Library& library, std::string_view format, Rest arguments) {
  library.display(format_message(library, format, arguments));
}

void abort_game(Library& library, std::string_view format, Rest arguments) {
  throw Fault{Problem::Aborted, format_message(library, format, arguments)};
}

std::int32_t array_length(Library& library, This array) {
  return as_int(library.env.heap.header(array.address).length);
}

std::int32_t length_of_array(Library& library, Handle array) {
  if (array.address == 0) raise_null_pointer();
  return array_length(library, {array.address});
}

Handle type_name(Library& library, This object) {
  return {library.env.strings.create(library.env.heap.type_of(object.address).name)};
}

}  // namespace

void define_core(Library& library) {
  library.define<display>("Display");
  library.define<abort_game>("AbortGame");
  library.define<array_length>("__Builtin_DynamicArray::get_Length", Intrinsic::Length);
  library.define<length_of_array>("__Builtin_DynamicArrayLength^1");  // In early 4.0 objects.
  library.define<type_name>("Anything::get_TypeName");
}

}  // namespace ccs
