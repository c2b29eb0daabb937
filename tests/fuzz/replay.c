/* In place of libFuzzer: gives a target each file of one folder, so that any compiler can test it.
 */
#include <stdio.h>

#include "fuzz.h"

int main(int argc, char **argv) {
    Strings names = {0};
    Error error;
    FUZZ_REQUIRE(argc == 2 && folder_list(argv[1], &names, &error) && names.count > 0);
    for (size_t i = 0; i < names.count; i++) {
        Text input = {0};
        fprintf(stderr, "%s\n", names.items[i]);
        FUZZ_REQUIRE(file_read(path_join(argv[1], names.items[i]).text, SIZE_MAX, &input, &error));
        fuzz_one((const uint8_t *)text_string(&input), input.length);
        text_free(&input);
    }
    strings_free(&names);
    return EXIT_SUCCESS;
}
