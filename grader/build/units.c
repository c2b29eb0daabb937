/* Files are compiled one by one, as `nvcc a.cu b.cu` does, so each keeps its own static names and
 * macros.
 *
 * Where device code in one file uses a function or a variable of another, the student needs
 * -rdc=true and a device link. The virtual GPU runs PTX, which has no linker, so those files are
 * compiled as one instead. The joining header keeps them apart as far as the preprocessor can, and
 * whatever still collides is a compile error, for which the build gives no verdict. */
#include "build/units.h"

#include <stdlib.h>
#include <string.h>

#include "build/file_names.h"
#include "intake/links.h"

static bool is_cuda(const SourceFile *file) {
    return string_has_suffix(file->sandbox_path, ".cu");
}

Units units_of(const Source *source, bool joined) {
    Units units = {0};
    ARRAY_PUSH(units, (Unit){&source->files.items[0], true, BUILD_VIRTUAL_OBJECT, "gpu.o",
                             BUILD_PTX, BUILD_UNOPTIMISED_PTX, "checked.cubin"});
    size_t modules = 0;
    for (size_t i = 1; i < source->files.count; i++) {
        const SourceFile *file = &source->files.items[i];
        Unit unit = {file, is_cuda(file)};
        if (!file->is_unit || (joined && unit.is_cuda))
            continue;
        const char *name = path_name(file->sandbox_path);
        SET_FIELD(unit.virtual_object, "virtual-%zu.o", units.count);
        SET_FIELD(unit.gpu_object, "gpu-%zu.o", units.count);
        SET_FIELD(unit.cubin, "checked-%zu.cubin", units.count);
        SET_FIELD(unit.ptx, "%s/%.*s.ptx", path_parent(BUILD_PTX).text,
                  (int)(strlen(name) - strlen(".cu")), name);
        /* The virtual GPU numbers them as their modules register, which is in link order. */
        modules += unit.is_cuda;
        SET_FIELD(unit.unoptimised_ptx, BUILD_UNOPTIMISED_PTX ".%zu", modules);
        ARRAY_PUSH(units, unit);
    }
    return units;
}

static bool defines(const Links *links, const char *name) {
    for (size_t i = 0; i < links->exported.count; i++)
        if (text_starts_with(links->exported.items[i], name) &&
            links->exported.items[i][strlen(name)] == '/')
            return true;
    return strings_contain(&links->private, name);
}

/* `all` has the links of each of the source's files. */
static void append_include(Text *header, const Source *source, const Links *all, size_t index) {
    Strings renamed = {0};
    STRINGS_ADD(&renamed, "main");
    for (size_t i = 0; i < all[index].private.count; i++) {
        const char *name = all[index].private.items[i];
        for (size_t j = 0; j < source->files.count && !strings_contain(&renamed, name); j++)
            if (j != index && defines(&all[j], name))
                STRINGS_ADD(&renamed, name);
    }
    const Strings *macros = &all[index].macros;
    for (size_t i = 0; i < renamed.count; i++)
        text_format(header, "#define %s %s_in_file_%zu\n", renamed.items[i], renamed.items[i],
                    index);
    for (size_t i = 0; i < macros->count; i++)
        text_format(header, "#pragma push_macro(\"%s\")\n", macros->items[i]);
    text_format(header, "#include \"%s\"\n",
                source->files.items[index].sandbox_path + strlen(SANDBOX_WORK "/"));
    for (size_t i = 0; i < macros->count; i++)
        text_format(header, "#pragma pop_macro(\"%s\")\n", macros->items[i]);
    for (size_t i = 0; i < renamed.count; i++)
        text_format(header, "#undef %s\n", renamed.items[i]);
    strings_free(&renamed);
}

char *units_joining_header(const Source *source) {
    Links *all = alloc_zeroed(source->files.count, sizeof *all);
    for (size_t i = 0; i < source->files.count; i++)
        if (i == 0 || source->files.items[i].is_unit)
            all[i] = links_of(source->files.items[i].text);
    Text header = {0};
    for (size_t i = 1; i < source->files.count; i++)
        if (source->files.items[i].is_unit && is_cuda(&source->files.items[i]))
            append_include(&header, source, all, i);
    for (size_t i = 0; i < source->files.count; i++)
        links_free(&all[i]);
    free(all);
    return text_take(&header);
}

bool units_share_device_code(const Task *finished) {
    static const char *const signs[] = {"Unresolved extern function",
                                        "is treated as a static definition", NULL};
    return string_has_any(text_string(&finished->output), signs);
}

bool units_ptx_is_incomplete(const char *ptx) {
    static const char *const signs[] = {" _Z", " .global ", " .const ", " .entry ", NULL};
    bool is_incomplete = false;
    for (const char *line = strstr(ptx, "\n.extern "); line && !is_incomplete;
         line = strstr(line + 1, "\n.extern ")) {
        char *declaration = alloc_substring(line, strcspn(line + 1, "\n") + 1);
        is_incomplete = string_has_any(declaration, signs) && !strstr(declaration, " .shared ");
        free(declaration);
    }
    return is_incomplete;
}
