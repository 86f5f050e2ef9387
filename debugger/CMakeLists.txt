ccs_add_library(debugger values core)
ccs_add_folders(ccscript_debugger adapter)
target_link_libraries(ccscript_debugger
  PUBLIC ccscript::runtime
  PRIVATE ccscript::compiler ccscript::messages ccscript::vm Threads::Threads)
