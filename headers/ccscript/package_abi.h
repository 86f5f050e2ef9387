// The boundary between an engine and a native package, in C99. A package in C++ includes package.h
// instead, whose calls say more about the functions of the same names here.
//
// A package's shared library exports one function, which returns its CcsPackage, and calls the
// engine only through the CcsApi. No exception and no longjmp may cross. A struct that starts with
// its `size` may grow at its end in later releases; any other change raises CCS_PACKAGE_ABI.
// Pointers are borrowed for the call, except a `context`, which must stay valid until `unload` has
// returned.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CCS_PACKAGE_ABI 1

// Packages in C++ share classes with each other and with the host, so they must be built alike.
#define CCS_QUOTED(text) #text
#define CCS_QUOTED_VALUE(macro) CCS_QUOTED(macro)
#if !defined(__cplusplus)
#define CCS_PACKAGE_COMPILER "c"
#elif defined(__clang__)
#define CCS_PACKAGE_COMPILER "clang " CCS_QUOTED_VALUE(__clang_major__)
#elif defined(__GNUC__)
#define CCS_PACKAGE_COMPILER "gcc " CCS_QUOTED_VALUE(__GNUC__)
#elif defined(_MSC_VER)
#define CCS_PACKAGE_COMPILER "msvc"
#else
#define CCS_PACKAGE_COMPILER "unknown"
#endif

#ifdef NDEBUG
#define CCS_PACKAGE_CONFIGURATION "release"
#else
#define CCS_PACKAGE_CONFIGURATION "debug"
#endif

// Each service's entry point has a unique name, which ccs_add_package defines.
#ifdef CCS_PACKAGE_ENTRY
#define CCS_PACKAGE_EXPORT
#else
#define CCS_PACKAGE_ENTRY ccs_describe_package
#ifdef _WIN32
#define CCS_PACKAGE_EXPORT __declspec(dllexport)
#else
#define CCS_PACKAGE_EXPORT __attribute__((visibility("default")))
#endif
#endif

// All of a CcsPackage but its three functions. ccs_add_package defines the last three macros.
#define CCS_PACKAGE_IDENTITY                                                            \
  sizeof(CcsPackage), CCS_PACKAGE_ABI, CCS_PACKAGE_COMPILER, CCS_PACKAGE_CONFIGURATION, \
      CCS_PACKAGE_NAME, CCS_PACKAGE_VERSION, CCS_PACKAGE_DEPENDENCIES

#ifdef __cplusplus
extern "C" {
#endif

// Any function may fail. `last_error` returns the reason for a failure of the engine's, and a
// package reports its own with `fail`. To pass on the engine's failure, return its status.
typedef int32_t CcsStatus;
enum { CcsOk = 0, CcsFailed = 1 };

// A script value: an int, the bits of a float, or the handle of an object, where 0 is null. The
// handle of an unreferenced object is valid only until the next object is made or released.
typedef uint32_t CcsWord;

// Any address of the package's own that stands for one type or enum.
typedef const void* CcsKey;

// UTF-8 or bytes. Text from the engine is valid until the next call that returns text.
typedef struct CcsText {
  const char* data;
  size_t size;
} CcsText;

enum {
  CcsKindVoid,
  CcsKindBool,
  CcsKindChar,
  CcsKindShort,
  CcsKindInt,
  CcsKindEnum,
  CcsKindFloat,
  CcsKindText,    // A String, or a `const string` as a parameter.
  CcsKindString,  // A String also as a parameter, so it can be null.
  CcsKindEntity,
  CcsKindAnything
};

typedef struct CcsType {
  uint32_t kind;
  uint32_t dimensions;
  CcsKey key;  // Of an enum or an entity.
} CcsType;

// What hooks and events carry.
typedef struct CcsValue {
  CcsText name;   // Of an event's field or an enumerator.
  uint32_t kind;  // Bool, Int or Float for `number`, Text for `text`, Anything for `object`.
  CcsWord object;
  double number;
  CcsText text;
} CcsValue;

typedef struct CcsValues {
  const CcsValue* data;
  size_t size;
} CcsValues;

// One package's access to one engine.
typedef struct CcsEngine {
  const struct CcsApi* api;
  void* state;  // The package's own, and null at first.
  void* host;   // The engine's raw::Context, for package.h in a service.
} CcsEngine;

// A weak reference to an object. A package has one for each object that it watches.
typedef struct CcsReference {
  CcsEngine* engine;
} CcsReference;

// Flags for CcsFunction::traits. With them, the compiler rejects a script that would change a copy
// and then lose it.
enum {
  CcsReturnsCopy = 1,             // The result is a new object or array, which the package forgets.
  CcsReturnsCopyIfUnmanaged = 2,  // It is a copy if `object_unless_copied` gives null.
  CcsMutatesSelf = 4              // The method can change its entity.
};

// What script can call. The engine has checked the number of arguments.
typedef struct CcsFunction {
  uint32_t size;
  CcsStatus (*call)(CcsEngine*, void* context, CcsWord self, const CcsWord* arguments, size_t count,
                    CcsWord* result);
  void* context;
  CcsType result;
  const CcsType* parameters;  // Without the object of a method.
  size_t parameter_count;
  uint8_t is_variadic;
  uint8_t is_method;
  uint8_t may_suspend;
  uint64_t traits;  // CcsReturnsCopy, CcsReturnsCopyIfUnmanaged or CcsMutatesSelf, as flags.
} CcsFunction;

// A callback that the engine calls, rather than script. It returns values through CcsApi::give. To
// omit an optional hook, leave `call` null.
typedef struct CcsHook {
  CcsStatus (*call)(CcsEngine*, void* context, CcsValues arguments);
  void* context;
} CcsHook;

typedef struct CcsField {
  uint32_t size;
  uint32_t offset;
  CcsType type;
  uint32_t count;  // 0 unless it is an array.
  uint32_t holder_size;
  CcsKey holder;  // The struct that has all the fields of the type.
  uint8_t is_readonly;
} CcsField;

typedef struct CcsManager {
  uint32_t size;
  void* context;
  void (*dispose)(void* context, void* entity);
  // Returns the entity's bytes through CcsApi::give. It may be null.
  CcsStatus (*serialise)(CcsEngine*, void* context, const void* entity);
  CcsText type_name;  // May be empty.
  uint8_t can_wait;   // Disposal may come later than `destroy`.
} CcsManager;

typedef struct CcsApi {
  uint32_t size;

  // `fail` records the package's error, and returns CcsFailed. `id` may be empty.
  CcsStatus (*fail)(CcsEngine*, CcsText id, CcsText message);
  CcsStatus (*last_error)(CcsEngine*, CcsText* id, CcsText* message);
  // Adds a value to the result of the hook that is running.
  CcsStatus (*give)(CcsEngine*, const CcsValue* value);
  // Has `release` called on `data` after `unload`, latest first. If `keep` fails, it is not called.
  CcsStatus (*keep)(CcsEngine*, void* data, void (*release)(void* data));

  // Registering, only within `register_types` and `load`. A name that is taken is refused.
  CcsStatus (*bind_enum)(CcsEngine*, CcsKey key, CcsText name, CcsValues enumerators);
  CcsStatus (*bind_type)(CcsEngine*, CcsKey key, CcsText name, CcsKey base_or_null,
                         void* (*to_base)(void* entity));
  CcsStatus (*use_type)(CcsEngine*, CcsKey key, CcsText name);
  CcsStatus (*bind_field)(CcsEngine*, CcsKey type, CcsText name, const CcsField* field);
  CcsStatus (*bind_function)(CcsEngine*, CcsKey type_or_null, CcsText declaration,
                             const CcsFunction* function);
  CcsStatus (*bind_attribute)(CcsEngine*, CcsKey type, CcsText name, const CcsFunction* getter,
                              const CcsFunction* setter_or_null);
  CcsStatus (*bind_variable)(CcsEngine*, CcsText name, CcsType type, uint8_t is_readonly,
                             CcsWord* address);
  // `unserialise` gets (bytes) and gives an object. The optional `list_references` gets (entity)
  // and gives objects, and the optional `set_references` gets (entity, objects...).
  CcsStatus (*set_restorer)(CcsEngine*, CcsText type, CcsHook unserialise, CcsHook list_references,
                            CcsHook set_references);
  CcsStatus (*declare_event)(CcsEngine*, CcsText name, CcsValues fields);
  // `listener` gets (time, fields...).
  CcsStatus (*listen)(CcsEngine*, CcsText event, CcsHook listener);
  // Both hooks get (id, name, creator, scripts_may_destroy, script_interface). `create` also gets
  // the script's arguments, and gives an object. `destroy` is optional.
  CcsStatus (*add_factory)(CcsEngine*, CcsText type, CcsValues parameters, CcsHook create,
                           CcsHook destroy);
  // `load` gets (name, bytes) and gives an object.
  CcsStatus (*add_asset_loader)(CcsEngine*, CcsText extension, CcsHook load);
  CcsStatus (*add_system)(CcsEngine*, CcsText name, int32_t layer, CcsHook run);
  // `inspect` gets (object) and gives text. A companion may register only this and `use_type`.
  CcsStatus (*add_inspector)(CcsEngine*, CcsText type, CcsHook inspect);

  CcsStatus (*fire)(CcsEngine*, CcsText event, CcsValues fields, uint8_t is_immediate);
  // For a function with `may_suspend`: once it returns, its script waits for `resume`.
  CcsStatus (*suspend)(CcsEngine*, CcsType result, uint64_t* task);
  CcsStatus (*resume)(CcsEngine*, uint64_t task, CcsType type, CcsWord result);

  // Text and arrays. The text of `text_at` ends in a NUL, and is valid while its object lives.
  CcsStatus (*text_at)(CcsEngine*, CcsWord string, CcsText* text);
  CcsStatus (*new_string)(CcsEngine*, CcsText text, CcsWord* string);
  CcsStatus (*format)(CcsEngine*, CcsText format, const CcsWord* arguments, size_t count,
                      CcsText* text);
  CcsStatus (*new_array)(CcsEngine*, CcsType element, size_t count, CcsWord* array);
  CcsStatus (*elements_of)(CcsEngine*, CcsWord array, CcsType element, CcsWord* address,
                           size_t* count);
  CcsStatus (*memory_at)(CcsEngine*, CcsWord address, void** memory);
  CcsStatus (*load)(CcsEngine*, CcsWord address, CcsType type, CcsWord* value);
  CcsStatus (*store)(CcsEngine*, CcsWord address, CcsType type, CcsWord value);
  // As `store`, and disposes of the entities that only the old value referred to.
  CcsStatus (*assign)(CcsEngine*, CcsWord address, CcsType type, CcsWord value);
  // Roots an object. Each `hold` needs a matching `let_go` before the package's function returns.
  CcsStatus (*hold)(CcsEngine*, CcsWord object);
  CcsStatus (*let_go)(CcsEngine*, CcsWord object);

  // Entities. `find_entity` gives null where `entity_at` fails.
  CcsStatus (*manage)(CcsEngine*, void* entity, CcsKey type, const CcsManager* manager,
                      CcsWord* object);
  CcsStatus (*entity_at)(CcsEngine*, CcsWord object, CcsKey type, void** entity);
  CcsStatus (*find_entity)(CcsEngine*, const CcsReference*, CcsKey type, void** entity);
  CcsStatus (*object_of)(CcsEngine*, const void* entity, CcsKey type, CcsWord* object);
  CcsStatus (*fields_of)(CcsEngine*, const CcsReference*, CcsKey holder, size_t size,
                         void** fields);

  // References. Each `watch` needs its `forget`, and each `retain` its `release`. Unloading the
  // package drops any that are left. `target` gives 0 once the object is gone.
  CcsStatus (*watch)(CcsEngine*, CcsWord object, CcsKey type_or_null, CcsReference** reference);
  CcsStatus (*forget)(CcsEngine*, CcsReference*);
  CcsStatus (*retain)(CcsEngine*, CcsReference*);
  CcsStatus (*release)(CcsEngine*, CcsReference*);
  CcsStatus (*target)(CcsEngine*, const CcsReference*, CcsWord* object);
  CcsStatus (*type_name)(CcsEngine*, const CcsReference*, CcsText* name);
  CcsStatus (*serialise)(CcsEngine*, const CcsReference*, CcsText* bytes);
  CcsStatus (*destroy)(CcsEngine*, const CcsReference*);

  // As `object_of`, but gives null for an entity without a script object if a copy may stand for
  // it.
  CcsStatus (*object_unless_copied)(CcsEngine*, const void* entity, CcsKey type, CcsWord* object);
} CcsApi;

typedef struct CcsPackage {
  uint32_t size;
  uint32_t abi;
  const char* compiler;
  const char* configuration;
  const char* name;
  const char* version;
  const char* dependencies;  // With spaces between them, as in "noise>=1.0.0 maths".

  // Must only register, and the same things each time: the build calls it too, in an engine without
  // dependencies, to learn the script header.
  CcsStatus (*register_types)(CcsEngine*);
  // `load` and `unload` may be null. `unload` follows each `register_types`, even if that or `load`
  // has failed, and comes after the last of the package's objects has been disposed of.
  CcsStatus (*load)(CcsEngine*);
  void (*unload)(CcsEngine*);
} CcsPackage;

// The entry point, which each package defines. It returns a pointer to a constant.
CCS_PACKAGE_EXPORT const CcsPackage* CCS_PACKAGE_ENTRY(void);

#ifdef __cplusplus
}
#endif
