add_library(support-objects OBJECT support/alloc.c support/text.c wire/call.c wire/finding.c
                                   wire/message.c)
target_include_directories(support-objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(support-objects PROPERTIES C_VISIBILITY_PRESET hidden)
add_library(support STATIC $<TARGET_OBJECTS:support-objects>)
target_include_directories(support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# Objects, not an archive: only a lab's check.c refers to the lab_* functions.
file(GLOB judge_sources CONFIGURE_DEPENDS judge/*.c)
add_library(judge OBJECT ${judge_sources})
target_link_libraries(judge PUBLIC support m ${CMAKE_DL_LIBS})

foreach(backend virtual gpu)
  add_library(runner-${backend} STATIC runner/runner.c runner/arrays.c runner/${backend}.c
                                       $<TARGET_OBJECTS:support-objects>)
  target_include_directories(runner-${backend} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(runner-${backend} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(runner-${backend} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CUDA_LABS_LIB_DIR})
endforeach()

add_subdirectory(vgpu)
