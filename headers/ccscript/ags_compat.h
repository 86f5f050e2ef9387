// The compiler and managed objects under the names that AGS gives them, for code that was written
// against AGS's. New code should use ccscript/compiler.h and ccscript/engine.h, over which this is
// a thin wrapper. The static library is ccscript::ags_compat; managed objects need only
// ccscript::runtime.
//
//   ccRemoveDefaultHeaders();
//   ccAddDefaultHeader(agsdefns_text, "_BuiltInScriptHeader.ash");
//   ccSetSoftwareVersion("3.6.2");
//   ccSetOption(SCOPT_EXPORTALL | SCOPT_LINENUMBERS, 1);
//   std::unique_ptr<ccScript> script(ccCompileText(text, "GlobalScript.asc"));
//   if (!script) report(cc_get_error().Line, cc_get_error().ErrorString);
//
// Each thread has its own headers, options and last error. Text is copied, and a null pointer is
// taken as empty text. The compiler throws only std::bad_alloc.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/raw.h"
#include "ccscript/script.h"

struct ICCDynamicObject;

namespace ccs {
class Engine;
namespace detail {
std::int32_t register_ags_object(std::int32_t handle, void* object, raw::TypeKey type,
                                 ICCDynamicObject* manager);
}  // namespace detail
}  // namespace ccs

// NOLINTBEGIN(readability-identifier-naming): the names are AGS's.

// At first only SCOPT_LEFTTORIGHT is on.
inline constexpr int SCOPT_EXPORTALL = 0x0001;    // Export every function.
inline constexpr int SCOPT_LINENUMBERS = 0x0004;  // Put line numbers in the code.
inline constexpr int SCOPT_LEFTTORIGHT = 0x0040;  // AGS 3: group equal operators from the left.
inline constexpr int SCOPT_OLDSTRINGS = 0x0080;   // Allow variables of the old type `string`.
inline constexpr int SCOPT_UTF8 = 0x0100;         // Text is UTF-8. Off, literals keep their bytes.
// The remaining options can be set, but have no effect.
inline constexpr int SCOPT_SHOWWARNINGS = 0x0002;
inline constexpr int SCOPT_AUTOIMPORT = 0x0008;
inline constexpr int SCOPT_DEBUGRUN = 0x0010;
inline constexpr int SCOPT_NOIMPORTOVERRIDE = 0x0020;
inline constexpr int SCOPT_RTTI = 0x0200;
inline constexpr int SCOPT_RTTIOPS = 0x0400;
inline constexpr int SCOPT_SCRIPT_TOC = 0x0800;

// ccs::Script says what each field holds.
struct ccScript {
  std::string scriptname;
  std::vector<char> globaldata;
  std::vector<std::int32_t> code;
  std::vector<char> strings;
  std::vector<char> fixuptypes;
  std::vector<std::int32_t> fixups;
  std::vector<std::string> imports;
  std::vector<std::string> exports;
  std::vector<std::int32_t> export_addr;
  std::vector<std::string> sectionNames;
  std::vector<std::int32_t> sectionOffsets;

  std::uint32_t version = ccs::kAgs4ObjectVersion;
  std::optional<ccs::Rtti> rtti;
  std::optional<ccs::ScriptToc> sctoc;

  const std::string& GetScriptName() const { return scriptname; }

  // For ccs::write_object and ccs::Engine::link.
  ccs::Script to_script() const;
};

struct ScriptError {
  bool HasError = false;
  std::string ErrorString;       // The first error's message.
  int Line = 0;                  // The first error's line.
  std::string Section;           // The header or script that the first error is in.
  ccs::Diagnostics diagnostics;  // Every error and warning.
};

// As in AGS, only the headers that are added here are used. Always returns 0: a header's errors
// come from ccCompileText.
int ccAddDefaultHeader(const char* text, const char* name);
void ccRemoveDefaultHeaders();

// Sets what #ifver compares with. A version of AGS 3 also selects its language and object format;
// otherwise they are AGS 4's.
void ccSetSoftwareVersion(const char* version);

void ccSetOption(int bits, int on);
// 1 if any of the bits is on, else 0.
int ccGetOption(int bits);

// Preprocesses and compiles the text after the headers. The caller deletes the script. Returns null
// on an error: see cc_get_error().
ccScript* ccCompileText(const char* text, const char* name);

// The errors of this thread's last ccCompileText. The reference is valid until the thread ends.
const ScriptError& cc_get_error();
bool cc_has_error();
void cc_clear_error();

// Managed objects.

// Sets the engine that the managed-object functions use on this thread. With null, or once that
// engine is gone, registering throws ccs::Error, and no handle or address is known.
void ccSetEngine(ccs::Engine* engine);

// A manager, under the rules of ccs::Manager.
struct ICCDynamicObject {
  // Called when nothing refers to the object any more. If it returns 0, the object stays
  // registered, with its fields zeroed, until it is disposed of by `force`: that is, when it is
  // unregistered or the engine ends.
  virtual int Dispose(void* address, bool force) = 0;
  virtual const char* GetType() = 0;
  // For ccs::Object::serialise. Returns the number of bytes written or, if `bufsize` is too small,
  // the size needed as a negative number.
  virtual int Serialize(void* address, std::uint8_t* buffer, int bufsize) = 0;

 protected:
  ~ICCDynamicObject() = default;
};

struct AGSCCDynamicObject : ICCDynamicObject {
  virtual ~AGSCCDynamicObject() = default;

  int Dispose(void* /*address*/, bool /*force*/) override { return 0; }
  // Makes an object from what Serialize wrote, and gives it to ccRegisterUnserializedObject with
  // this index. See ccAddObjectReader.
  virtual void Unserialize(int index, const char* data, int size) = 0;
};

// Returns a new handle above 0, or the object's existing one. T must have been given to
// Engine::bind_type, and a bound function can then return the pointer. Without a reference, the
// object lasts until the outermost call of script next returns.
template <typename T>
std::int32_t ccRegisterManagedObject(T* object, ICCDynamicObject* manager) {
  return ccs::detail::register_ags_object(0, object, ccs::raw::kTypeKey<T>, manager);
}
// As ccRegisterManagedObject, but with the saved handle `index`. Returns 0 if that is taken.
template <typename T>
std::int32_t ccRegisterUnserializedObject(int index, T* object, ICCDynamicObject* manager) {
  return ccs::detail::register_ags_object(index, object, ccs::raw::kTypeKey<T>, manager);
}
// Makes ccs::restore call the reader's Unserialize for each object whose GetType gave this name.
// The objects get the handles and references that they had in the save, and all other references
// are dropped. The reader must outlive the engine, or be replaced by null.
void ccAddObjectReader(const char* type, AGSCCDynamicObject* reader);
// Disposes of the object by force, as ccs::Object::destroy does. Returns 0 if it is not registered.
int ccUnRegisterManagedObject(const void* object);

// Add or release a reference, and return how many the host then has; script's are not counted. Both
// return 0 for the null handle, and -1 if the handle is unknown or has none to release.
int ccAddObjectReference(std::int32_t handle);
int ccReleaseObjectReference(std::int32_t handle);

// NOLINTEND(readability-identifier-naming)
