cuda_labs_add_suite(formats SOURCES formats_test.c LIBRARIES class-fixture)

# Under the warnings and the linter, against today's lab.h.
add_library(first-checks OBJECT format-1/course/labs/01-scale/check.c)
target_include_directories(first-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
set_tests_properties(formats PROPERTIES LABELS quick)
