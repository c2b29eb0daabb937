/* The pages of `grader show`, as headless Chromium builds them. */
#include <stdlib.h>

#include "learner.h"

TestSuite(show, .init = use_workspace);

/* The page's content once its script has run, without the data that it was made from. */
static const char *rendered(const char *page) {
    const char *dom = out_of(
        run_program(LIST(
            "timeout", "300", need_program(LIST("chromium-headless-shell", "chromium")),
            "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
            "--disable-component-update", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND",
            "--user-data-dir=browser", "--dump-dom", alloc_format("file://%s", temp_path(page)))),
        0);
    assert_contains(dom, "<main>");
    const char *start = strstr(dom, "<main>");
    return alloc_substring(start, (size_t)(strstr(start, "</main>") - start));
}

static size_t times_in(const char *text, const char *part) {
    size_t times = 0;
    for (; (text = strstr(text, part)); text++)
        times++;
    return times;
}

Test(show, draws_a_failing_part) {
    save_answer("(n + 255) / 256, 256>>>(in, out, n);",
                "n / 256, 256>>>(in, out, n); // </script><img src=x>");
    assert_contains(out_of(GRADER("show"), 0), "01-twice.show.html");
    const char *page = rendered("01-twice.show.html");
    assert_contains(page, "With n = 1000, this case <b class=\"error\">fails");
    assert_contains(page, "768 right, 232 unwritten, 0 wrong.");
    cr_assert_eq(times_in(page, "]: unwritten</title>"), 232);
    assert_contains(page, "out[300]\nthread 44 of block 1, line 6</title>");
    assert_contains(page, "out[768]: no thread");
    /* 768 loads and stores, of 4 sectors for each of 24 warps */
    assert_contains(page, "<td class=\"count\">768</td><td class=\"count\">768</td>"
                          "<td class=\"count\">192</td>");
    assert_contains(page, "4 sectors</b>; the least possible is 4.");
    assert_contains(page, "&lt;/script&gt;&lt;img src=x&gt;");
    assert_lacks(page, "<img");
    assert_refused(GRADER("show", "--out", "01-twice.cu"), 2, "ends in .html");
}

Test(show, draws_the_time_of_a_part_that_passes) {
    save_answer("", "");
    out_of(GRADER("show", "--out", "page.html"), 0);
    const char *page = rendered("page.html");
    assert_contains(page, "1.00 times par (modelled), for 20 of 20 points");
    const char *rate = strstr(read_text(temp_path("page.html")), "\"device\":[{\"dram\":");
    cr_assert(rate != NULL);
    double limit = (8 << 20) / strtod(strchr(strstr(rate, "dram"), ':') + 1, NULL);
    assert_contains(page, alloc_format(">%.3g µs</text>", limit * 1e6));
    assert_contains(page, "n = 1048576 (timed)");
    assert_lacks(page, "id=\"outputs\"");
    assert_lacks(page, "upload copy"); /* the runner's own */
}

Test(show, draws_a_whole_program) {
    Run run = GRADER("show", repo_path("tests/study/pictures.cu"), "--out", "page.html");
    assert_contains(out_of(run, 0), "the program's own output");
    const char *page = rendered("page.html");
    assert_contains(page, "32 passes</b>; the least possible is 1.");
    assert_contains(page, "no barrier between</small>");
    assert_contains(page, "<pre>tile[threadIdx.x * 32] = threadIdx.x;</pre>");
    assert_contains(page, "touched raced");
    assert_contains(page, ">stream 2</text>");
    cr_assert_eq(times_in(page, "<title>upload copy: "), 2);
    cr_assert_eq(times_in(page, "<title>download copy: "), 2);
    assert_contains(page, "6 child grids.");
    cr_assert_eq(times_in(page, " fire-and-forget, line "), 6);
    assert_contains(page, "its memory's limit");
}
