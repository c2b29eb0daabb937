cuda_labs_add_suite(project SOURCES docs_test.c layers_test.c picture_test.c)
set_tests_properties(project PROPERTIES LABELS quick)
