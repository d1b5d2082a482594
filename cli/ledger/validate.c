#include "cli/ledger/validate.h"

#include "common/ledger_memory.h"

/* An id may lead to space that the shim has not yet written. It must never lead to a record of
 * another kind, or into the middle of one. */
static bool leads_to(const struct ledger *ledger, ledger_id id, enum ledger_kind kind) {
    if (id >= ledger->word_count)
        return id < (size_t)LEDGER_MAX_SEGMENTS * LEDGER_SEGMENT_WORDS;
    if (id < LEDGER_HEADER_WORDS)
        return id == 0;
    unsigned mark = segments_mark_at(ledger, id);
    return (mark & ~MARK_UNCHECKED) == kind || mark == LEDGER_BLANK;
}

static bool is_text(const struct ledger *ledger, ledger_id id) {
    return leads_to(ledger, id, LEDGER_TEXT);
}

static bool is_site(const struct ledger *ledger, ledger_id id) {
    return leads_to(ledger, id, LEDGER_SITE);
}

static bool valid_text(const struct ledger_text *text) {
    return text->bytes[text->length] == '\0';
}

static bool valid_python_frames(const struct ledger *ledger, const struct ledger_site *site) {
    const struct ledger_python_frame *frames = ledger_python_frames(site);
    for (size_t i = 0; i < site->python_depth; i++)
        if (!is_text(ledger, frames[i].function) || !is_text(ledger, frames[i].file))
            return false;
    return site->python_depth <= LEDGER_MAX_PYTHON_DEPTH;
}

static bool valid_site(const struct ledger *ledger, const struct ledger_site *site) {
    if (site->depth > LEDGER_MAX_DEPTH || site->phase >= LEDGER_PHASE_COUNT ||
        site->destructor >= LEDGER_DESTRUCTOR_COUNT || !valid_python_frames(ledger, site))
        return false;
    for (size_t i = 0; i < site->depth; i++)
        if (!leads_to(ledger, site->frames[i].module, LEDGER_MODULE))
            return false;
    return is_text(ledger, site->call) && leads_to(ledger, site->library, LEDGER_MODULE) &&
           leads_to(ledger, site->destructor_entry.module, LEDGER_MODULE);
}

static bool valid_handle(const struct ledger *ledger, const struct ledger_handle *handle) {
    if (handle->state == LEDGER_VACANT)
        return true;
    return handle->state < LEDGER_STATE_COUNT && handle->relation < LEDGER_RELATION_COUNT &&
           leads_to(ledger, handle->type, LEDGER_TYPE) && is_site(ledger, handle->created) &&
           is_site(ledger, handle->ended) && is_text(ledger, handle->scope) &&
           leads_to(ledger, ledger_last_step(handle), LEDGER_STEP) &&
           leads_to(ledger, handle->parent.handle, LEDGER_HANDLE) &&
           leads_to(ledger, handle->owner.handle, LEDGER_HANDLE);
}

static bool valid_incident(const struct ledger *ledger, const struct ledger_incident *incident) {
    return incident->kind < LEDGER_MISUSE_KIND_COUNT && incident->cause < LEDGER_CAUSE_COUNT &&
           incident->fault < LEDGER_FAULT_COUNT && incident->severity <= LEDGER_ERROR &&
           incident->teardown < LEDGER_TEARDOWN_COUNT &&
           leads_to(ledger, incident->type, LEDGER_TYPE) &&
           leads_to(ledger, incident->other_type, LEDGER_TYPE) && is_site(ledger, incident->site) &&
           is_site(ledger, incident->created) && is_site(ledger, incident->ended) &&
           is_site(ledger, incident->handed_over) && is_text(ledger, incident->scope) &&
           is_site(ledger, incident->own_context) && is_site(ledger, incident->used_context) &&
           incident->mismatch < LEDGER_MISMATCH_COUNT;
}

static bool valid_misuse(const struct ledger *ledger, const struct ledger_misuse *misuse) {
    for (size_t i = 0; i < LEDGER_NAMES_OF_A_FINDING; i++)
        if (!is_text(ledger, misuse->names[i]))
            return false;
    return misuse->incident.kind != LEDGER_NO_MISUSE && valid_incident(ledger, &misuse->incident);
}

#define AS(name) ((const struct ledger_##name *)record)

/* The switch has no default, so that the compiler asks for a rule for each new kind of record. */
static bool has_valid_fields(const struct ledger *ledger, ledger_id id) {
    const struct ledger_record *record = segments_record(ledger, id);
    switch ((enum ledger_kind)record->kind) {
    case LEDGER_TEXT:
        return valid_text(AS(text));
    case LEDGER_TYPE: {
        const struct ledger_type *type = AS(type);
        return is_text(ledger, type->api) && is_text(ledger, type->name) &&
               is_text(ledger, type->runtime);
    }
    case LEDGER_MODULE: {
        const struct ledger_module *module = AS(module);
        return is_text(ledger, module->path) && is_text(ledger, module->build_id) &&
               is_text(ledger, module->api) && leads_to(ledger, module->opener, LEDGER_MODULE);
    }
    case LEDGER_SITE:
        return valid_site(ledger, AS(site));
    case LEDGER_HANDLE:
        return valid_handle(ledger, AS(handle));
    case LEDGER_TALLY: {
        const struct ledger_tally *tally = AS(tally);
        return leads_to(ledger, tally->handle.handle, LEDGER_HANDLE) &&
               is_site(ledger, tally->site);
    }
    case LEDGER_STEP:
        return leads_to(ledger, AS(step)->previous, LEDGER_STEP) && is_site(ledger, AS(step)->site);
    case LEDGER_MISUSE:
        return valid_misuse(ledger, AS(misuse));
    case LEDGER_THREAD: {
        const struct ledger_thread *thread = AS(thread);
        return is_text(ledger, thread->call) && valid_incident(ledger, &thread->suspicion) &&
               is_site(ledger, thread->call_site) && is_text(ledger, thread->outermost_call) &&
               is_site(ledger, thread->threw_site) &&
               leads_to(ledger, thread->suspicion_name.name, LEDGER_NAME) &&
               thread->destructor < LEDGER_DESTRUCTOR_COUNT &&
               leads_to(ledger, thread->destructor_entry.module, LEDGER_MODULE);
    }
    case LEDGER_EVENT: {
        const struct ledger_event *event = AS(event);
        return event->event < LEDGER_EVENT_KIND_COUNT && event->phase < LEDGER_PHASE_COUNT &&
               event->destructor < LEDGER_DESTRUCTOR_COUNT && is_text(ledger, event->runtime) &&
               is_text(ledger, event->api) && leads_to(ledger, event->module, LEDGER_MODULE) &&
               is_site(ledger, event->site);
    }
    case LEDGER_ORIGIN: {
        const struct ledger_origin *origin = AS(origin);
        return is_site(ledger, origin->site) && leads_to(ledger, origin->type, LEDGER_TYPE) &&
               leads_to(ledger, origin->series, LEDGER_SERIES) &&
               leads_to(ledger, origin->task_series, LEDGER_SERIES) &&
               leads_to(ledger, origin->holder, LEDGER_ORIGIN) &&
               leads_to(ledger, origin->workspace, LEDGER_ORIGIN);
    }
    case LEDGER_RESIDUE: {
        const struct ledger_residue *residue = AS(residue);
        return is_site(ledger, residue->site) && leads_to(ledger, residue->type, LEDGER_TYPE);
    }
    case LEDGER_MEMORY:
        return AS(memory)->closed <= LEDGER_MEMORY_POINTS && AS(memory)->stride > 0;
    case LEDGER_MEMORY_SHARE:
        return is_site(ledger, AS(memory_share)->site) &&
               leads_to(ledger, AS(memory_share)->type, LEDGER_TYPE);
    case LEDGER_BLANK:
    case LEDGER_SERIES:
    case LEDGER_COUNTS:
        return true;
    case LEDGER_PARENT: {
        const struct ledger_parent *parent = AS(parent);
        return parent->relation < LEDGER_RELATION_COUNT &&
               leads_to(ledger, parent->handle.handle, LEDGER_HANDLE) &&
               leads_to(ledger, parent->parent.handle, LEDGER_HANDLE);
    }
    case LEDGER_VARIABLE:
        return leads_to(ledger, AS(variable)->module, LEDGER_MODULE);
    case LEDGER_NAME:
        return AS(name)->text[LEDGER_MAX_NAME] == '\0' &&
               leads_to(ledger, AS(name)->handle.handle, LEDGER_HANDLE);
    case LEDGER_UNTRACKED: {
        const struct ledger_untracked *untracked = AS(untracked);
        return is_text(ledger, untracked->api) && is_text(ledger, untracked->module_path) &&
               is_text(ledger, untracked->reason) && untracked->tool < LEDGER_TOOL_COUNT;
    }
    case LEDGER_KIND_COUNT:
        break;
    }
    return false;
}

void validate_record(const struct ledger *ledger, ledger_id id) {
    if (!(segments_mark_at(ledger, id) & MARK_UNCHECKED))
        return;
    int copies_left = ledger->header.ending == LEDGER_NOT_ENDED ? LEDGER_COPY_ATTEMPTS - 1 : 0;
    while (!has_valid_fields(ledger, id)) {
        if (copies_left-- == 0 || !segments_copy_record(ledger, id)) {
            ledger->marks[id] = MARK_INSIDE;
            segments_note_damage(ledger, id, "a record holds an impossible value");
            return;
        }
    }
    ledger->marks[id] &= (uint8_t)~MARK_UNCHECKED;
}

void validate_header_ids(const struct ledger *ledger) {
    bool is_valid = is_text(ledger, ledger->header.command);
    for (size_t i = 0; i < LEDGER_ANCESTORS; i++)
        is_valid &= is_text(ledger, ledger->header.ancestors[i].command);
    if (!is_valid)
        segments_note_damage(ledger, 0, "its header holds an impossible value");
}
