#include "common/planted.h"

#include "common/file_pattern.h"
#include "common/option_text.h"

#include <stddef.h>

/* One part of a path, from `start` to `end`. */
struct part {
    char *path;
    size_t start, end;
    struct stat status;
};

static bool examine_part(struct part *part, const struct path_viewer *viewer) {
    char next = part->path[part->end];
    part->path[part->end] = '\0';
    bool exists = viewer->examine(part->path, false, &part->status);
    part->path[part->end] = next;
    return exists;
}

/* False at the end of the path, or of what exists. */
static bool next_part(struct part *part, const struct path_viewer *viewer) {
    for (part->start = part->end; part->path[part->start] == '/';)
        part->start++;
    for (part->end = part->start; part->path[part->end] && part->path[part->end] != '/';)
        part->end++;
    return part->end > part->start && examine_part(part, viewer);
}

static bool is_anothers(const struct part *part, const struct path_viewer *viewer) {
    return part->status.st_uid != viewer->user && part->status.st_uid != 0;
}

static bool is_planted(const struct part *part, const struct path_viewer *viewer) {
    if (!is_anothers(part, viewer))
        return false;
    uid_t owner = part->status.st_uid;
    char first = part->path[part->start];
    part->path[part->start] = '\0';
    const char *folder = part->start ? part->path : ".";
    struct stat status;
    bool answer = viewer->examine(folder, true, &status) && (status.st_mode & S_IWOTH) &&
                  status.st_uid != owner &&
                  !(viewer->examine_new(folder, &status) && status.st_uid == owner);
    part->path[part->start] = first;
    return answer;
}

bool entry_is_planted(char *path, const struct path_viewer *viewer) {
    struct part part = {path, (size_t)(file_name_of(path) - path), slice_of(path).length, {0}};
    return examine_part(&part, viewer) && is_planted(&part, viewer);
}

bool path_is_planted(char *path, const struct path_viewer *viewer) {
    for (struct part part = {.path = path}; next_part(&part, viewer);) {
        if (!S_ISDIR(part.status.st_mode) && is_planted(&part, viewer))
            return true;
    }
    return false;
}

static bool leads_to(const struct part *part, const char *folder) {
    for (size_t i = 0; i < part->end; i++) {
        if (folder[i] != part->path[i])
            return false;
    }
    return !folder[part->end] || folder[part->end] == '/';
}

bool ledger_path_is_planted(char *path, const char *working_folder,
                            const struct path_viewer *viewer) {
    bool is_in_anothers = false;
    for (struct part part = {.path = path}; next_part(&part, viewer);) {
        bool is_folder = S_ISDIR(part.status.st_mode);
        if (is_in_anothers && !is_folder && is_anothers(&part, viewer))
            return true;
        if (slice_is((struct slice){path + part.start, part.end - part.start}, "..") ||
            !is_planted(&part, viewer))
            continue;
        if (!is_folder || !leads_to(&part, working_folder))
            return true;
        is_in_anothers = true;
    }
    return false;
}

static bool name_gives_owner(const char *path, uid_t owner) {
    struct slice rest = slice_of(file_name_of(path)), word;
    unsigned long named;
    slice_next_word(&rest, '-', &word); /* what comes before the mark */
    return slice_next_word(&rest, '-', &word) && word.length &&
           word.start[0] == RUN_OWNER_MARK[1] &&
           slice_to_number((struct slice){word.start + 1, word.length - 1}, (uid_t)-1, &named) &&
           named == owner;
}

/* In a user namespace the owner may have another number: root's, or the process's own. */
bool folder_is_the_runs(const char *path, const struct stat *status, uid_t user) {
    return S_ISDIR(status->st_mode) && (status->st_uid == user || status->st_uid == 0 ||
                                        name_gives_owner(path, status->st_uid));
}
