/* The effect words for a launch in CUDA and HIP. A launch does not say how many arguments it has,
 * or which are pointers, so the hooks ask the runtime once for each kernel. Include it after
 * hooks/common/stream_words.h. */
#ifndef HANDLESAN_LAUNCH_WORDS_H
#define HANDLESAN_LAUNCH_WORDS_H

#include "hooks/common/mangled_parameters.h"
#include "hooks/common/stream_words.h"

#include <errno.h>

/* A kernel is a handle, or the address of the host function that the compiler made for it. */
NAMED_TYPE(host_function, "host function", 0);
#define HOST_FUNCTION(address) AS(host_function, address)

/* --- The folder defines these. They must leave the program's last error as it is. */

/* The runtime's own handle for a host function; or `kernel` itself. Its value is 0 if the runtime
 * has none, and it is no handle if the runtime cannot be asked just now. */
static struct hs_handle resolve_kernel(struct hs_call *call, struct hs_handle kernel);
/* NULL if it is not known. */
static const char *name_of_kernel(struct hs_call *call, struct hs_handle kernel);

struct placement {
    size_t offset, bytes;
};
/* Where a parameter lies in a buffer of arguments. `bytes` is 0 if there is no such parameter, or
 * if the runtime cannot say. */
static struct placement place_parameter(struct hs_call *call, struct hs_handle kernel,
                                        size_t index);

/* --- Where a kernel's pointers are */

struct layout {
    uint64_t indexes; /* a bit for each parameter that is a pointer */
    uint64_t words;   /* a bit for the word that each of the first of those has in a buffer */
};

/* The layout of a kernel with a C name, on a runtime that shows nothing else. */
static const struct layout unknown_layout = {0, UINT64_MAX};

/* A C name has no types, so each parameter of a pointer's size then counts as one. */
static struct layout ask_for_layout(struct hs_call *call, struct hs_handle kernel) {
    enum { WORD = sizeof(void *) };
    const char *name = name_of_kernel(call, kernel);
    struct parameters typed;
    bool is_typed = read_parameters(name ? name : "", &typed), is_placed = true;
    struct layout layout = {0};
    for (size_t index = 0, end = 0; index < (is_typed ? typed.count : MOST_PARAMETERS); index++) {
        struct placement place = place_parameter(call, kernel, index);
        if (!is_typed && !place.bytes)
            return index ? layout : unknown_layout;
        size_t bytes = is_typed ? typed.items[index].bytes : 0;
        if (!place.bytes && bytes)
            place = (struct placement){(end + bytes - 1) / bytes * bytes, bytes};
        end = place.offset + place.bytes;
        is_placed &= place.bytes && end <= (size_t)MOST_PARAMETERS * WORD;
        if (place.bytes != WORD || place.offset % WORD ||
            (is_typed && !typed.items[index].is_pointer))
            continue;
        layout.indexes |= UINT64_C(1) << index;
        layout.words |= is_placed ? UINT64_C(1) << place.offset / WORD : 0;
    }
    return layout;
}

/* Once code has been unloaded, another kernel may have the same handle or address. With the old
 * layout, the hooks would read past its arguments. */
static _Atomic uint64_t code_unloads;
#define WAITS_AND_UNLOADS_CODE()                                                                   \
    (BEFORE(code_unloads++), AFTER(code_unloads++), WAITS_FOR_THE_DEVICE())

enum { LAYOUT_BITS = 11 };

/* A reader discards what it read if `version` was odd, or has changed. */
static struct cached_layout {
    _Atomic uint64_t version, kernel, unloads, indexes, words;
} cached_layouts[1 << LAYOUT_BITS];

static struct cached_layout *cached_layout_of(uint64_t kernel, size_t probe) {
    size_t hash = kernel * 0x9e3779b97f4a7c15U >> (64 - LAYOUT_BITS);
    return &cached_layouts[(hash + probe) % (1 << LAYOUT_BITS)];
}

__attribute__((noinline)) static struct layout learn_layout(struct hs_call *call,
                                                            struct hs_handle kernel,
                                                            struct cached_layout *entry,
                                                            uint64_t unloads) {
    /* The runtime may crash on a dead kernel or after its teardown, and the report must say why. */
    if (kernel.type != &host_function)
        hs_use(call, kernel);
    if (call->role != HS_NO_ROLE || call->has_suspicion)
        return (struct layout){0};
    int saved_errno = errno;
    struct hs_handle resolved = resolve_kernel(call, kernel);
    struct layout layout = resolved.type ? ask_for_layout(call, resolved) : (struct layout){0};
    errno = saved_errno;
    uint64_t version = entry->version & ~UINT64_C(1);
    if (resolved.type && atomic_compare_exchange_strong(&entry->version, &version, version + 1)) {
        entry->kernel = kernel.value;
        entry->unloads = unloads;
        entry->indexes = layout.indexes;
        entry->words = layout.words;
        entry->version++;
    }
    return layout;
}

static inline uint64_t unloads_so_far(void) {
    return hs_unloaded_libraries() + code_unloads;
}

/* Returns false if the entry is another kernel's, is out of date, or is being changed. */
static inline bool read_layout(const struct cached_layout *entry, uint64_t kernel, uint64_t unloads,
                               struct layout *layout) {
    uint64_t version = entry->version & ~UINT64_C(1);
    if (entry->kernel != kernel || entry->unloads != unloads)
        return false;
    *layout = (struct layout){entry->indexes, entry->words};
    return entry->version == version;
}

static struct layout layout_of(struct hs_call *call, struct hs_handle kernel) {
    enum { PROBES = 4 };
    uint64_t unloads = unloads_so_far();
    struct cached_layout *entry = NULL;
    for (size_t probe = 0; probe < PROBES; probe++) {
        struct layout layout;
        entry = cached_layout_of(kernel.value, probe);
        if (read_layout(entry, kernel.value, unloads, &layout))
            return layout;
        if (!entry->kernel || entry->unloads != unloads)
            break;
    }
    return learn_layout(call, kernel, entry, unloads);
}

/* --- A launch's arguments */

struct launch {
    struct hs_handle kernel;
    void *const *arguments; /* the address of each, or NULL */
    void *const *extra;     /* or else a list that names a buffer with them all */
};

struct argument_buffer {
    const char *start;
    size_t bytes;
};

static struct argument_buffer buffer_in(void *const *extra) {
    enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2 }; /* the same in both APIs, unlike the list's end */
    struct argument_buffer buffer = {0};
    for (; (uintptr_t)extra[0] == BUFFER_POINTER || (uintptr_t)extra[0] == BUFFER_SIZE;
         extra += 2) {
        if ((uintptr_t)extra[0] == BUFFER_POINTER)
            buffer.start = extra[1];
        else if (extra[1])
            memcpy(&buffer.bytes, extra[1], sizeof buffer.bytes);
    }
    return buffer.start ? buffer : (struct argument_buffer){0};
}

static struct hs_handle pointer_at(const void *argument) {
    uint64_t address = 0;
    if (argument)
        __builtin_memcpy(&address, argument, sizeof address);
    return MEMORY(address);
}

static size_t take_lowest_bit(uint64_t *bits) {
    size_t index = (size_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return index;
}

/* With no layout, a word may be two numbers, or padding with half of an old pointer in it. So it
 * counts only if it is the very start of a block. The hooks cannot tell which argument it is. */
static void visit_unknown_buffer(struct hs_call *call, struct argument_buffer buffer,
                                 const uintptr_t *stream) {
    for (size_t offset = 0; offset + sizeof(void *) <= buffer.bytes; offset += sizeof(void *)) {
        struct hs_handle word = pointer_at(buffer.start + offset);
        if (hs_block_around(call, word).start.value != word.value)
            continue;
        if (stream) {
            struct hs_submission work;
            submit_on(call, *stream, &work);
            need_block_at(call, &work, word.value, 1);
        } else {
            hs_use_device_memory(call, word, 1);
        }
    }
}

/* Before the launch, with no `stream`, this checks the pointers. After it, it notes the work. */
static void visit_arguments(struct hs_call *call, const struct launch *launch,
                            const uintptr_t *stream) {
    if (!hs_follows_work(call) || !launch->kernel.value || !(launch->arguments || launch->extra))
        return;
    struct layout layout = layout_of(call, launch->kernel);
    struct argument_buffer buffer =
        launch->arguments ? (struct argument_buffer){0} : buffer_in(launch->extra);
    if (!layout.indexes && layout.words)
        visit_unknown_buffer(call, buffer, stream);

    _Static_assert((int)MOST_PARAMETERS <= HS_MOST_GIVEN_ARGUMENTS, "the shim takes them all");
    struct hs_handle pointers[MOST_PARAMETERS];
    size_t count = 0;
    bool matters = !stream;
    while (layout.indexes && (launch->arguments || layout.words)) {
        size_t index = take_lowest_bit(&layout.indexes);
        size_t offset = launch->arguments ? 0 : take_lowest_bit(&layout.words) * sizeof(void *);
        while (count < index)
            pointers[count++] = NO_HANDLE;
        pointers[count++] =
            pointer_at(launch->arguments                         ? launch->arguments[index]
                       : offset + sizeof(void *) <= buffer.bytes ? buffer.start + offset
                                                                 : NULL);
        matters = matters || may_be_freed_early(type_at(call, pointers[index].value));
    }
    if (!count || !matters)
        return;
    if (stream) {
        struct hs_submission work;
        submit_on(call, *stream, &work);
        hs_need_arguments(call, &work, pointers, count);
    } else {
        hs_use_arguments(call, pointers, count);
    }
}

/* False for nearly every launch: the kernel's layout is at hand, and no pointer is into a freed
 * block. */
static inline bool may_have_findings(struct hs_call *call, uint64_t kernel,
                                     void *const *arguments) {
    struct layout layout;
    uint64_t unloads = unloads_so_far();
    return !arguments || !read_layout(cached_layout_of(kernel, 0), kernel, unloads, &layout) ||
           hs_has_freed_pointer(call, MEMORY(0).type, arguments, layout.indexes);
}

#define HS_LAUNCH(kernel, arguments, extra) (&(struct launch){HANDLE(kernel), arguments, extra})
#define LAUNCHES_ON(stream, kernel, arguments, extra)                                              \
    (QUEUES_ON(stream),                                                                            \
     BEFORE(hs_follows_work(call) && may_have_findings(call, HANDLE(kernel).value, arguments)      \
                ? visit_arguments(call, HS_LAUNCH(kernel, arguments, extra), NULL)                 \
                : (void)0),                                                                        \
     ON_SUCCESS(follows_work ? visit_arguments(call, HS_LAUNCH(kernel, arguments, extra),          \
                                               &(uintptr_t){(uintptr_t)(stream)})                  \
                             : (void)0))
#define WITHOUT_A_BUFFER NULL

#endif
