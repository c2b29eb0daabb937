# Puts all of our code under ASan and UBSan, for the `sanitize` preset. Include it after every
# target has been declared. It needs gcc's static sanitizer libraries.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
               -fno-omit-frame-pointer)
set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports.txt)

# These run where there is no sanitizer's runtime, or stand for other people's programs.
set(plain_targets "^(sandbox-entry|runner-gpu.*|recorder|mock-.*|guest)$")

# Such a target gets its own copy of what it shares with the others.
function(keep_plain target)
  get_target_property(own ${target} SOURCES)
  get_target_property(shared support-objects SOURCES)
  string(REPLACE "$<TARGET_OBJECTS:support-objects>" "${shared}" own "${own}")
  set_target_properties(${target} PROPERTIES SOURCES "${own}")
endfunction()

function(sanitize_target target)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "UTILITY|INTERFACE")
    return()
  elseif(target MATCHES ${plain_targets})
    keep_plain(${target})
    return()
  endif()
  # gcc warns of conversions in the checks that it has put in itself.
  target_compile_options(${target} PRIVATE ${sanitizers} -Wno-conversion -Wno-sign-conversion)
  if(target MATCHES "^vgpu-device")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device.c)
    target_link_options(${target} PRIVATE ${sanitizers} -static-libasan -static-libubsan)
  elseif(type STREQUAL "EXECUTABLE")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/outside.c)
    if(target MATCHES "^test-")
      target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/suite.c)
    endif()
    target_compile_definitions(${target} PRIVATE SANITIZER_REPORTS="${reports}")
    target_link_options(${target} PRIVATE ${sanitizers} -static-libasan -static-libubsan)
  elseif(type STREQUAL "SHARED_LIBRARY")
    # A submission is linked with no sanitizer, so libvgpu.so brings the runtime with it.
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/inside.c)
    target_link_libraries(${target} PRIVATE -Wl,--whole-archive,-l:libasan.a,--no-whole-archive
                                            -l:libubsan.a)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/harness/vgpu/cudart/host_access.c
                                TARGET_DIRECTORY ${target} PROPERTIES COMPILE_DEFINITIONS
                                "memmove=unchecked_memmove;memset=unchecked_memset;_FORTIFY_SOURCE=0")
    # Its own hook for a submission's division has the name of one of UBSan's, and comes first.
    target_link_options(${target} PRIVATE -Wl,--allow-multiple-definition)
  endif()
endfunction()

function(sanitize_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  get_directory_property(tests DIRECTORY ${folder} TESTS)
  set_property(GLOBAL APPEND PROPERTY sanitized_tests ${tests})
  foreach(target ${targets})
    sanitize_target(${target})
  endforeach()
  foreach(child ${children})
    sanitize_folder(${child})
  endforeach()
endfunction()

sanitize_folder(${PROJECT_SOURCE_DIR})

# A report from a process whose death no test notices still fails the run. This test comes last, and
# shows each report once.
add_test(NAME sanitizer-reports COMMAND sh -c "! test -e \"$0\" || { cat \"$0\"; rm \"$0\"; exit 1; }"
                                        ${reports})
get_property(other_tests GLOBAL PROPERTY sanitized_tests)
set_tests_properties(sanitizer-reports PROPERTIES DEPENDS "${other_tests}")
