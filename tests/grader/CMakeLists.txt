cuda_labs_add_suite(grader-units SOURCES course_test.c intake_test.c options_test.c report_test.c
                    system_test.c ${PROJECT_SOURCE_DIR}/grader/cli/options.c)
cuda_labs_add_suite(grader-commands SOURCES fixture.c build_test.c check_test.c dialect_test.c
                    gpu_test.c grade_test.c run_test.c usage_test.c)
target_compile_definitions(test-grader-commands PRIVATE
                           CUDA_LABS_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")

add_library(mock-driver SHARED mock_driver.c)
set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-driver)
add_dependencies(test-grader-commands mock-driver)

find_package(Threads REQUIRED)
add_executable(guest guest.c)
target_link_libraries(guest PRIVATE Threads::Threads)
set_target_properties(guest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
cuda_labs_add_suite(sandbox SOURCES sandbox_test.c)
add_dependencies(test-sandbox guest)
add_test(NAME sandbox-landlock COMMAND test-sandbox)
set_tests_properties(sandbox-landlock PROPERTIES ENVIRONMENT CUDA_LABS_SANDBOX=landlock)

# Under the warnings and the linter, as the real labs' checks are.
add_library(fixture-checks OBJECT course/labs/01-tiny/check.c)
target_include_directories(fixture-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
set_tests_properties(grader-units sandbox PROPERTIES LABELS quick)
