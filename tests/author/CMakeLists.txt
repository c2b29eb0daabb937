cuda_labs_add_suite(author SOURCES ../grader/fixture.c own_course.c mutants_test.c new_lab_test.c
                    release_test.c verify_test.c)

# Under the warnings and the linter, as the real labs' checks are.
add_library(template-checks OBJECT ${PROJECT_SOURCE_DIR}/grader/author/template/check.c)
target_include_directories(template-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
