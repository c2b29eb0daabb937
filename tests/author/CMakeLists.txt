cuda_labs_add_suite(author SOURCES ../grader/fixture.c own_course.c budget_test.c comparisons_test.c forms_test.c
                    host_work_test.c mutants_test.c new_lab_test.c release_test.c verify_test.c LIBRARIES judge)
set_target_properties(test-author PROPERTIES ENABLE_EXPORTS ON)

# Under the warnings and the linter, as the real labs' checks are.
file(GLOB template_checks ${PROJECT_SOURCE_DIR}/grader/author/template/*/check.c
     ${PROJECT_SOURCE_DIR}/grader/author/template/*/hidden/cases.c)
add_library(template-checks OBJECT ${template_checks} host_work/labs/01-host/check.c)
target_include_directories(template-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
target_include_directories(template-checks SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
