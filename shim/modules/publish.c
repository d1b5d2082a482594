#include "shim/modules/publish.h"

#include "shim/base/libc.h"
#include "shim/base/system.h"
#include "shim/ledger/interned.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>

static struct slice program_path(void) {
    static char path[PATH_MAX];
    int saved = errno;
    /* AT_BASE is 0 if the program was started as `ld.so PROGRAM`. /proc/self/exe is then the
     * loader, which has put the program's path in AT_EXECFN. --argv0 can replace argv[0]. */
    long length = HS_LIBC(getauxval)(AT_BASE)
                      ? HS_SYS(readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path)
                      : 0;
    const char *started = (const char *)HS_LIBC(getauxval)(AT_EXECFN);
    errno = saved;
    if (length > 0)
        return (struct slice){path, (size_t)length};
    struct hs_text text = HS_TEXT(path);
    hs_add_absolute(&text, slice_of(started ? started : program_invocation_name));
    return slice_of(path);
}

static ledger_id build_id_text(struct hs_ledger *ledger, const struct hs_module *module) {
    char digits[2 * HS_MAX_BUILD_ID + 1];
    struct hs_text text = HS_TEXT(digits);
    for (size_t i = 0; i < module->build_id_size; i++) {
        hs_add_number(&text, module->build_id[i] >> 4, 16);
        hs_add_number(&text, module->build_id[i] & 15, 16);
    }
    return text.length ? hs_text_id_locked(ledger, slice_of(digits)) : 0;
}

/* crtbegin.o gives every module one destructor function, which only runs the registered ones. */
static uint32_t destructor_flag(const struct hs_module *module) {
    bool has_any = module->pending_destructors > 0 || module->elf.fini_count > 1;
    return has_any && !module->is_system ? LEDGER_MODULE_HAS_DESTRUCTORS : 0;
}

static ledger_id publish(struct hs_ledger *ledger, struct hs_module *module) {
    ledger_id id = hs_remembered_id(ledger, &module->cached_id);
    struct ledger_module *record = id ? NULL : HS_NEW_RECORD(ledger, *record, 0, &id);
    if (record) {
        bool is_program = !module->path[0];
        record->flags = (is_program ? LEDGER_MODULE_PROGRAM : 0) |
                        (module->root ? LEDGER_MODULE_DLOPENED : 0) |
                        (module->is_driver ? LEDGER_MODULE_DRIVER : 0) | destructor_flag(module);
        record->path =
            hs_text_id_locked(ledger, is_program ? program_path() : slice_of(module->path));
        record->build_id = build_id_text(ledger, module);
        record->api = module->api ? hs_text_id_locked(ledger, slice_of(module->api->name)) : 0;
        hs_publish_record(&record->record, LEDGER_MODULE);
        hs_remember_id(ledger, &module->cached_id, id);
    }
    return id;
}

ledger_id hs_module_id(struct hs_ledger *ledger, struct hs_module *module) {
    ledger_id id = module ? hs_remembered_id(ledger, &module->cached_id) : 0;
    if (id || !module)
        return id;
    hs_lock(&ledger->index_lock);
    id = publish(ledger, module);
    hs_unlock(&ledger->index_lock);
    return id;
}

void hs_publish_destructors(struct hs_ledger *ledger, struct hs_module *module) {
    ledger_id id = hs_remembered_id(ledger, &module->cached_id);
    if (id) {
        struct ledger_module *record = (struct ledger_module *)hs_ledger_record(ledger, id);
        __atomic_or_fetch(&record->flags, destructor_flag(module), __ATOMIC_RELAXED);
    }
}
