#include "shim/stacks/timeline.h"

#include "shim/ledger/interned.h"
#include "shim/modules/publish.h"

const struct hs_function hs_dlopen_name = HS_NAME_ONLY("dlopen");
const struct hs_function hs_dlclose_name = HS_NAME_ONLY("dlclose");
const struct hs_function hs_exit_name = HS_NAME_ONLY("exit");

static struct ledger_event *event_at(const struct hs_timeline *timeline, uint32_t order) {
    ledger_id id = timeline->events[order % LEDGER_MAX_EVENTS];
    return id ? (struct ledger_event *)hs_ledger_record(timeline->sites->ledger, id) : NULL;
}

static bool is_same_step(const struct ledger_event *one, const struct ledger_event *other) {
    return one->module == other->module && one->event == other->event &&
           one->phase == other->phase && one->destructor == other->destructor &&
           one->site == other->site && one->api == other->api && one->runtime == other->runtime;
}

/* In a full timeline, the oldest step is at `count`. Returns the first copy of the step from `at`
 * on, or else the place after the newest. */
static uint32_t find_copy(const struct hs_timeline *timeline, const struct ledger_event *step,
                          uint32_t at) {
    while (at - timeline->count < LEDGER_MAX_EVENTS && !is_same_step(event_at(timeline, at), step))
        at++;
    return at;
}

/* A host that reloads a plugin would push every other step out of a full timeline. So the earliest
 * copy of such a step is moved to the place that is reused next. Returns whether there was one. */
static bool bring_copy_forward(struct hs_timeline *timeline, const struct ledger_event *event) {
    uint32_t oldest = timeline->count, end = oldest + LEDGER_MAX_EVENTS;
    bool is_of_library = event->event == LEDGER_LOADED || event->event == LEDGER_UNLOADED ||
                         event->event == LEDGER_DESTRUCTORS_BEGAN;
    uint32_t found = is_of_library ? find_copy(timeline, event, oldest) : end;
    if (found != end) {
        timeline->last_repeated = *event;
    } else {
        found = find_copy(timeline, &timeline->last_repeated, oldest);
        if (found == end || find_copy(timeline, &timeline->last_repeated, found + 1) == end)
            return false;
    }
    ledger_id *ids = timeline->events, copy = ids[found % LEDGER_MAX_EVENTS];
    for (; found != oldest; found--)
        ids[found % LEDGER_MAX_EVENTS] = ids[(found - 1) % LEDGER_MAX_EVENTS];
    ids[oldest % LEDGER_MAX_EVENTS] = copy;
    return true;
}

static void add_locked(struct hs_timeline *timeline, struct ledger_event event) {
    struct hs_ledger *ledger = timeline->sites->ledger;
    /* Once steps have been lost, a search of the whole timeline for each would gain little. */
    if (event_at(timeline, timeline->count) &&
        (timeline->has_lost_steps || !bring_copy_forward(timeline, &event))) {
        timeline->has_lost_steps = true;
        hs_reach_limit(ledger, LEDGER_LIMIT_TIMELINE);
    }
    struct ledger_event *record = event_at(timeline, timeline->count);
    if (!record &&
        !(record = HS_NEW_RECORD(ledger, *record, 0, &timeline->events[timeline->count])))
        return;
    hs_publish_record(&record->record, LEDGER_BLANK);
    event.record = record->record;
    event.order = timeline->count++;
    *record = event;
    hs_publish_record(&record->record, LEDGER_EVENT);
}

void hs_add_event(struct hs_timeline *timeline, enum ledger_event_kind kind,
                  const struct hs_runtime *runtime, struct hs_module *module,
                  const struct hs_site *site) {
    struct hs_ledger *ledger = timeline->sites->ledger;
    const struct hs_api *api = runtime ? runtime->api : module ? module->api : NULL;
    const char *name = runtime ? runtime->type.runtime_name : NULL;
    enum ledger_phase phase = site                    ? site->phase
                              : kind == LEDGER_LOADED ? LEDGER_MAIN
                                                      : hs_moment().phase;
    struct ledger_event event = {.event = (uint8_t)kind, .phase = (uint8_t)phase};
    event.site = hs_site_id_in(timeline->sites, site);
    event.api = api ? hs_text_id(ledger, slice_of(api->name)) : 0;
    event.module = hs_module_id(ledger, module);
    event.runtime = name ? hs_text_id(ledger, slice_of(name)) : 0;
    hs_lock(&timeline->lock);
    add_locked(timeline, event);
    hs_unlock(&timeline->lock);
}

void hs_begin_timeline(struct hs_timeline *timeline, struct hs_sites *sites) {
    timeline->sites = sites;
    unsigned load_order = 0;
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        if (hs_belongs_in_timeline(module))
            hs_add_event(timeline, LEDGER_LOADED, NULL, module, NULL);
    }
    if (hs_process_phase() == LEDGER_EXIT)
        hs_add_event(timeline, LEDGER_EXIT_BEGAN, NULL, NULL, NULL);
}

void hs_add_destructor_event(struct hs_timeline *timeline, struct hs_moment moment,
                             ledger_id module) {
    struct ledger_event event = {.event = LEDGER_DESTRUCTORS_BEGAN,
                                 .phase = (uint8_t)moment.phase,
                                 .destructor = (uint8_t)moment.destructor.kind,
                                 .module = module};
    hs_lock(&timeline->lock);
    const struct ledger_event *last = event_at(timeline, timeline->count - 1);
    if (!last || last->event != event.event || last->module != module ||
        (last->destructor == LEDGER_FINI_FUNCTION) != (event.destructor == LEDGER_FINI_FUNCTION))
        add_locked(timeline, event);
    hs_unlock(&timeline->lock);
}
