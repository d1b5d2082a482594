#include "cli/output/json/writer.h"

#include "cli/output/json/fields.h"
#include "cli/output/json/printer.h"

/* The pool's records, such as frames, that the embedded form writes only once. Stacks share most of
 * their frames, which are otherwise nine tenths of a large page. */
struct shared {
    struct map numbers; /* by address, from 1 */
    json_t *records;
};

static json_t *count_value(uint64_t count) {
    return json_integer((json_int_t)count_clamp(count));
}

static json_t *text_value(const char *text) {
    return text ? json_string_nocheck(text) : json_null();
}

static json_t *shares_value(const struct shares *shares) {
    json_t *object = json_object();
    list_each (share, &shares->list)
        json_object_set_new_nocheck(object, share->process, count_value(share->count));
    return object;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the tables nest, since a nested finding has none
 * inside */
static json_t *record_value(struct shared *shared, const struct record_type *type,
                            const void *record);

static json_t *pointed_record_value(struct shared *shared, const struct record_type *type,
                                    const void *pointer) {
    const void *record;
    memcpy((void *)&record, pointer, sizeof record);
    return record ? record_value(shared, type, record) : json_null();
}

static json_t *shared_list_value(struct shared *shared, const struct record_type *type,
                                 const struct any_list *list) {
    json_t *indexes = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const char *pointer = (const char *)list->items + i * sizeof(void *);
        uint64_t *number = map_slot(&shared->numbers, pointer, sizeof(void *));
        if (!*number) {
            json_array_append_new(shared->records, pointed_record_value(NULL, type, pointer));
            *number = json_array_size(shared->records);
        }
        json_array_append_new(indexes, count_value(*number - 1));
    }
    return json_pack("{so}", "$shared", indexes);
}

static json_t *list_value(struct shared *shared, const struct field *field, const void *value) {
    struct any_list list;
    memcpy(&list, value, sizeof list);
    if (shared && field->type == FIELD_RECORD_POINTERS && field->record->intern)
        return shared_list_value(shared, field->record, &list);
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++) {
        json_t *item;
        if (field->type == FIELD_TEXTS)
            item = text_value(((const char *const *)list.items)[i]);
        else if (field->type == FIELD_COUNTS)
            item = count_value(((const uint64_t *)list.items)[i]);
        else if (field->type == FIELD_RECORDS)
            item = record_value(shared, field->record,
                                (const char *)list.items + i * field->record->size);
        else
            item = pointed_record_value(shared, field->record,
                                        (const char *)list.items + i * sizeof(void *));
        json_array_append_new(array, item);
    }
    return array;
}

static json_t *field_value(struct shared *shared, const struct field *field, const void *value) {
    bool is_set = field_is_set(field, value);
    switch (field->type) {
    case FIELD_TEXT:
        return text_value(*(const char *const *)value);
    case FIELD_COUNT:
        return count_value(*(const uint64_t *)value);
    case FIELD_COUNT_OR_NULL:
        return is_set ? count_value(*(const uint64_t *)value) : json_null();
    case FIELD_OPTIONAL_COUNT:
        return is_set ? count_value(((const struct optional_count *)value)->value) : json_null();
    case FIELD_REAL:
        return json_real(*(const double *)value);
    case FIELD_OPTIONAL_REAL:
        return is_set ? json_real(((const struct optional_real *)value)->value) : json_null();
    case FIELD_FLAG:
        return json_boolean(is_set);
    case FIELD_ENUM:
        return text_value(is_set ? enum_name(field->names, *(const unsigned *)value) : NULL);
    case FIELD_SHARES:
        return shares_value(value);
    case FIELD_RECORD:
        return pointed_record_value(shared, field->record, value);
    default:
        return list_value(shared, field, value);
    }
}

/* One struct, on its way into an object. */
struct writing {
    const struct record_type *type;
    const char *record;
    unsigned shape;
    json_t *object;
    struct shared *shared; /* NULL to write each record in its place */
};

static bool is_set(const struct writing *writing, const struct field *field) {
    return field_is_set(field, writing->record + field->offset);
}

static bool applies(const struct writing *writing, const struct field *field) {
    return !field->only_if || (writing->shape & field->only_if);
}

/* Adds the field, unless the object has it already or it is one that is only written if set. */
static void put_field(const struct writing *writing, const struct field *field) {
    if ((field->presence != WRITTEN_IF_SET || is_set(writing, field)) &&
        !json_object_get(writing->object, field->key))
        json_object_set_new_nocheck(
            writing->object, field->key,
            field_value(writing->shared, field, writing->record + field->offset));
}

static void put_saved_members(const struct writing *writing, const struct saved_form *saved) {
    for (const struct saved_member *member = saved->members; member < saved->members + saved->count;
         member++) {
        const struct field *field = field_named(writing->type, member->key);
        if (field && (writing->shape & field->moved_if))
            continue;
        bool is_derived = field && field->presence == WRITTEN_AS_DERIVED && applies(writing, field);
        if (field && (!member->json || is_derived || is_set(writing, field)))
            put_field(writing, field);
        else
            json_object_set_new_nocheck(writing->object, member->key,
                                        json_loads(member->json, JSON_DECODE_ANY, NULL));
    }
}

static void put_facts(const struct writing *writing, const struct fact_order *order) {
    const struct record_type *type = writing->type;
    for (size_t i = 0; i < order->count; i++)
        for (const struct field *field = type->fields; field < type->fields + type->field_count;
             field++)
            if (field->offset == order->offsets[i])
                put_field(writing, field);
}

static json_t *record_value(struct shared *shared, const struct record_type *type,
                            const void *record) {
    struct writing writing = {type, record, type->shape ? type->shape(record) : 0, json_object(),
                              shared};
    const struct saved_form *saved =
        type->saved ? *(const struct saved_form *const *)(writing.record + type->saved) : NULL;
    if (saved)
        put_saved_members(&writing, saved);
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++)
        if (!field->is_fact && applies(&writing, field) &&
            (!saved || field->presence == WRITTEN_AS_DERIVED || is_set(&writing, field)))
            put_field(&writing, field);
    if (type->order)
        put_facts(&writing, (const struct fact_order *)(writing.record + type->order));
    return writing.object;
}
/* NOLINTEND(misc-no-recursion) */

/* A finding can have thousands of paths, so they are printed one by one. */
static void print_finding(struct printer *printer, struct shared *shared,
                          const struct finding *finding) {
    struct finding alone = *finding;
    alone.by_path = (finding_list){0};
    json_t *object = record_value(shared, &finding_type, &alone), *value;
    const char *key;
    if (finding->by_path.count == 0) {
        printer_put(printer, NULL, object);
        return;
    }
    printer_open(printer, NULL, '{');
    json_object_foreach (object, key, value) {
        if (field_named(&finding_type, key) && strcmp(key, "by_path") != 0)
            printer_put(printer, key, json_incref(value));
    }
    json_decref(object);
    printer_open(printer, "by_path", '[');
    list_each_value (path, &finding->by_path)
        printer_put(printer, NULL, record_value(shared, &finding_type, path));
    printer_close(printer, ']');
    printer_close(printer, '}');
}

static void print_report(struct printer printer, struct shared *shared,
                         const struct report *report) {
    printer_open(&printer, NULL, '{');
    printer_put(&printer, "schema", json_integer(REPORT_SCHEMA));
    printer_put(&printer, "tool",
                json_pack("{ss ss}", "name", "handlesan", "version", HANDLESAN_VERSION));
    printer_put(&printer, "summary", record_value(shared, &summary_type, &report->summary));
    printer_open(&printer, "processes", '[');
    list_each_value (process, &report->processes)
        printer_put(&printer, NULL, record_value(shared, &process_type, process));
    printer_close(&printer, ']');
    printer_open(&printer, "findings", '[');
    list_each_value (finding, &report->findings)
        print_finding(&printer, shared, finding);
    printer_close(&printer, ']');
    if (shared)
        printer_put(&printer, "shared", json_incref(shared->records));
    printer_close(&printer, '}');
}

void write_json(FILE *out, const struct report *report) {
    print_report(printer_new(out, false), NULL, report);
}

void write_embedded_json(FILE *out, const struct report *report) {
    struct printer printer = printer_new(out, true);
    struct shared shared = {.records = json_array()};
    print_report(printer, &shared, report);
    json_decref(shared.records);
    map_free(&shared.numbers);
}
