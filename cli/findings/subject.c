#include "cli/findings/subject.h"

#include "cli/findings/fields.h"
#include "cli/findings/shares.h"
#include "cli/findings/written.h"

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

const char *subject_api(const struct subject *subject, ledger_id type) {
    const struct ledger_type *record = ledger_type_at(subject->ledger, type);
    return or_unknown(ledger_string(subject->ledger, record ? record->api : 0));
}

const char *subject_type(const struct subject *subject, ledger_id type) {
    const struct ledger_type *record = ledger_type_at(subject->ledger, type);
    return or_unknown(ledger_string(subject->ledger, record ? record->name : 0));
}

const char *subject_module(const struct subject *subject, ledger_id module) {
    const struct ledger_module *record = ledger_module_at(subject->ledger, module);
    return ledger_string(subject->ledger, record ? record->path : 0);
}

json_t *subject_finding(const struct subject *subject, const char *kind, ledger_id type) {
    json_t *finding =
        json_pack("{ss ss so so si si si ss ss ss s[i] s[O] sn s[] sn s[] s[] s[]}", //
                  "kind", kind, "severity", "error",                                 //
                  "api", text_value(subject_api(subject, type)),                     //
                  "type", text_value(subject_type(subject, type)),                   //
                  "count", 0, "references", 0, "bytes", 0,                           //
                  "message", "", "fingerprint", "", "id", "",                        //
                  "pids", subject->ledger->header.pid,                               //
                  "commands", json_object_get(subject->process, "command"),          //
                  "scope", "folded", "rate", "series", "stacks", "hints");
    json_array_append_new(field_list(finding, "processes"),
                          json_integer((json_int_t)subject->place));
    const struct ledger_type *record = ledger_type_at(subject->ledger, type);
    if (record && record->runtime)
        set_text(finding, "runtime", ledger_string(subject->ledger, record->runtime));
    written_label_type(finding);
    shares_begin(finding, &subject->ledger->header);
    return finding;
}
