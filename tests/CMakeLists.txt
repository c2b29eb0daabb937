find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

add_library(test-support STATIC support/testing.c)
target_include_directories(test-support PUBLIC support)
target_link_libraries(test-support PUBLIC grader-core PkgConfig::CRITERION)

# cuda_labs_add_suite(NAME SOURCES file... [LIBRARIES target...]) makes <build>/tests/test-NAME.
# A suite can include testing.h, and the headers of grader/ and harness/.
function(cuda_labs_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${suite_SOURCES})
  target_link_libraries(test-${name} PRIVATE test-support ${suite_LIBRARIES})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(test-${name} grader)
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 2400)
endfunction()

# cuda_labs_split_suite(NAME GROUPS) adds NAME-slow, which takes the group `slow` and the files that
# test_takes_file leaves out of NAME. GROUPS are those that call it, with | between them.
function(cuda_labs_split_suite name groups)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "CUDA_LABS_TEST_RUN=usual;CRITERION_TEST_PATTERN=!(@(slow|tuned)/*)")
  add_test(NAME ${name}-slow COMMAND test-${name} --filter "@(slow|${groups})/*")
  set_tests_properties(${name}-slow PROPERTIES ENVIRONMENT CUDA_LABS_TEST_RUN=slow LABELS slow
                                               TIMEOUT 3600)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
# The suites that try the whole course come first, since most changes show there.
list(PREPEND lists ${CMAKE_CURRENT_SOURCE_DIR}/study/CMakeLists.txt
     ${CMAKE_CURRENT_SOURCE_DIR}/labs/CMakeLists.txt)
list(REMOVE_DUPLICATES lists)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
