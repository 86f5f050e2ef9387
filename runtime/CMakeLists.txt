find_package(nlohmann_json REQUIRED)
find_package(xxHash REQUIRED)

ccs_add_library(runtime
  ags_objects.cpp
  binding_owner.cpp
  bindings.cpp
  bound_names.cpp
  calls.cpp
  charge.cpp
  debugging/hooks.cpp
  debugging/inspector.cpp
  debugging/value_reader.cpp
  declarations.cpp
  delegate_handles.cpp
  delegates.cpp
  engine.cpp
  engine_access.cpp
  entities.cpp
  host.cpp
  import_checks.cpp
  library/collections.cpp
  library/core.cpp
  library/date_time.cpp
  library/file_object.cpp
  library/file_system.cpp
  library/format.cpp
  library/library.cpp
  library/maths.cpp
  library/old_strings.cpp
  library/sandbox.cpp
  library/sorting.cpp
  library/string_methods.cpp
  library/system.cpp
  library/text.cpp
  library/text_table.cpp
  lost_writes.cpp
  saves/address_maps.cpp
  saves/bytes.cpp
  saves/capture.cpp
  saves/catalog.cpp
  saves/conversion.cpp
  saves/dropped_state.cpp
  saves/enums.cpp
  saves/format.cpp
  saves/frame_analysis.cpp
  saves/frame_enums.cpp
  saves/function_identity.cpp
  saves/host_objects.cpp
  saves/json.cpp
  saves/layout.cpp
  saves/matching.cpp
  saves/module_layouts.cpp
  saves/module_matching.cpp
  saves/object_builder.cpp
  saves/object_writer.cpp
  saves/pieces.cpp
  saves/relinking.cpp
  saves/remnant.cpp
  saves/restoration.cpp
  saves/saves.cpp
  saves/shapes.cpp
  saves/shared_types.cpp
  saves/targets.cpp
  saves/task_builder.cpp
  saves/task_writer.cpp
  saves/unlinked_types.cpp
  schedule.cpp
  scheduler.cpp
  script_header.cpp
  tasks.cpp
  time_allowance.cpp
  type_checks.cpp
  values.cpp)
ccs_add_system_sources(ccscript_runtime library/operating_system)
ccs_keep_small(ccscript_runtime ONLY
  binding_owner.cpp bindings.cpp debugging/inspector.cpp debugging/value_reader.cpp declarations.cpp
  bound_names.cpp import_checks.cpp lost_writes.cpp
  library/file_system.cpp library/sandbox.cpp saves/catalog.cpp saves/json.cpp saves/matching.cpp
  saves/dropped_state.cpp saves/enums.cpp saves/frame_enums.cpp saves/module_layouts.cpp
  saves/module_matching.cpp saves/pieces.cpp saves/relinking.cpp saves/remnant.cpp
  saves/unlinked_types.cpp script_header.cpp)
target_link_libraries(ccscript_runtime
  PUBLIC ccscript::support
  PRIVATE ccscript::jit ccscript::vm utf8proc::utf8proc
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:xxHash::xxhash>)
