// A package in plain C, which has the fault that the variable PLAIN_FAULT names.
#define _POSIX_C_SOURCE 200112L
#include <stdlib.h>
#include <string.h>

#ifdef EDITED
#undef CCS_PACKAGE_NAME
#define CCS_PACKAGE_NAME "plain"
enum { kAnswer = 43 };
#else
enum { kAnswer = 42 };
#endif

#include "ccscript/package_abi.h"
#include "variables.h"

__attribute__((constructor)) static void note_opening(void) { set_variable("PLAIN_OPENED", "yes"); }

static int has_fault(const char* name) {
  const char* fault = getenv("PLAIN_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

static CcsText text(const char* chars) { return (CcsText){chars, strlen(chars)}; }

// One more with each call, which shows whether the package has started afresh.
static CcsStatus answer(CcsEngine* engine, void* context, CcsWord self, const CcsWord* arguments,
                        size_t count, CcsWord* result) {
  (void)engine, (void)self, (void)arguments, (void)count;
  *result = kAnswer + 100 * (*(CcsWord*)context)++;
  return CcsOk;
}

static void dispose(void* context, void* entity) {
  (void)context;
  free(entity);
}

static const char kBlob = 0;

static CcsStatus register_types(CcsEngine* engine) {
  const CcsApi* api = engine->api;
  engine->state = calloc(1, sizeof(CcsWord));
  CcsFunction function = {.size = sizeof function,
                          .call = answer,
                          .context = engine->state,
                          .result = {CcsKindInt, 0, NULL}};
  if (has_fault("first size")) {
    function.size = offsetof(CcsFunction, traits);
    function.traits = CcsReturnsCopy;  // The header would change if this were read.
  }
  if (api->bind_type(engine, &kBlob, text("Blob"), NULL, NULL) != CcsOk ||
      api->bind_function(engine, NULL, text("Answer"), &function) != CcsOk) {
    return CcsFailed;
  }
  if (has_fault("register")) return api->fail(engine, text(""), text("out of ideas"));
  if (has_fault("twice")) return api->bind_function(engine, NULL, text("Answer"), &function);
  if (has_fault("wide enum")) {
    const CcsValue value = {.name = text("eFar"), .kind = CcsKindInt, .number = 3e9};
    return api->bind_enum(engine, &function, text("Reach"), (CcsValues){&value, 1});
  }
  if (has_fault("wide value")) {
    const CcsType type = {CcsKindChar, 0, NULL};
    CcsWord address = 0;
    api->bind_variable(engine, text("letter"), type, 0, &address);
    return api->assign(engine, address, type, 256);
  }
  if (has_fault("silence")) return CcsFailed;
  if (has_fault("short struct")) function.size = 8;
  if (has_fault("short struct") || has_fault("extra binding")) {
    return api->bind_function(engine, NULL, text("Extra"), &function);
  }
  return CcsOk;
}

// It fails with an object made and a reference held.
static CcsStatus load(CcsEngine* engine) {
  if (!has_fault("load") && !(has_fault("edited load") && kAnswer == 43)) return CcsOk;
  const CcsApi* api = engine->api;
  const CcsManager manager = {.size = sizeof manager, .dispose = dispose};
  CcsWord blob = 0;
  CcsReference* reference = NULL;
  api->manage(engine, malloc(1), &kBlob, &manager, &blob);
  api->watch(engine, blob, NULL, &reference);
  api->retain(engine, reference);
  return api->fail(engine, text(""), text("no such device"));
}

static void unload(CcsEngine* engine) { free(engine->state); }

const CcsPackage* CCS_PACKAGE_ENTRY(void) {
  static const CcsPackage kSound = {CCS_PACKAGE_IDENTITY, register_types, load, unload};
  static const CcsPackage kIncomplete = {CCS_PACKAGE_IDENTITY, NULL, NULL, NULL};
  static const CcsPackage kOtherAbi = {.size = 8, .abi = 99};
  if (has_fault("no descriptor")) return NULL;
  return has_fault("abi") ? &kOtherAbi : has_fault("incomplete") ? &kIncomplete : &kSound;
}
