/* cuRAND's generators that run on the device. */
#include <string.h>

#include "vgpu/device/library.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

enum {
    /* A program that has more is leaking them, and each may take 2 MB. */
    MOST_GENERATORS = 256,
    VALUES_PER_STEP = 8,
    STEPS_TO_START = 100000,
    VALUES_IN_A_PIECE = 1 << 22,
};

static bool is_well_formed(const RandomCall *call) {
    return generator_knows(call->start.algorithm) && call->draw.distribution <= RANDOM_LOG_NORMAL;
}

cudaError_t serve_random(Device *device, const Request *request) {
    Work work = {WORK_RANDOM};
    RandomCall *call = &work.library.random;
    memcpy(call, device->link.mailbox->buffer, sizeof *call);
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (!is_well_formed(call))
        return cudaErrorInvalidValue;
    if (stream->capture)
        work.library.captured_draw = ++device->libraries->captured_draws;
    device->timeline.host += model_library_call(false);
    library_enqueue(device, stream, work,
                    (double)call->draw.count / VALUES_PER_STEP +
                        (call->restarts ? STEPS_TO_START : 0));
    return cudaSuccess;
}

static NamedGenerator *generator_for(Device *device, const RandomCall *call) {
    Libraries *libraries = device->libraries;
    size_t index = 0;
    while (index < libraries->generators.count &&
           libraries->generators.items[index].number != call->generator)
        index++;
    if (index == MOST_GENERATORS)
        report_too_large(&device->report, "this many of cuRAND's generators",
                         *queue_running_origin(device));
    bool is_new = index == libraries->generators.count;
    if (is_new)
        ARRAY_PUSH(libraries->generators, (NamedGenerator){call->generator});
    NamedGenerator *named = &libraries->generators.items[index];
    if (is_new || call->restarts)
        generator_start(&named->generator, &call->start);
    return named;
}

/* A large draw takes many seconds. The device can tell the grader that it is still busy only
 * when it announces something, so the draw is done in pieces. */
static void draw_in_pieces(LibraryRun *run, Generator *generator, RandomDraw draw,
                           const Matrix *output) {
    for (int64_t done = 0; done < output->rows; done += VALUES_IN_A_PIECE) {
        int64_t count = MIN_OF(output->rows - done, (int64_t)VALUES_IN_A_PIECE);
        Matrix piece = matrix_window(output, done, count, 0, 1);
        piece.address += (uint64_t)done * element_size(piece.type);
        draw.count = (uint64_t)count;
        generator_draw(generator, &draw, piece.storage);
        library_announce_write(run, &piece);
    }
}

/* cuRAND keeps a generator's position on the host, and its lanes on the device. A graph has the
 * position as it was, so each launch takes the next numbers of the same lanes. */
static void draw_for(LibraryRun *run, const LibraryWork *work, const Matrix *output) {
    NamedGenerator *named = generator_for(run->device, &work->random);
    Generator *generator = &named->generator;
    uint64_t position = generator->position;
    for (size_t i = 0; i < named->starts.count; i++) {
        if (named->starts.items[i].captured_draw != work->captured_draw)
            continue;
        generator->position = named->starts.items[i].position;
        draw_in_pieces(run, generator, work->random.draw, output);
        generator->position = MAX_OF(generator->position, position);
        return;
    }
    if (work->captured_draw > 0)
        ARRAY_PUSH(named->starts, (DrawStart){work->captured_draw, position});
    draw_in_pieces(run, generator, work->random.draw, output);
}

double random_perform(Device *device, const LibraryWork *work, double ready) {
    const RandomCall *call = &work->random;
    if (device->sticky != cudaSuccess)
        return ready;
    LibraryRun run = library_begin(device, work->name);
    Matrix output = {.name = "output",
                     .address = call->address,
                     .type = call->draw.is_double ? CUDA_R_64F : CUDA_R_32F,
                     .rows = (int64_t)MIN_OF(call->draw.count, (uint64_t)INT64_MAX),
                     .columns = 1,
                     .is_vector = true,
                     .is_written = true};
    if (library_locate(&run, &output)) {
        draw_for(&run, work, &output);
        run.load.count = (double)call->draw.count;
    }
    run.load.unit =
        random_comes_in_pairs(&call->draw) ? LIBRARY_NORMAL_VALUES : LIBRARY_UNIFORM_VALUES;
    return library_end(&run, ready);
}
