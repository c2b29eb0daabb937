# With CUDA_LABS_FUZZ, which ./run here sets, libFuzzer drives each target. Without it, each is a
# test that reads its seeds once.
add_library(fuzz-support STATIC fuzz.c)
target_include_directories(fuzz-support PUBLIC .)
target_link_libraries(fuzz-support PUBLIC grader-core)
if(CUDA_LABS_FUZZ)
  target_link_options(fuzz-support PUBLIC -fsanitize=fuzzer)
else()
  target_sources(fuzz-support PRIVATE replay.c)
endif()

file(GLOB sources CONFIGURE_DEPENDS targets/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE fuzz-support judge vgpu-core)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME fuzz-${name} COMMAND fuzz-${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
endforeach()
