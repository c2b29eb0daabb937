add_library(class-fixture STATIC classroom.c ../grader/fixture.c)
target_include_directories(class-fixture PUBLIC . ../grader)
target_link_libraries(class-fixture PUBLIC test-support)

file(GLOB class_tests CONFIGURE_DEPENDS *_test.c)
cuda_labs_add_suite(class SOURCES ${class_tests} ${PROJECT_SOURCE_DIR}/harness/judge/stopwatch.c
                    LIBRARIES class-fixture)
# Several of its tests mostly wait.
set_tests_properties(class PROPERTIES ENVIRONMENT CRITERION_JOBS=4)
