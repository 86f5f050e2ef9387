find_package(Iconv REQUIRED)

ccs_add_library(input
  script_module.cpp
  source_text.cpp
  transcoder.cpp)
target_link_libraries(ccscript_input PUBLIC ccscript::support PRIVATE Iconv::Iconv)
