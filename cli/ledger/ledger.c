#include "cli/ledger/ledger.h"

#include "cli/ledger/input_file.h"
#include "cli/ledger/validate.h"
#include "cli/util/fail.h"

#include <stdlib.h>
#include <unistd.h>

/* Reads the header and no segment. After LEDGER_READ, the caller calls ledger_free. */
static enum ledger_outcome open_file(const char *path, struct ledger *ledger, char **problem) {
    *ledger = (struct ledger){0};
    int file = input_open(path, problem);
    if (file < 0)
        return LEDGER_REFUSED;
    /* The header is copied first: if it says that the process has ended, so do the records. */
    enum ledger_outcome outcome = ledger_read_header_from(file, path, &ledger->header, problem);
    if (outcome == LEDGER_READ)
        segments_open(ledger, file, path);
    else
        close(file);
    return outcome;
}

static enum ledger_outcome refuse_if_damaged(struct ledger *ledger, char **problem) {
    if (!ledger_problem(ledger))
        return LEDGER_READ;
    *problem = xstrdup(ledger_problem(ledger));
    ledger_free(ledger);
    return LEDGER_REFUSED;
}

/* For when the series may have been copied at another scale than the header gives. */
static void drop_histories(struct ledger *ledger) {
    ledger->header.history.points = ledger->header.heap_history.points = 0;
    ledger->header.task_history.points = 0;
}

enum ledger_outcome ledger_open(const char *path, struct ledger *ledger, char **problem) {
    enum ledger_outcome outcome = open_file(path, ledger, problem);
    if (outcome != LEDGER_READ)
        return outcome;
    validate_header_ids(ledger);
    if (ledger->header.ending == LEDGER_NOT_ENDED)
        drop_histories(ledger);
    return refuse_if_damaged(ledger, problem);
}

static void list_id(struct ledger_ids *list, size_t id) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 16;
        list->ids = xreallocarray(list->ids, list->capacity, sizeof *list->ids);
    }
    list->ids[list->count++] = (ledger_id)id;
}

/* Copies every segment, then validates and lists every record. Stops at the first damage. */
static void scan(struct ledger *ledger) {
    for (size_t id = 0; id < ledger->word_count && !ledger_problem(ledger);
         id += LEDGER_SEGMENT_WORDS)
        segments_mark_at(ledger, (ledger_id)id);
    validate_header_ids(ledger);
    for (size_t id = 0; id < ledger->word_count && !ledger_problem(ledger);) {
        if (ledger->marks[id] == LEDGER_BLANK) {
            id++;
            continue;
        }
        const struct ledger_record *record = segments_record(ledger, id);
        list_id(&ledger->records[record->kind], id);
        validate_record(ledger, (ledger_id)id);
        id += record->words;
    }
}

/* Whether the process rescaled or restarted its series during the copy. */
static bool history_moved(int file, off_t offset, const struct ledger_history *before) {
    struct ledger_history now;
    if (pread(file, &now, sizeof now, offset) != sizeof now)
        return false;
    return now.stride != before->stride || now.has_checkpoints != before->has_checkpoints ||
           (before->ticks && (!before->points || !now.points));
}

static bool histories_moved(const struct ledger *ledger) {
    const struct ledger_header *header = &ledger->header;
    int file = ledger->source->file;
    return history_moved(file, offsetof(struct ledger_header, history), &header->history) ||
           history_moved(file, offsetof(struct ledger_header, heap_history),
                         &header->heap_history) ||
           history_moved(file, offsetof(struct ledger_header, task_history), &header->task_history);
}

enum ledger_outcome ledger_read(const char *path, struct ledger *ledger, char **problem) {
    for (int attempt = 1;; attempt++) {
        enum ledger_outcome outcome = open_file(path, ledger, problem);
        if (outcome != LEDGER_READ)
            return outcome;
        scan(ledger);
        bool is_torn = ledger->header.ending == LEDGER_NOT_ENDED &&
                       (ledger_problem(ledger) || histories_moved(ledger));
        if (is_torn && attempt < LEDGER_COPY_ATTEMPTS) {
            ledger_free(ledger);
            continue;
        }
        if (is_torn)
            drop_histories(ledger);
        close(ledger->source->file);
        ledger->source->file = -1;
        return refuse_if_damaged(ledger, problem);
    }
}

const char *ledger_problem(const struct ledger *ledger) {
    return ledger->source->problem;
}

void ledger_free(struct ledger *ledger) {
    segments_close(ledger);
    for (size_t kind = 0; kind < LEDGER_KIND_COUNT; kind++)
        free(ledger->records[kind].ids);
    *ledger = (struct ledger){0};
}

const struct ledger_record *ledger_record_at(const struct ledger *ledger, ledger_id id,
                                             enum ledger_kind kind) {
    if (id == 0 || kind == LEDGER_BLANK || id >= ledger->word_count)
        return NULL;
    if (ledger->marks[id] != kind)
        validate_record(ledger, id);
    return ledger->marks[id] == kind ? segments_record(ledger, id) : NULL;
}

#define ACCESSOR(name, kind)                                                                       \
    const struct ledger_##name *ledger_##name##_at(const struct ledger *ledger, ledger_id id) {    \
        return (const struct ledger_##name *)ledger_record_at(ledger, id, kind);                   \
    }

ACCESSOR(text, LEDGER_TEXT)
ACCESSOR(type, LEDGER_TYPE)
ACCESSOR(module, LEDGER_MODULE)
ACCESSOR(site, LEDGER_SITE)
ACCESSOR(handle, LEDGER_HANDLE)
ACCESSOR(tally, LEDGER_TALLY)
ACCESSOR(step, LEDGER_STEP)
ACCESSOR(misuse, LEDGER_MISUSE)
ACCESSOR(thread, LEDGER_THREAD)
ACCESSOR(counts, LEDGER_COUNTS)
ACCESSOR(event, LEDGER_EVENT)
ACCESSOR(origin, LEDGER_ORIGIN)
ACCESSOR(series, LEDGER_SERIES)
ACCESSOR(residue, LEDGER_RESIDUE)
ACCESSOR(untracked, LEDGER_UNTRACKED)
ACCESSOR(parent, LEDGER_PARENT)
ACCESSOR(variable, LEDGER_VARIABLE)
ACCESSOR(name, LEDGER_NAME)
ACCESSOR(memory, LEDGER_MEMORY)
ACCESSOR(memory_share, LEDGER_MEMORY_SHARE)

const struct ledger_handle *ledger_follow(const struct ledger *ledger, struct ledger_link link) {
    const struct ledger_handle *handle = ledger_handle_at(ledger, link.handle);
    bool holds = handle && handle->generation == link.generation && handle->state != LEDGER_VACANT;
    return holds ? handle : NULL;
}

const char *ledger_string(const struct ledger *ledger, ledger_id id) {
    const struct ledger_text *text = ledger_text_at(ledger, id);
    return text ? text->bytes : NULL;
}
