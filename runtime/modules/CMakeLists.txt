# Runs entries, and needs no compiler.
ccs_add_library(modules
  actors.cpp
  events/archive.cpp
  events/event_bus.cpp
  events/script_events.cpp
  handlers.cpp
  lifecycle.cpp
  load_order.cpp
  loader.cpp
  manifest.cpp
  message_api.cpp
  metadata.cpp
  object_api.cpp
  object_register.cpp
  roster.cpp
  runner.cpp
  runtime_api.cpp
  restoring.cpp
  saved_layer.cpp
  saving.cpp
  script_host.cpp)
ccs_keep_small(ccscript_modules
  ONLY events/archive.cpp handlers.cpp load_order.cpp loader.cpp manifest.cpp metadata.cpp
    restoring.cpp saved_layer.cpp saving.cpp)
target_link_libraries(ccscript_modules PUBLIC ccscript::runtime)

# Finds entries in folders, and compiles them.
ccs_add_library(script_tree
  tree/discovery.cpp
  tree/entry_sources.cpp
  tree/lost_tags.cpp
  tree/script_tree.cpp)
ccs_keep_small(ccscript_script_tree)
target_link_libraries(ccscript_script_tree
  PUBLIC ccscript::compiler ccscript::modules
  PRIVATE ccscript::input)
