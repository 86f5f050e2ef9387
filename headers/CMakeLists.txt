add_library(ccscript_headers INTERFACE)
add_library(ccscript::headers ALIAS ccscript_headers)
target_include_directories(ccscript_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(ccscript_headers INTERFACE cxx_std_20)
