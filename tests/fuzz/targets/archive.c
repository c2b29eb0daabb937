/* Any bytes, as a download that is an archive. */
#include "fuzz.h"

int fuzz_one(const uint8_t *bytes, size_t size) {
    fuzz_download(fuzz_file("class.zip", bytes, size).text);
    return 0;
}
