# The parser and the executor need no CUDA header, so tests can link them on their own.
file(GLOB core_sources CONFIGURE_DEPENDS ptx/*.c exec/*.c)
add_library(vgpu-core STATIC ${core_sources})
target_link_libraries(vgpu-core PUBLIC support m stdc++)
# Results must not depend on whether the host's compiler fuses a multiply with an add.
set(exact_maths -ffp-contract=off -fno-math-errno)
target_compile_options(vgpu-core PRIVATE ${exact_maths})
set_source_files_properties(exec/floating.c exec/convert.c exec/half.c
                            PROPERTIES COMPILE_OPTIONS -frounding-math)
set_source_files_properties(exec/fast.c exec/access.c PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(vgpu-core PROPERTIES C_VISIBILITY_PRESET hidden)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(vgpu-avx2 OBJECT exec/fast.c)
  target_link_libraries(vgpu-avx2 PRIVATE support)
  target_compile_options(vgpu-avx2 PRIVATE ${exact_maths} -mavx2 -mfma)
  target_compile_definitions(vgpu-avx2 PRIVATE FAST_FORMS=fast_forms_avx2)
  set_target_properties(vgpu-avx2 PROPERTIES C_VISIBILITY_PRESET hidden)
  target_sources(vgpu-core PRIVATE $<TARGET_OBJECTS:vgpu-avx2>)
  target_compile_definitions(vgpu-core PUBLIC VGPU_HAS_AVX2)
endif()

# Every function in the toolkit's header gets a weak stand-in that reports itself as unsupported,
# so a program that uses one still links, and only the parts that call it are affected.
find_file(CUDA_RUNTIME_API_HEADER cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS}
          NO_DEFAULT_PATH REQUIRED)
file(READ ${CUDA_RUNTIME_API_HEADER} header)
string(REGEX MATCHALL "CUDARTAPI +cuda[A-Za-z0-9_]+" functions "${header}")
list(TRANSFORM functions REPLACE "CUDARTAPI +" "")
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE "(.+)" "STAND_IN(\\1)")
list(JOIN functions "\n" stand_ins)
file(CONFIGURE OUTPUT stand_ins.c CONTENT [[
_Noreturn void vgpu_unsupported_call(const char *name);
#define STAND_IN(name) \
    __attribute__((weak, visibility("default"))) void name(void); \
    void name(void) { vgpu_unsupported_call(#name); }
@stand_ins@
]] @ONLY)

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c checkers/*.c model/*.c trace/*.c)
add_library(vgpu SHARED ${sources} ${CMAKE_CURRENT_BINARY_DIR}/stand_ins.c)
target_link_libraries(vgpu PRIVATE vgpu-core pthread)
target_include_directories(vgpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(vgpu PRIVATE ${exact_maths})
target_link_options(vgpu PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
set_target_properties(vgpu PROPERTIES C_VISIBILITY_PRESET hidden
                                      LIBRARY_OUTPUT_DIRECTORY ${CUDA_LABS_LIB_DIR})
