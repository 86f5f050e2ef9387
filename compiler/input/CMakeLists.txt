ccs_add_library(input
  script_module.cpp
  source_text.cpp
  transcoder.cpp)
ccs_add_system_sources(ccscript_input conversion)
target_link_libraries(ccscript_input PUBLIC ccscript::support)
if(NOT WIN32)
  find_package(Iconv REQUIRED)
  target_link_libraries(ccscript_input PRIVATE Iconv::Iconv)
endif()
