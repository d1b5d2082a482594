/* Lets a program talk to handlesan. It works from C and C++, needs no link flag, and does nothing
 * when handlesan is not loaded. MIT licence: copy it into your project. */
#ifndef HANDLESAN_H
#define HANDLESAN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Members are only ever added, at the end. */
struct handlesan_interface {
    size_t size;
    void (*ignore)(const void *handle);
    void (*disable)(void);
    void (*enable)(void);
};

/* Weak, so that a C library which keeps dlsym in libdl needs no -ldl: handlesan defines it. */
extern void *handlesan_dlsym_(void *, const char *) __asm__("dlsym") __attribute__((weak));
extern char *handlesan_dlerror_(void) __asm__("dlerror") __attribute__((weak));

static inline const struct handlesan_interface *handlesan_interface_(void) {
    static const struct handlesan_interface absent = {0, 0, 0, 0};
    static const struct handlesan_interface *cached;
    const struct handlesan_interface *found = __atomic_load_n(&cached, __ATOMIC_RELAXED);
    if (!found) {
        if (handlesan_dlsym_)
            found =
                (const struct handlesan_interface *)handlesan_dlsym_(0, "handlesan_interface_1");
        if (!found && handlesan_dlerror_)
            handlesan_dlerror_();
        found = found ? found : &absent;
        __atomic_store_n(&cached, found, __ATOMIC_RELAXED);
    }
    return found;
}

#define HANDLESAN_CALL_(member, arguments)                                                         \
    do {                                                                                           \
        const struct handlesan_interface *shim_ = handlesan_interface_();                          \
        if (shim_->size > offsetof(struct handlesan_interface, member) && shim_->member)           \
            shim_->member arguments;                                                               \
    } while (0)

/* This handle is kept on purpose, and is no leak. */
static inline void handlesan_ignore(const void *handle) {
    HANDLESAN_CALL_(ignore, (handle));
}

/* So is all that this thread makes until the matching handlesan_enable. These nest. */
static inline void handlesan_disable(void) {
    HANDLESAN_CALL_(disable, ());
}

static inline void handlesan_enable(void) {
    HANDLESAN_CALL_(enable, ());
}

#ifdef __cplusplus
}
#endif

#endif
