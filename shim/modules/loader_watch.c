#include "shim/modules/loader_watch.h"

#include "shim/base/libc.h"
#include "shim/base/system.h"
#include "shim/modules/imports.h"
#include "shim/modules/resolve.h"

#include <pthread.h>

static _Atomic enum { UNTRIED, WATCHING, FAILED } state;
static _Atomic(hs_code) allocator;
static _Atomic(const pthread_mutex_t *) loader_lock;

/* Other threads may be taking the loader's locks meanwhile. */
static int owner_of(const pthread_mutex_t *mutex) {
    return __atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED);
}

/* The loader allocates in each dlsym that fails, and a system call would take longer than all of
 * that. The C library knows the thread's id, and gives it out as part of its clock's number. */
static long own_thread_id(void) {
    enum { CLOCK_KIND_BITS = 3 };
    clockid_t clock;
    __typeof__(pthread_getcpuclockid) *get_clock = HS_LIBC(pthread_getcpuclockid);
    return get_clock && get_clock(HS_LIBC(pthread_self)(), &clock) == 0 ? ~clock >> CLOCK_KIND_BITS
                                                                        : HS_SYS(gettid);
}

/* The layout of _rtld_global is private. The lock is the first recursive mutex in it that this
 * thread owns. */
static const pthread_mutex_t *find_lock(const struct hs_module *loader) {
    const Elf64_Sym *globals = hs_elf_find(&loader->elf, "_rtld_global", NULL);
    long self = own_thread_id();
    for (size_t at = 0; globals && at + sizeof(pthread_mutex_t) <= globals->st_size;
         at += _Alignof(pthread_mutex_t)) {
        const pthread_mutex_t *mutex =
            (const pthread_mutex_t *)(loader->elf.base + globals->st_value + at);
        if (owner_of(mutex) == self && mutex->__data.__kind == PTHREAD_MUTEX_RECURSIVE &&
            mutex->__data.__count)
            return mutex;
    }
    return NULL;
}

/* The pointer is a GOT slot before glibc 2.32, and an unexported variable since. */
static uintptr_t *find_pointer(const struct hs_module *loader, uintptr_t value) {
    for (size_t i = 0; i < loader->segment_count; i++) {
        const Elf64_Phdr *segment = &loader->segments[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        uintptr_t start = loader->elf.base + segment->p_vaddr, end = start + segment->p_filesz;
        for (uintptr_t at = (start + sizeof at - 1) & -sizeof at; at + sizeof at <= end;
             at += sizeof at) {
            if (*(const uintptr_t *)at == value)
                return (uintptr_t *)at;
        }
    }
    return NULL;
}

static bool install(hs_code entry) {
    const struct hs_module *loader = hs_module_at(_r_debug.r_brk);
    struct hs_symbol symbol = hs_resolve(hs_modules, "malloc", NULL);
    /* A program that names _r_debug may have a copy of it, which the loader does not update. */
    if (!loader || !symbol.module || !hs_module_has(loader, (uintptr_t)&_r_debug))
        return false;
    allocator = (hs_code)hs_symbol_address(symbol);
    loader_lock = find_lock(loader);
    uintptr_t *pointer = find_pointer(loader, hs_symbol_address(symbol));
    return loader_lock && pointer && hs_write_slot(loader, pointer, (uintptr_t)entry);
}

void hs_watch_loader(hs_code entry) {
    if (state == UNTRIED)
        state = install(entry) ? WATCHING : FAILED;
}

bool hs_is_watching_loader(void) {
    return state == WATCHING;
}

hs_code hs_loader_allocator(void) {
    return allocator;
}

bool hs_holds_loader_lock(void) {
    int owner = owner_of(loader_lock);
    return owner && owner == own_thread_id();
}
