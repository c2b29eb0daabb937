cuda_labs_add_suite(project SOURCES docs_test.c layers_test.c picture_test.c)
