/* Jobs, the cache and the scratch folder. */
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "system/jobs.h"
#include "system/process.h"
#include "testing.h"

static json_t *square_or_die(const void *context, size_t index) {
    (void)context;
    if (index == 2)
        raise(SIGKILL);
    return json_pack("{si so}", "square", (int)(index * index), "ballast",
                     json_sprintf("%200000s", "more than a pipe holds"));
}

Test(jobs, keep_their_order_and_outlive_one_that_dies) {
    json_t *results = jobs_run(square_or_die, NULL, 5, 3);
    cr_assert(json_array_size(results) == 5);
    assert_contains(json_string_value(json_array_get(results, 2)), "status 137");
    cr_assert(field_number(json_array_get(results, 3), "square") == 9);
    cr_assert(field_number(json_array_get(results, 4), "square") == 16);
}

static bool make_pid(const void *context, Text *contents, Error *error) {
    (void)context, (void)error;
    usleep(50000);
    text_format(contents, "%d", getpid());
    return true;
}

static json_t *fetch(const void *cache, size_t index) {
    (void)index;
    Text contents = {0};
    Error error;
    Digest key = digest_of("key", 3);
    cache_get(cache, &key, make_pid, NULL, &contents, &error);
    return json_pack("{ss}", "maker", text_string(&contents));
}

Test(cache, makes_an_entry_once_for_processes_that_ask_together) {
    setenv("XDG_CACHE_HOME", temp_path("cache"), 1);
    Cache cache = cache_open(temp_path(""));
    json_t *results = jobs_run(fetch, &cache, 4, 4);
    cr_assert_str_not_empty(field_text(json_array_get(results, 0), "maker"));
    for (size_t i = 1; i < 4; i++)
        cr_assert(json_equal(json_array_get(results, 0), json_array_get(results, i)));
}

static json_t *leave_scratch_open(const void *context, size_t index) {
    (void)context, (void)index;
    Scratch scratch;
    Error error;
    return scratch_open(&scratch, &error) ? json_pack("{ss}", "folder", scratch.folder.text) : NULL;
}

Test(scratch, goes_away_when_its_owner_dies) {
    const char *folder =
        field_text(json_array_get(jobs_run(leave_scratch_open, NULL, 1, 1), 0), "folder");
    cr_assert_str_not_empty(folder);
    for (int tries = 0; tries < 3000 && path_exists(folder); tries++)
        usleep(10000);
    cr_assert(!path_exists(folder));
}

Test(paths, are_compared_by_whole_steps) {
    cr_expect(path_is_within("/usr/src", "/usr") && path_is_within("/usr", "/usr"));
    cr_expect(!path_is_within("/usr2", "/usr"));
    cr_expect_str_eq(path_normalise("/a/./b//../c").text, "/a/c");
    cr_expect_str_eq(path_normalise("//a/").text, "/a");
    cr_expect_str_eq(path_normalise("/a/../../..//b").text, "/b");
    cr_expect_str_eq(path_normalise("/..").text, "/");
}

Test(fields, are_joined_so_that_names_with_commas_stay_apart) {
    cr_assert_str_eq(fields_join(json_pack("[ss]", "ada", "bob")), "ada, bob");
    cr_assert_str_eq(fields_join(json_pack("[ss]", "Dee, Di", "Eve")), "Dee, Di; Eve");
}
