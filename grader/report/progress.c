#include "report/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/text.h"

enum {
    BAR_WIDTH = 30
};

static void draw(const Progress *progress) {
    Text line = {0};
    text_format(&line, "[");
    for (size_t i = 0; i < BAR_WIDTH; i++)
        text_format(&line, "%c", i * progress->total < progress->done * BAR_WIDTH ? '#' : '.');
    text_format(&line, "] %zu of %zu", progress->done, progress->total);
    if (progress->done > 0 && progress->done < progress->total) {
        double each = (clock_seconds() - progress->started) / (double)progress->done;
        unsigned left = (unsigned)(each * (double)(progress->total - progress->done)) + 1;
        if (left < 90)
            text_format(&line, ", about %u s left", left);
        else
            text_format(&line, ", about %u min left", (left + 30) / 60);
    }
    fprintf(stderr, progress->is_terminal ? "\r%-72s" : "%s\n", text_string(&line));
    text_free(&line);
}

Progress progress_start(size_t total) {
    Progress progress = {
        .total = total, .started = clock_seconds(), .is_terminal = isatty(STDERR_FILENO)};
    if (progress.is_terminal)
        draw(&progress);
    return progress;
}

void progress_show(Progress *progress, size_t done) {
    bool is_next_tenth = done * 10 / progress->total > progress->done * 10 / progress->total;
    progress->done = done;
    if (progress->is_terminal || is_next_tenth)
        draw(progress);
}

void progress_end(const Progress *progress) {
    if (progress->is_terminal)
        fputc('\n', stderr);
}
