#include "tests/fuzz/fuzz.h"

#include "common/ledger_memory.h"
#include "tests/unit/fake_ledger.h"

#define ADD(name, kind)                                                                            \
    ((struct ledger_##name *)fake_record(fake, kind, sizeof(struct ledger_##name)))

enum { POINTS = 16 };

/* Two frames, so that calls can be told apart by their callers. */
static ledger_id nested_site(struct fake *fake, const char *call, uint64_t offset) {
    const struct ledger_frame frames[] = {{offset, fake->program}, {offset / 2, fake->program}};
    return fake_stack(fake, call, frames, sizeof frames / sizeof *frames);
}

static void move_into_destructor(struct fake *fake, ledger_id id, enum ledger_destructor kind) {
    struct ledger_site *site = (struct ledger_site *)((uint64_t *)fake->header + id);
    site->phase = LEDGER_EXIT;
    site->destructor = kind;
    site->library = fake->program;
    site->destructor_entry = (struct ledger_frame){kind, fake->program};
}

static void add_handles(struct fake *fake, ledger_id site) {
    struct ledger_handle *context = fake_handle(fake, fake->context, site);
    struct ledger_handle *child = fake_handle(fake, fake->module, site);
    fake_handle(fake, fake->context, fake_python_site(fake, "Make", 4));
    child->parent = fake_link(fake, context);
    child->relation = LEDGER_DIES_WITH;
    struct ledger_handle *inner = fake_handle(fake, fake->module, site);
    inner->owner = fake_link(fake, child);
    struct ledger_parent *second = ADD(parent, LEDGER_PARENT);
    second->relation = LEDGER_DIES_WITH;
    second->handle = fake_link(fake, inner);
    second->parent = fake_link(fake, context);
    inner->flags |= LEDGER_HANDLE_INTERNAL;

    context->references = context->own_references = 2;
    context->steps = 3;
    for (uint32_t step = 1; step <= context->steps; step++) {
        ledger_id place = nested_site(fake, step == 2 ? "Release" : "Retain", 20 + step);
        struct ledger_tally *tally = ADD(tally, LEDGER_TALLY);
        tally->is_release = step == 2;
        tally->handle = fake_link(fake, context);
        tally->site = place;
        tally->count = tally->thread = 1;
        tally->first_step = tally->last_step = step;
    }
    struct ledger_step *retain = ADD(step, LEDGER_STEP);
    retain->number = retain->thread = 1;
    retain->site = nested_site(fake, "Retain", 24);
    child->steps = LEDGER_SHARED_STEPS | fake_id(fake, retain);
}

static void add_misuses(struct fake *fake) {
    const struct ledger_misuse *first =
        fake_misuse(fake, LEDGER_DOUBLE_RELEASE, LEDGER_WAS_RELEASED, 30);
    move_into_destructor(fake, first->incident.site, LEDGER_FINI_FUNCTION);
    move_into_destructor(fake, first->incident.ended, LEDGER_STATIC_DESTRUCTOR);
    for (int kind = LEDGER_USE_AFTER_DESTROY; kind < LEDGER_MISUSE_KIND_COUNT; kind++) {
        struct ledger_misuse *misuse = ADD(misuse, LEDGER_MISUSE);
        *misuse = *first;
        misuse->incident.kind = kind;
    }
    struct ledger_thread *thread = fake_thread(fake, 1);
    thread->suspicion = first->incident;
    thread->exiting = true;
    thread->destructor = LEDGER_FINI_FUNCTION;
    thread->destructor_entry.module = fake->program;
    thread->call_site = first->incident.site;
    thread->call = fake_text(fake, "UseContext");
}

static void add_events(struct fake *fake, ledger_id site, ledger_id library) {
    ledger_id api = fake_text(fake, "llvm");
    for (int kind = LEDGER_RUNTIME_STARTED; kind <= LEDGER_EXIT_FINISHED; kind++) {
        struct ledger_event *event = ADD(event, LEDGER_EVENT);
        event->event = event->order = kind;
        event->phase = kind < LEDGER_EXIT_BEGAN ? LEDGER_MAIN : LEDGER_EXIT;
        event->api = api;
        event->module = library;
        event->site = site;
    }
    struct ledger_untracked *untracked = ADD(untracked, LEDGER_UNTRACKED);
    untracked->api = api;
    untracked->reason = untracked->module_path = fake_text(fake, "/nonexistent/why");
}

static void rise(struct ledger_amount *lows) {
    for (uint64_t point = 0; point < POINTS; point++)
        lows[point] = (struct ledger_amount){point * 100, point << 24};
}

static struct ledger_origin *add_origin(struct fake *fake, ledger_id type, ledger_id site) {
    struct ledger_series *series = ADD(series, LEDGER_SERIES);
    rise(series->lows);
    struct ledger_origin *origin = ADD(origin, LEDGER_ORIGIN);
    origin->site = site;
    origin->type = type;
    origin->series = fake_id(fake, series);
    origin->live = series->lows[POINTS - 1];
    return origin;
}

static void add_growth(struct fake *fake, ledger_id site) {
    fake->header->history = fake->header->heap_history = (struct ledger_history){
        .ticks = POINTS, .stride = 1, .points = POINTS, .has_checkpoints = true};
    fake->header->heap = (struct ledger_heap){
        .interval = DEFAULT_HEAP_INTERVAL, .samples = 9999, .has_hooked_calls = 1};
    struct ledger_type *heap = ADD(type, LEDGER_TYPE);
    heap->api = heap->name = fake_text(fake, HEAP_API_NAME);
    ledger_id holder = fake_id(fake, add_origin(fake, fake->context, site));
    ledger_id allocation = fake_site(fake, "malloc", 40);
    add_origin(fake, fake_id(fake, heap), allocation)->workspace = holder;
    struct ledger_residue *residue = ADD(residue, LEDGER_RESIDUE);
    residue->site = allocation;
    residue->type = fake->context;
    residue->ends = POINTS;
    residue->stride = 1;
    rise(residue->lows);
}

/* Two allocations from one site. */
static void add_memory(struct fake *fake, ledger_id site) {
    struct ledger_memory *memory = ADD(memory, LEDGER_MEMORY);
    memory->changes = memory->open_until = memory->high_at = 2;
    memory->closed = memory->stride = 1;
    memory->peak = memory->spans[0].high = memory->spans[0].low = 100;
    memory->bytes = memory->open.high = memory->open.low = 300;
    struct ledger_memory_share *share = ADD(memory_share, LEDGER_MEMORY_SHARE);
    share->site = site;
    share->type = fake->context;
    share->changed_at = 2;
    share->live = (struct ledger_amount){2, 300};
    share->at_peak = (struct ledger_amount){1, 100};
    share->at_highs[0] = 100;
}

struct fake *fuzz_sample_ledger(void) {
    static struct fake *fake;
    if (fake)
        return fake;
    fake = fake_new(FAKE_PID, LEDGER_RETURNED);
    ledger_id library = fake_module(fake, "/nonexistent/libfake.so", "llvm");
    const struct ledger_frame frames[] = {{10, library}, {11, fake->program}, {12, 0}};
    add_handles(fake, fake_site(fake, "Make", 10));
    add_misuses(fake);
    ledger_id site = fake_stack(fake, "Make", frames, sizeof frames / sizeof *frames);
    add_events(fake, site, library);
    add_memory(fake, site);
    add_growth(fake, fake_site(fake, "Grow", 50));
    return fake;
}
