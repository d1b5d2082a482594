#include "shim/publish.h"

#include "common/text.h"
#include "shim/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>

ledger_id hs_find_interned(struct hs_interned *index, struct slice key) {
    struct hs_interned *entry;
    HASH_FIND(hh, index, key.start, key.length, entry);
    return entry ? entry->id : 0;
}

void hs_add_interned(struct hs_tracker *tracker, struct hs_interned **index, struct slice key,
                     ledger_id id) {
    struct hs_arena *arena = &tracker->arena;
    struct hs_interned *entry = hs_tracker_keep(tracker, arena, sizeof *entry);
    if (entry) {
        entry->id = id;
        HASH_ADD_KEYPTR(hh, *index, key.start, key.length, entry);
    }
}

ledger_id hs_text_id_locked(struct hs_tracker *tracker, struct slice text) {
    text.length = text.length < LEDGER_MAX_TEXT ? text.length : LEDGER_MAX_TEXT;
    ledger_id id = hs_find_interned(tracker->texts, text);
    struct ledger_text *record =
        id ? NULL : HS_NEW_RECORD(&tracker->ledger, *record, text.length + 1, &id);
    if (record) {
        record->length = (uint32_t)text.length;
        memcpy(record->bytes, text.start, text.length);
        hs_publish_record(&record->record, LEDGER_TEXT);
        hs_add_interned(tracker, &tracker->texts, (struct slice){record->bytes, text.length}, id);
    }
    return id;
}

ledger_id hs_text_id(struct hs_tracker *tracker, struct slice text) {
    hs_lock(&tracker->lock);
    ledger_id id = hs_text_id_locked(tracker, text);
    hs_unlock(&tracker->lock);
    return id;
}

ledger_id hs_new_lined_records(struct hs_tracker *tracker, size_t size, size_t count) {
    enum { LINE = 64 / 8 };
    size_t words = size / 8, total = (words * count + LINE - 1) / LINE * LINE + LINE;
    ledger_id start;
    struct ledger_record *whole = hs_new_record(&tracker->ledger, total * 8, &start);
    if (!whole)
        return 0;
    /* It is cut up from the end, so that a reader can always step through it. */
    ledger_id first = start / LINE * LINE + LINE, end = first + (ledger_id)(words * count);
    if (end < start + total)
        hs_record(&tracker->ledger, end)->words = (uint16_t)(start + total - end);
    for (size_t i = 0; i < count; i++)
        hs_record(&tracker->ledger, first + (ledger_id)(i * words))->words = (uint16_t)words;
    __atomic_store_n(&whole->words, (uint16_t)(first - start), __ATOMIC_RELEASE);
    return first;
}

ledger_id hs_publish_type(struct hs_tracker *tracker, struct hs_type *type) {
    hs_lock(&tracker->lock);
    ledger_id id = hs_remembered_id(tracker, &type->published);
    struct ledger_type *record = id ? NULL : HS_NEW_RECORD(&tracker->ledger, *record, 0, &id);
    if (record) {
        /* A driver frees its compiler's state when it likes, which may be after the exit. */
        bool is_cached = (type->flags & HS_CACHED) || type->api->layer == HS_COMPILER;
        record->flags = (type->flags & HS_COUNTED ? LEDGER_TYPE_COUNTED : 0) |
                        (is_cached ? LEDGER_TYPE_CACHED : 0);
        record->api = hs_text_id_locked(tracker, slice_of(type->api->name));
        record->name = hs_text_id_locked(tracker, slice_of(type->name));
        if (type->runtime_name)
            record->runtime = hs_text_id_locked(tracker, slice_of(type->runtime_name));
        hs_publish_record(&record->record, LEDGER_TYPE);
        hs_remember_id(tracker, &type->published, id);
        struct hs_seen_type *seen = hs_tracker_keep(tracker, &tracker->arena, sizeof *seen);
        if (seen) {
            *seen = (struct hs_seen_type){tracker->types, type};
            tracker->types = seen;
        }
    }
    hs_unlock(&tracker->lock);
    return id;
}

static struct slice program_path(void) {
    static char path[PATH_MAX];
    int saved = errno;
    /* With no separate loader, the loader was run as the program, and /proc names that. */
    long length = HS_LIBC(getauxval)(AT_BASE)
                      ? HS_SYS(readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path)
                      : 0;
    errno = saved;
    if (length > 0)
        return (struct slice){path, (size_t)length};
    struct hs_text text = HS_TEXT(path);
    hs_add_absolute(&text, slice_of(program_invocation_name));
    return slice_of(path);
}

static ledger_id build_id_text(struct hs_tracker *tracker, const struct hs_module *module) {
    char digits[2 * HS_MAX_BUILD_ID + 1];
    struct hs_text text = HS_TEXT(digits);
    for (size_t i = 0; i < module->build_id_size; i++) {
        hs_add_number(&text, module->build_id[i] >> 4, 16);
        hs_add_number(&text, module->build_id[i] & 15, 16);
    }
    return text.length ? hs_text_id_locked(tracker, slice_of(digits)) : 0;
}

ledger_id hs_module_id_locked(struct hs_tracker *tracker, struct hs_module *module) {
    if (!module)
        return 0;
    ledger_id id = hs_remembered_id(tracker, &module->published);
    struct ledger_module *record = id ? NULL : HS_NEW_RECORD(&tracker->ledger, *record, 0, &id);
    if (record) {
        bool is_program = !module->path[0];
        record->flags =
            (is_program ? LEDGER_MODULE_PROGRAM : 0) | (module->root ? LEDGER_MODULE_DLOPENED : 0);
        record->path =
            hs_text_id_locked(tracker, is_program ? program_path() : slice_of(module->path));
        record->build_id = build_id_text(tracker, module);
        record->api = module->api ? hs_text_id_locked(tracker, slice_of(module->api->name)) : 0;
        hs_publish_record(&record->record, LEDGER_MODULE);
        hs_remember_id(tracker, &module->published, id);
    }
    return id;
}
