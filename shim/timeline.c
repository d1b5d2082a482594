#include "shim/timeline.h"

#include "shim/binding.h"
#include "shim/phase.h"
#include "shim/publish.h"
#include "shim/thread.h"

const struct hs_function hs_dlopen_name = HS_NAME_ONLY("dlopen");
const struct hs_function hs_dlclose_name = HS_NAME_ONLY("dlclose");
const struct hs_function hs_exit_name = HS_NAME_ONLY("exit");

static void add_locked(struct hs_tracker *tracker, struct ledger_event event) {
    ledger_id *id = &tracker->events[tracker->event_count % HS_MAX_EVENTS];
    struct ledger_event *record = *id ? (struct ledger_event *)hs_record(&tracker->ledger, *id)
                                      : HS_NEW_RECORD(&tracker->ledger, *record, 0, id);
    if (!record)
        return;
    hs_publish_record(&record->record, LEDGER_BLANK);
    event.record = record->record;
    event.order = tracker->event_count++;
    *record = event;
    hs_publish_record(&record->record, LEDGER_EVENT);
}

void hs_add_event(struct hs_tracker *tracker, enum ledger_event_kind kind,
                  const struct hs_runtime *runtime, struct hs_module *module,
                  const struct hs_site *site) {
    const struct hs_api *api = runtime ? runtime->api : module ? module->api : NULL;
    const char *name = runtime ? runtime->type.runtime_name : NULL;
    ledger_id site_id = hs_site_id_in(tracker, site);
    enum ledger_phase phase = site                    ? site->phase
                              : kind == LEDGER_LOADED ? LEDGER_MAIN
                                                      : hs_moment().phase;
    hs_lock(&tracker->lock);
    add_locked(tracker, (struct ledger_event){
                            .event = (uint8_t)kind,
                            .phase = (uint8_t)phase,
                            .api = api ? hs_text_id_locked(tracker, slice_of(api->name)) : 0,
                            .module = hs_module_id_locked(tracker, module),
                            .runtime = name ? hs_text_id_locked(tracker, slice_of(name)) : 0,
                            .site = site_id,
                        });
    hs_unlock(&tracker->lock);
}

void hs_begin_timeline(struct hs_tracker *tracker) {
    for (unsigned after = 0;;) {
        struct hs_module *module = hs_module_loaded_after(&after);
        if (!module)
            break;
        if (hs_is_notable(module))
            hs_add_event(tracker, LEDGER_LOADED, NULL, module, NULL);
    }
    if (hs_process_phase() == LEDGER_EXIT)
        hs_add_event(tracker, LEDGER_EXIT_BEGAN, NULL, NULL, NULL);
}

/* A signal handler may call exit from inside an update, and a vfork child shares our memory. */
struct hs_tracker *hs_begin_update_if_tracking(void) {
    return hs_current_tracker() && !hs_thread.is_updating && hs_own_tracker() ? hs_begin_update()
                                                                              : NULL;
}

struct hs_site *hs_timeline_site(const struct hs_function *name, struct hs_module *library) {
    struct hs_tracker *tracker = hs_begin_update_if_tracking();
    if (!tracker)
        return NULL;
    struct hs_site *site = hs_site_here(tracker, NULL, name, library);
    hs_end_update();
    return site;
}

void hs_timeline_event(enum ledger_event_kind kind, struct hs_module *module,
                       const struct hs_site *site) {
    struct hs_tracker *tracker = hs_begin_update_if_tracking();
    if (tracker) {
        hs_add_event(tracker, kind, NULL, module, site);
        hs_end_update();
    }
}

static void note_destructor(struct hs_tracker *tracker, struct hs_moment moment) {
    struct hs_module *module = hs_module_at(moment.destructor.address);
    hs_lock(&tracker->lock);
    struct ledger_event event = {.event = LEDGER_DESTRUCTORS_BEGAN,
                                 .phase = (uint8_t)moment.phase,
                                 .destructor = (uint8_t)moment.destructor.kind,
                                 .module = hs_module_id_locked(tracker, module)};
    if (moment.phase == LEDGER_EXIT) {
        struct ledger_thread *thread = hs_thread.record;
        thread->destructor = LEDGER_NO_DESTRUCTOR;
        thread->destructor_entry =
            (struct ledger_frame){.module = event.module,
                                  .offset = module && moment.destructor.is_entry
                                                ? moment.destructor.address - module->elf.base
                                                : 0};
        __atomic_store_n(&thread->destructor, event.destructor, __ATOMIC_RELEASE);
    }
    /* A run of one module's destructors is one event. */
    ledger_id last_id = tracker->events[(tracker->event_count - 1) % HS_MAX_EVENTS];
    const struct ledger_event *last =
        last_id ? (struct ledger_event *)hs_record(&tracker->ledger, last_id) : NULL;
    if (!last || last->event != event.event || last->module != event.module ||
        (last->destructor == LEDGER_FINI_FUNCTION) != (event.destructor == LEDGER_FINI_FUNCTION))
        add_locked(tracker, event);
    hs_unlock(&tracker->lock);
}

void hs_timeline_destructor(void) {
    struct hs_tracker *tracker = hs_begin_update_if_tracking();
    if (!tracker)
        return;
    struct hs_moment moment = hs_moment();
    if (moment.phase == LEDGER_EXIT || moment.phase == LEDGER_DLCLOSE)
        note_destructor(tracker, moment);
    hs_end_update();
}
