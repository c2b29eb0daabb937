cuda_labs_add_suite(labs SOURCES course_test.c noise_test.c reasons_test.c rehearsal_test.c submissions_test.c expectation.c)
cuda_labs_split_suite(labs submissions)
# CI has no time for this one.
add_test(NAME labs-tuned COMMAND test-labs --filter tuned/*)
set_tests_properties(labs-tuned PROPERTIES LABELS tuned TIMEOUT 2400)

# The grader compiles each check.c for itself. This puts them under the warnings and the linter.
file(GLOB checks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/labs/*/check.c)
add_library(lab-checks OBJECT EXCLUDE_FROM_ALL ${checks})
target_include_directories(lab-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
