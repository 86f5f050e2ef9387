# Makes ccscript::jit: the JIT where it can be built, and otherwise what stands in for it.
option(CCS_JIT "Compile hot functions to native code, where AsmJit is found on x86-64" ON)

# A program that links this has no JIT, whatever the runtime was built with.
add_library(ccscript_no_jit OBJECT EXCLUDE_FROM_ALL absent/absent.cpp)
ccs_configure_source(ccscript_no_jit)
set_target_properties(ccscript_no_jit PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(ccscript_no_jit PRIVATE ccscript::vm)

# Leaves in `obstacle` why there can be no JIT, if there is a reason.
function(ccs_find_jit_obstacle)
  if(NOT CCS_JIT)
    set(obstacle "CCS_JIT is off" PARENT_SCOPE)
    return()
  elseif(WIN32 OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(obstacle "it needs x86-64 with System V's calling convention" PARENT_SCOPE)
    return()
  endif()
  find_package(asmjit CONFIG QUIET)
  if(NOT asmjit_FOUND)
    set(obstacle "AsmJit was not found" PARENT_SCOPE)
    return()
  endif()

  # Our libraries always fit into a shared library, but AsmJit may not. These settings say that the
  # runtime is meant for one. The plugin for AGS's engine has a check of its own.
  if(CMAKE_POSITION_INDEPENDENT_CODE OR BUILD_SHARED_LIBS)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
    set(CMAKE_REQUIRED_FLAGS -fPIC)
    set(result CCS_ASMJIT_FITS_A_SHARED_LIBRARY)
    set(complaint "this AsmJit has another API than 1.9, or cannot go into a shared library")
  else()
    set(result CCS_ASMJIT_FITS)
    set(complaint "this AsmJit has another API than 1.9, or does not link")
  endif()
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES asmjit::asmjit)
  check_cxx_source_compiles([[
    #include <asmjit/x86.h>
    int main() {
      asmjit::CodeHolder code;
      code.init(asmjit::Environment::host());
      asmjit::x86::Assembler assembler(&code);
      asmjit::StringLogger logger;
      code.setLogger(&logger);
      constexpr asmjit::x86::Gpq base = asmjit::x86::r15;
      constexpr asmjit::x86::Xmm number = asmjit::x86::xmm15;
      assembler.bind(assembler.newLabel());
      assembler.vmovd(number, base.r32());
      return asmjit::CpuInfo::host().features().x86().hasAVX();
    }]] ${result})
  if(NOT ${result})
    set(obstacle "${complaint}" PARENT_SCOPE)
  endif()
endfunction()

set(obstacle "")
ccs_find_jit_obstacle()
if(obstacle)
  message(STATUS "ccscript is built without its JIT: ${obstacle}")
  ccs_add_library(jit absent)
  target_link_libraries(ccscript_jit PRIVATE ccscript::vm)
  return()
endif()

ccs_add_library(jit . x64)
target_link_libraries(ccscript_jit PRIVATE ccscript::vm asmjit::asmjit)
