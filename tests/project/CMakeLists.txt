cuda_labs_add_suite(project SOURCES docs_test.c picture_test.c)
