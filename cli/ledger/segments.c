#include "cli/ledger/segments.h"

#include "cli/ledger/header.h"
#include "cli/ledger/input_file.h"
#include "cli/util/fail.h"
#include "common/ledger_memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORD = sizeof(uint64_t) };

static const size_t least_size[LEDGER_KIND_COUNT] = {
    [LEDGER_TEXT] = sizeof(struct ledger_text) + 1,
    [LEDGER_TYPE] = sizeof(struct ledger_type),
    [LEDGER_MODULE] = sizeof(struct ledger_module),
    [LEDGER_SITE] = sizeof(struct ledger_site),
    [LEDGER_HANDLE] = sizeof(struct ledger_handle),
    [LEDGER_TALLY] = sizeof(struct ledger_tally),
    [LEDGER_STEP] = sizeof(struct ledger_step),
    [LEDGER_MISUSE] = sizeof(struct ledger_misuse),
    [LEDGER_THREAD] = sizeof(struct ledger_thread),
    [LEDGER_COUNTS] = sizeof(struct ledger_counts),
    [LEDGER_EVENT] = sizeof(struct ledger_event),
    [LEDGER_ORIGIN] = sizeof(struct ledger_origin),
    [LEDGER_SERIES] = sizeof(struct ledger_series),
    [LEDGER_RESIDUE] = sizeof(struct ledger_residue),
    [LEDGER_UNTRACKED] = sizeof(struct ledger_untracked),
    [LEDGER_PARENT] = sizeof(struct ledger_parent),
    [LEDGER_VARIABLE] = sizeof(struct ledger_variable),
    [LEDGER_NAME] = sizeof(struct ledger_name),
    [LEDGER_MEMORY] = sizeof(struct ledger_memory),
    [LEDGER_MEMORY_SHARE] = sizeof(struct ledger_memory_share),
};

static const char CUT_SHORT[] = "it is cut short";

void segments_note_damage(const struct ledger *ledger, size_t id, const char *fault) {
    struct ledger_source *source = ledger->source;
    if (!source->problem)
        source->problem =
            xasprintf("the ledger %s is damaged at byte %zu: %s", source->path, id * WORD, fault);
}

/* A process that ran out of disk space may have got only a part of its last segment. */
static off_t least_file_size(const struct ledger_header *header) {
    return ((off_t)header->segments - (header->loss == LEDGER_NO_SPACE)) * LEDGER_SEGMENT;
}

void segments_open(struct ledger *ledger, int file, const char *path) {
    size_t segments = ledger->header.segments;
    ledger->source = xcalloc(1, sizeof *ledger->source + segments * sizeof(bool));
    ledger->source->file = file;
    ledger->source->path = xstrdup(path);
    if (lseek(file, 0, SEEK_END) < least_file_size(&ledger->header)) {
        ledger->source->problem = xasprintf("the ledger %s is damaged: %s", path, CUT_SHORT);
        return;
    }
    /* calloc maps blocks this large and leaves them untouched, so an unread segment costs nothing.
     */
    ledger->word_count = segments * LEDGER_SEGMENT_WORDS;
    ledger->words = xcalloc(ledger->word_count + 1, sizeof *ledger->words);
    ledger->marks = xcalloc(ledger->word_count + 1, sizeof *ledger->marks);
}

void segments_close(struct ledger *ledger) {
    struct ledger_source *source = ledger->source;
    if (!source)
        return;
    if (source->file >= 0)
        close(source->file);
    free(source->path);
    free(source->problem);
    free(source);
    free(ledger->words);
    free(ledger->marks);
}

/* A size of 0 ends a segment. If data follows it, records would go unread and their leaks
 * unreported. That is damage, unless a thread added those records during the copy: then the size
 * in the file is no longer 0. */
static bool hides_records(const struct ledger *ledger, size_t id, size_t end) {
    if (!ledger_ran_to_end(&ledger->header))
        return false;
    size_t used = id;
    while (used < end && ledger->words[used] == 0)
        used++;
    struct ledger_record now;
    return used < end &&
           (pread(ledger->source->file, &now, sizeof now, (off_t)(id * WORD)) != sizeof now ||
            now.words == 0);
}

static size_t frames_size(const struct ledger_site *site) {
    return site->depth * sizeof(struct ledger_frame) +
           site->python_depth * sizeof(struct ledger_python_frame);
}

/* The size must be exact, because a record that claims too much would hide the next ones. */
static bool has_right_size(const struct ledger_record *record) {
    size_t size = least_size[record->kind], claimed = (size_t)record->words * WORD;
    if (record->kind == LEDGER_BLANK)
        return true;
    if (claimed < size)
        return false;
    if (record->kind == LEDGER_TEXT)
        size += ((const struct ledger_text *)record)->length;
    if (record->kind == LEDGER_SITE)
        size += frames_size((const struct ledger_site *)record);
    return record->words == (size + WORD - 1) / WORD;
}

/* Marks the records of the segment that starts at word `start`. Returns NULL, or what is wrong at
 * `*where`. */
static const char *mark_records(const struct ledger *ledger, size_t start, size_t *where) {
    size_t end = start + LEDGER_SEGMENT_WORDS;
    for (size_t id = start ? start : LEDGER_HEADER_WORDS; id < end;) {
        const struct ledger_record *record = segments_record(ledger, id);
        *where = id;
        if (record->kind >= LEDGER_KIND_COUNT)
            return "a record is of an unknown kind";
        if (record->words == 0 && record->kind == LEDGER_BLANK)
            return hides_records(ledger, id, end) ? "a record has lost its size" : NULL;
        if (record->words > end - id || !has_right_size(record))
            return "a record has an impossible size";
        if (record->kind != LEDGER_BLANK) {
            memset(&ledger->marks[id], MARK_INSIDE, record->words);
            ledger->marks[id] = (uint8_t)(record->kind | MARK_UNCHECKED);
        }
        id += record->words;
    }
    return NULL;
}

static void copy_segment(const struct ledger *ledger, size_t segment) {
    struct ledger_source *source = ledger->source;
    size_t start = segment * LEDGER_SEGMENT_WORDS, where = start;
    off_t offset = (off_t)(start * WORD);
    const char *fault = NULL;
    for (int attempt = 0; attempt < LEDGER_COPY_ATTEMPTS; attempt++) {
        ssize_t length = input_read_at(source->file, &ledger->words[start], LEDGER_SEGMENT, offset);
        if (length < 0) {
            if (!source->problem)
                source->problem = xasprintf("cannot read %s: %s", source->path, strerror(errno));
            return;
        }
        bool is_cut = length < LEDGER_SEGMENT && offset < least_file_size(&ledger->header);
        where = start + (size_t)length / WORD;
        fault = is_cut ? CUT_SHORT : mark_records(ledger, start, &where);
        if (!fault)
            return;
        memset(&ledger->marks[start], LEDGER_BLANK, LEDGER_SEGMENT_WORDS);
        if (ledger->header.ending != LEDGER_NOT_ENDED)
            break;
    }
    segments_note_damage(ledger, where, fault);
}

uint8_t segments_mark_at(const struct ledger *ledger, ledger_id id) {
    size_t segment = id / LEDGER_SEGMENT_WORDS;
    if (!ledger->source->is_copied[segment]) {
        ledger->source->is_copied[segment] = true;
        copy_segment(ledger, segment);
    }
    return ledger->marks[id];
}

bool segments_copy_record(const struct ledger *ledger, ledger_id id) {
    const struct ledger_record *record = segments_record(ledger, id), before = *record;
    ssize_t size = (ssize_t)before.words * WORD;
    return input_read_at(ledger->source->file, &ledger->words[id], (size_t)size,
                         (off_t)id * WORD) == size &&
           record->kind == before.kind && record->words == before.words && has_right_size(record);
}
