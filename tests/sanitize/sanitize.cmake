# Puts all of our code under ASan and UBSan, for the `sanitize` preset. Include it after every
# target has been declared. It needs gcc's static sanitizer libraries.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
               -fno-omit-frame-pointer)
set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports.txt)

# These run where there is no sanitizer's runtime, or stand for other people's programs.
set(plain_targets sandbox-entry runner-gpu mock-driver guest)

function(sanitize_target target)
  get_target_property(type ${target} TYPE)
  if(target IN_LIST plain_targets OR type MATCHES "UTILITY|INTERFACE")
    return()
  endif()
  # gcc warns of conversions in the checks that it has put in itself.
  target_compile_options(${target} PRIVATE ${sanitizers} -Wno-conversion -Wno-sign-conversion)
  if(type STREQUAL "EXECUTABLE")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/outside.c)
    target_compile_definitions(${target} PRIVATE SANITIZER_REPORTS="${reports}")
    target_link_options(${target} PRIVATE ${sanitizers} -static-libasan -static-libubsan)
  elseif(type STREQUAL "SHARED_LIBRARY")
    # A submission is linked with no sanitizer, so the virtual GPU brings the runtime with it.
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/inside.c)
    target_link_libraries(${target} PRIVATE -Wl,--whole-archive,-l:libasan.a,--no-whole-archive
                                            -l:libubsan.a)
  endif()
endfunction()

function(sanitize_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(target ${targets})
    sanitize_target(${target})
  endforeach()
  foreach(child ${children})
    sanitize_folder(${child})
  endforeach()
endfunction()

sanitize_folder(${PROJECT_SOURCE_DIR})

# The runner for real GPUs gets its own copy of what it shares with the others.
get_target_property(shared support-objects SOURCES)
list(TRANSFORM shared PREPEND ${PROJECT_SOURCE_DIR}/harness/)
get_target_property(own runner-gpu SOURCES)
list(FILTER own EXCLUDE REGEX TARGET_OBJECTS)
set_target_properties(runner-gpu PROPERTIES SOURCES "${own};${shared}")

# A report from a process whose death no test notices still fails the run.
add_test(NAME sanitizer-start COMMAND ${CMAKE_COMMAND} -E rm -f ${reports})
add_test(NAME sanitizer-reports COMMAND sh -c "! cat \"$0\" 2>/dev/null" ${reports})
set_tests_properties(sanitizer-start PROPERTIES FIXTURES_SETUP sanitizer)
set_tests_properties(sanitizer-reports PROPERTIES FIXTURES_CLEANUP sanitizer)
