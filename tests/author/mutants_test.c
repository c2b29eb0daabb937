/* Which mutants a source has. Nothing is built here. */
#include "author/mutants.h"
#include "testing.h"

static Mutants mutants_in(const char *source) {
    static Part parts[] = {{.name = "part"}, {.name = "other"}};
    return mutants_of(source, &(Lab){.parts = {parts, COUNT_OF(parts)}}, NULL);
}

/* The changes to a kernel with that body, with " | " between them. */
static void expect_changes(const char *body, const char *expected) {
    Mutants mutants =
        mutants_in(alloc_format("__global__ void k() { %s }\nint part() { k<<<1, 1>>>(); }", body));
    Strings changes = {0};
    for (size_t i = 0; i < mutants.all.count; i++)
        if (strcmp(mutants.all.items[i].function, "k") == 0)
            STRINGS_ADD(&changes, mutants.all.items[i].change);
    const char *found = strings_join(&changes, " | ");
    cr_expect_str_eq(found, expected, "`%s` gave: %s", body, found);
}

Test(mutants, drop_barriers_syncs_and_frees) {
    expect_changes("__syncthreads(); f(); __syncthreads();",
                   "drop `__syncthreads()` | drop `__syncthreads()` (2)");
    expect_changes("block.sync(); free(p);", "drop `block.sync()` | drop `free(p)`");
    expect_changes("CHECK(cudaStreamSynchronize(s)); return cudaFree(p);",
                   "drop `cudaStreamSynchronize(s)` | drop `cudaFree(p)`");
}

Test(mutants, drop_each_term_of_a_guard) {
    expect_changes("if (x < w && y < h) f();", "drop the guard `x < w` | drop the guard `y < h`");
    expect_changes("if (x >= w || y >= h) return;",
                   "drop the guard `x >= w` | drop the guard `y >= h`");
    expect_changes("v = i < n ? a[i] : 0;",
                   "drop the guard `i < n` | shift an index to `a[i + 1]`");
    expect_changes("if (a) f(); else g(); if (status != cudaSuccess) return;", "");
}

Test(mutants, shift_indices_but_not_sizes) {
    expect_changes("__shared__ float t[16][17], u[4]; t[y][x] = sizeof(a[0]);",
                   "shift an index to `t[y + 1][x]` | shift an index to `t[y][x + 1]`");
}

Test(mutants, round_down_however_it_was_rounded_up) {
    expect_changes("b = (n + s.x - 1) / s.x;", "round down `(n + s.x - 1) / s.x`");
    expect_changes("b = (n + 255) >> 8;", "round down `(n + 255) >> 8`");
    expect_changes("b = (n - 1) / 64 + 1;", "round down `(n - 1) / 64 + 1`");
    expect_changes("b = (low + high) / 2;", "");
}

Test(mutants, leave_comments_and_strings_alone) {
    expect_changes("/* a[i] */ printf(\"if (a) b[0]\"); // __syncthreads();\n", "");
}

Test(mutants, keep_their_lines_and_know_the_parts_that_reach_them) {
    Mutants mutants = mutants_in("void unused() { a[0] = 1; }\nvoid helper() {\n    a[i] = 1;\n}\n"
                                 "int part() { return 0; }\nint other() { helper(); }\n");
    cr_assert_eq(mutants.all.count, 3);
    const Mutant *shift = &mutants.all.items[0];
    cr_expect_eq(shift->line, 3);
    cr_expect_str_eq(strings_join(&shift->parts, " "), "other");
    assert_contains(mutants_source_of_one(&mutants, 0), "{\n    a[((i) + true)] = 1;\n}");
    cr_expect_str_eq(mutants.all.items[1].change, "do nothing");
}

Test(mutants, empty_a_part_whatever_it_returns) {
    Mutants mutants = mutants_in("void part() { a[0] = 1; }\nint other() { return 0; }\n");
    cr_assert_eq(mutants.all.count, 3);
    cr_expect(mutant_empties_part(&mutants.all.items[0]));
    cr_expect(!mutant_empties_part(&mutants.all.items[1]));
    cr_expect(mutant_empties_part(&mutants.all.items[2]));
}

Test(mutants, are_found_in_a_source_cut_off_anywhere) {
    const char *whole = read_text(repo_path("solutions/05-shared-stencil/solution.cu"));
    for (size_t length = 0; length < strlen(whole); length += 41) {
        char *source = alloc_format("int part() { %.*s }", (int)length, whole);
        Mutants mutants = mutants_in(source);
        cr_assert(strlen(mutants_source_of_all(&mutants)) >= strlen("int part() {"));
        mutants_free(&mutants);
    }
}
