ccs_add_library(runtime binding library engine .)
ccs_add_folders(ccscript_runtime saves)
ccs_add_folders(ccscript_runtime debugging)
target_link_libraries(ccscript_runtime
  PUBLIC ccscript::support
  PRIVATE ccscript::jit ccscript::vm utf8proc::utf8proc
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
