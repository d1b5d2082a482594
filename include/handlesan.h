/* Lets a program talk to handlesan. It works from C and C++, needs no link flag, and does nothing
 * when handlesan is not loaded. MIT licence: copy it into your project. */
#ifndef HANDLESAN_H
#define HANDLESAN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Only a handle's address is used, so gcc need not warn that its memory is not initialised. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define HANDLESAN_ADDRESS_(position) __attribute__((access(none, position)))
#else
#define HANDLESAN_ADDRESS_(position)
#endif

#define HANDLESAN_INTERFACE_NAME_ "handlesan_interface_1"

enum handlesan_annotation {
    HANDLESAN_CREATED_,
    HANDLESAN_RETAINED_,
    HANDLESAN_RELEASED_,
    HANDLESAN_DESTROYED_,
    HANDLESAN_USED_,
    HANDLESAN_RUNTIME_STARTED_,
    HANDLESAN_RUNTIME_STOPPED_
};

/* Members are only ever added, at the end. */
struct handlesan_interface {
    size_t size;
    void (*ignore)(const void *handle) HANDLESAN_ADDRESS_(1);
    void (*disable)(void);
    void (*enable)(void);
    void (*annotate)(enum handlesan_annotation what, const char *runtime, const char *type,
                     const void *handle) HANDLESAN_ADDRESS_(4);
    void (*scope_begin)(const char *name);
    size_t (*scope_end)(void);
    void (*checkpoint)(const char *name);
    void (*scope_pause)(void);
    void (*scope_resume)(void);
};

/* Weak, so that a C library which keeps dlsym in libdl needs no -ldl: handlesan defines it. */
extern void *handlesan_dlsym_(void *, const char *) __asm__("dlsym") __attribute__((weak));
extern char *handlesan_dlerror_(void) __asm__("dlerror") __attribute__((weak));

static inline const struct handlesan_interface *handlesan_interface_(void) {
    static const struct handlesan_interface absent = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    static const struct handlesan_interface *cached;
    const struct handlesan_interface *found = __atomic_load_n(&cached, __ATOMIC_RELAXED);
    if (!found) {
        if (handlesan_dlsym_)
            found =
                (const struct handlesan_interface *)handlesan_dlsym_(0, HANDLESAN_INTERFACE_NAME_);
        if (!found && handlesan_dlerror_)
            handlesan_dlerror_();
        found = found ? found : &absent;
        __atomic_store_n(&cached, found, __ATOMIC_RELAXED);
    }
    return found;
}

#define HANDLESAN_HAS_(shim, member)                                                               \
    ((shim)->size > offsetof(struct handlesan_interface, member) && (shim)->member)
#define HANDLESAN_CALL_(member, arguments)                                                         \
    do {                                                                                           \
        const struct handlesan_interface *shim_ = handlesan_interface_();                          \
        if (HANDLESAN_HAS_(shim_, member))                                                         \
            shim_->member arguments;                                                               \
    } while (0)

/* What this thread makes from here should be gone by the matching end. Scopes nest. The name is
 * copied. */
static inline void handlesan_scope_begin(const char *name) {
    HANDLESAN_CALL_(scope_begin, (name));
}

/* Returns how many of the handles made in the scope are still alive. */
static inline size_t handlesan_scope_end(void) {
    const struct handlesan_interface *shim = handlesan_interface_();
    return HANDLESAN_HAS_(shim, scope_end) ? shim->scope_end() : 0;
}

/* What this thread makes until the matching resume is no part of the scope that it is in, like a
 * fixture that several tests share. It can still leak, or grow. These nest. */
static inline void handlesan_scope_pause(void) {
    HANDLESAN_CALL_(scope_pause, ());
}

static inline void handlesan_scope_resume(void) {
    HANDLESAN_CALL_(scope_resume, ());
}

/* One iteration, test or frame has ended. */
static inline void handlesan_checkpoint(const char *name) {
    HANDLESAN_CALL_(checkpoint, (name));
}

/* This handle is kept on purpose, and is no leak. */
HANDLESAN_ADDRESS_(1)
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

/* A program's own handles, under the API `user`. `type` is the name that reports give the handle.
 * `runtime` names what it belongs to, and is NULL if that has no start and stop. Both are copied.
 */

/* After making it. It has one reference. */
HANDLESAN_ADDRESS_(3)
static inline void handlesan_created(const char *runtime, const char *type, const void *handle) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_CREATED_, runtime, type, handle));
}

HANDLESAN_ADDRESS_(3)
static inline void handlesan_retained(const char *runtime, const char *type, const void *handle) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_RETAINED_, runtime, type, handle));
}

/* Before giving up a reference, since its address may be reused at once. */
HANDLESAN_ADDRESS_(3)
static inline void handlesan_released(const char *runtime, const char *type, const void *handle) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_RELEASED_, runtime, type, handle));
}

/* Before ending it, however many references it has. */
HANDLESAN_ADDRESS_(3)
static inline void handlesan_destroyed(const char *runtime, const char *type, const void *handle) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_DESTROYED_, runtime, type, handle));
}

/* With no type and no handle, a use of the runtime itself. */
HANDLESAN_ADDRESS_(3)
static inline void handlesan_used(const char *runtime, const char *type, const void *handle) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_USED_, runtime, type, handle));
}

/* These are counted. After the last stop, the runtime and its handles must not be used, so a start
 * goes before what it makes, and a stop after what it releases. */
static inline void handlesan_runtime_started(const char *runtime) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_RUNTIME_STARTED_, runtime, 0, 0));
}

static inline void handlesan_runtime_stopped(const char *runtime) {
    HANDLESAN_CALL_(annotate, (HANDLESAN_RUNTIME_STOPPED_, runtime, 0, 0));
}

#ifdef __cplusplus
}
#endif

#endif
