# The quick tests. bare, arm and release take minutes and the network, and are run by hand.
cuda_labs_add_suite(toolchain SOURCES toolchain_test.c ../grader/fixture.c)
target_include_directories(test-toolchain PRIVATE ../grader)
add_dependencies(test-toolchain mock-driver)

foreach(name fetching needs packages)
  add_test(NAME install-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(install-${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endforeach()
# The sanitizers' libraries would have to be packed too.
set_tests_properties(install-packages PROPERTIES DISABLED ${CUDA_LABS_SANITIZE} LABELS slow)
