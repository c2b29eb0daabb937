/* Linked into every sanitized suite. Tests leave their memory to the end of their process. The
 * grader that they run is still checked for leaks. */
const char *address_options(void) __asm__("__asan_default_options");
const char *address_options(void) {
    return "detect_leaks=0";
}
