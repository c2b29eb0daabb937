/* Warns of what CUDA forbids but an H100 lets pass: a fragment that only some GPUs can load, and a
 * texture object that cannot serve a fetch. */
#include <inttypes.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

static void explain_fragment(const Misuse *misuse, Finding *finding) {
    unsigned bits = type_bits(misuse->instruction->source_type);
    if (misuse->kind == MISUSE_FRAGMENT_VARIES) {
        SET_FIELD(finding->message,
                  "lanes 0 and %u of a warp give a fragment different pointers or leading "
                  "dimensions",
                  misuse->lane);
        SET_FIELD(finding->help, "the whole warp moves one tile: work out its position from the "
                                 "warp's number, which is the thread's number divided by 32");
    } else if (misuse->kind == MISUSE_FRAGMENT_STRIDE) {
        SET_FIELD(finding->message,
                  "a fragment's leading dimension, %" PRIu64 ", is not a multiple of %u",
                  misuse->number, 128 / bits);
        SET_FIELD(finding->help, "rows must be a multiple of 16 bytes apart: pad them");
    } else {
        SET_FIELD(finding->message, "a fragment starts %" PRIu64 " bytes past a multiple of 16",
                  misuse->number);
        SET_FIELD(finding->help, "CUDA asks for a multiple of 32 bytes: start at a whole tile");
    }
}

static void explain_texture(const Misuse *misuse, const Texture *texture, Finding *finding) {
    const char *noun = misuse->instruction->opcode == OP_TEX ? "texture" : "surface";
    if (!texture) {
        SET_FIELD(finding->message, "a kernel uses a %s object that was never created", noun);
        SET_FIELD(finding->help, "did creating it succeed, and did its handle reach the kernel?");
    } else if (misuse->kind == MISUSE_TEXTURE_HANDLE) {
        SET_FIELD(finding->message, "a kernel uses a %s object that has been destroyed", noun);
        SET_FIELD(finding->other.label, "destroyed here");
        SET_FIELD(finding->help, "destroy it after the last launch that uses it");
    } else {
        SET_FIELD(finding->message, "this kind of fetch cannot read the texture, and gives 0");
        SET_FIELD(finding->other.label, "created here");
        SET_FIELD(finding->help,
                  "`tex1Dfetch` is for linear memory, `texCubemap` for a cubemap, and `tex1D`, "
                  "`tex2D` and `tex3D` for an array or pitched memory");
    }
}

static void on_misuse(Observer *self, const Misuse *misuse) {
    const Warp *warp = misuse->warp;
    bool is_of_fragment = misuse->kind < MISUSE_TEXTURE_HANDLE;
    const Texture *texture =
        is_of_fragment ? NULL : textures_find(&executor_of(warp)->textures, misuse->number);
    Origin other = {0};
    if (texture)
        other = misuse->kind == MISUSE_TEXTURE_HANDLE ? texture->destroyed : texture->made;
    Finding *finding = report_begin(
        report_of(self), is_of_fragment ? FINDING_UNPORTABLE_FRAGMENT : FINDING_INVALID_HANDLE,
        origin_at(warp_location(warp, misuse->instruction)), other);
    if (!finding)
        return;
    if (is_of_fragment)
        explain_fragment(misuse, finding);
    else
        explain_texture(misuse, texture, finding);
    SET_FIELD(finding->place.label, "%s is here", describe_thread(warp, misuse->lane).text);
    SET_FIELD(finding->note, "%s", describe_block(warp->block).text);
    report_send(report_of(self), finding);
}

Observer *misuse_checker_create(Report *report) {
    return checker_create(sizeof(Checker), (Observer){.misuse = on_misuse}, report);
}
