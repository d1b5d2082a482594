#include "tests/unit/fake_ledger.h"

#include "tests/unit/json_fields.h"

#include <string.h>

enum { OWN = 0, INTERNAL = LEDGER_HANDLE_INTERNAL, MANAGED = LEDGER_HANDLE_MANAGED };

static struct fake *fake;

static void begin(void) {
    fake = fake_new(FAKE_PID, LEDGER_RETURNED);
}

TestSuite(folding, .init = begin);

static struct ledger_handle *make(const char *type, unsigned flags,
                                  const struct ledger_handle *parent) {
    struct ledger_handle *handle =
        fake_handle(fake, fake_type(fake, type), fake_site(fake, "Make", 1));
    handle->flags |= flags;
    handle->own_references = !(flags & INTERNAL);
    if (parent) {
        handle->parent = fake_link(fake, parent);
        handle->relation = LEDGER_KEEPS_ALIVE;
    }
    return handle;
}

static struct ledger_handle *made_for(const char *type, const struct ledger_handle *owner,
                                      const struct ledger_handle *parent) {
    struct ledger_handle *handle = make(type, INTERNAL, parent);
    handle->owner = fake_link(fake, owner);
    return handle;
}

static struct ledger_handle *cached(struct ledger_handle *handle) {
    ((struct ledger_type *)((uint64_t *)fake->header + handle->type))->flags |= LEDGER_TYPE_CACHED;
    return handle;
}

static struct ledger_handle *released(struct ledger_handle *handle) {
    handle->state = LEDGER_RELEASED;
    handle->references = handle->own_references = 0;
    return handle;
}

/* Each finding as "severity:type(what is folded into it)". */
static const char *findings(void) {
    const char *text = "";
    size_t i, j;
    const json_t *finding, *entry;
    json_t *all = report_on_fake("", fake).findings;
    json_array_foreach (all, i, finding) {
        text = textf("%s%s%s:%s(", text, i ? " " : "", field_text(finding, "severity"),
                     field_text(finding, "type"));
        json_array_foreach (json_object_get(finding, "folded"), j, entry) {
            text = textf("%s%s%s", text, j ? " " : "", field_text(entry, "type"));
        }
        text = textf("%s)", text);
    }
    return text;
}

#define assert_findings(expected) cr_assert_str_eq(findings(), expected, "got %s", findings())

Test(folding, lower_handles_share_the_fate_of_their_owner) {
    struct ledger_handle *top = make("Top", OWN, NULL);
    made_for("Low", made_for("Middle", top, NULL), NULL);
    assert_findings("error:Top(Middle Low)");
    top->flags |= LEDGER_HANDLE_IGNORED;
    assert_findings("");
    top->flags = 0;
    top->state = LEDGER_ADOPTED;
    assert_findings("");
}

Test(folding, the_programs_own_reference_is_its_own_leak) {
    struct ledger_handle *low = made_for("Low", make("Top", OWN, NULL), NULL);
    low->references = 2;
    low->own_references = 1;
    assert_findings("error:Top() error:Low()");
    struct reported reported = report_on_fake("", fake);
    cr_assert_eq(field_count(json_array_get(reported.findings, 1), "references"), 1);
}

Test(folding, what_outlives_its_owner_is_the_runtimes_leak) {
    struct ledger_handle *top = released(make("Top", OWN, NULL));
    struct ledger_handle *low = made_for("Low", top, NULL);
    assert_findings("error:Low()");
    assert_has(report_on_fake("", fake).text, "never released by the runtime");
    assert_lacks(report_on_fake("", fake).text, "Release it");
    top->state = LEDGER_OWNED;
    top->generation++;
    top->flags |= LEDGER_HANDLE_IGNORED;
    assert_findings("error:Low()");
    cached(low);
    assert_findings("note:Low()");
}

Test(folding, a_released_owner_that_a_leak_holds_has_not_ended) {
    struct ledger_handle *context = released(make("Context", OWN, NULL));
    made_for("Low", context, NULL);
    struct ledger_handle *event = make("Event", OWN, released(make("Queue", OWN, context)));
    assert_findings("error:Event(Context Low Queue)");
    event->flags |= LEDGER_HANDLE_IGNORED;
    assert_findings("");
    event->flags = 0;
    event->relation = LEDGER_BELONGS_TO;
    assert_findings("error:Low() error:Event()");
}

Test(folding, what_a_runtime_keeps_is_a_note_or_goes_with_its_parent) {
    make("Alone", INTERNAL, NULL);
    struct ledger_handle *context = make("Context", OWN, NULL);
    make("Scratch", INTERNAL, context);
    assert_findings("error:Context(Scratch) note:Alone()");
    assert_has(report_on_fake("verbose", fake).text, "for itself");
}

Test(folding, the_parent_of_a_cached_handle_is_no_error) {
    struct ledger_handle *top = released(make("Top", OWN, NULL));
    struct ledger_handle *context = made_for("Context", top, NULL);
    cached(made_for("Pool", top, context));
    cached(made_for("List", top, context));
    assert_findings("note:Pool(Context List)");
}

Test(folding, the_child_of_a_cached_handle_is_no_error) {
    struct ledger_handle *top = released(make("Top", OWN, NULL));
    struct ledger_handle *queue = cached(made_for("Queue", top, made_for("Context", top, NULL)));
    made_for("Event", top, queue);
    assert_findings("note:Queue(Context Event)");
    released(queue);
    assert_findings("error:Event(Context Queue)");
}

Test(folding, a_managed_event_or_queue_is_one_finding) {
    struct ledger_handle *context = make("Context", MANAGED, NULL);
    cached(make("Kernel", MANAGED, cached(make("Program", MANAGED, context))));
    assert_findings("error:Context(Program Kernel)");
    struct ledger_handle *queue = make("Queue", MANAGED, context);
    assert_findings("error:Queue(Context Program Kernel)");
    struct ledger_handle *event = make("Event", MANAGED, queue);
    made_for("Low", event, NULL);
    assert_findings("error:Queue(Context Program Kernel Event Low)");
    released(queue);
    assert_findings("error:Event(Context Program Kernel Queue Low)");
    assert_has(report_on_fake("", fake).text, "Destroy that object");
    event->flags |= LEDGER_HANDLE_IGNORED;
    assert_findings("");
}

Test(folding, two_of_the_programs_own_leaks_stay_two) {
    make("Queue", OWN, make("Context", OWN, NULL));
    assert_findings("error:Context() error:Queue()");
}

Test(folding, a_cycle_hides_nothing) {
    struct ledger_handle *a = make("A", MANAGED, NULL), *b = released(make("B", OWN, a));
    a->parent = fake_link(fake, b);
    a->relation = LEDGER_KEEPS_ALIVE;
    struct ledger_handle *c = make("C", INTERNAL, NULL), *lent = made_for("Lent", c, NULL);
    lent->state = LEDGER_BORROWED;
    c->owner = fake_link(fake, lent);
    assert_findings("error:A(B) note:C()");
}

Test(folding, a_long_chain_of_parents) {
    struct ledger_handle *last = released(make("Link", OWN, NULL));
    for (size_t i = 1; i < 200000; i++) {
        struct ledger_handle *next = released(fake_handle(fake, last->type, last->created));
        next->parent = fake_link(fake, last);
        next->relation = LEDGER_KEEPS_ALIVE;
        last = next;
    }
    make("End", OWN, last);
    assert_has(report_on_fake("", fake).text, "it keeps alive: 200,000 Link\n");
}

static struct ledger_parent *add_parent(const struct ledger_handle *handle,
                                        const struct ledger_handle *parent,
                                        enum ledger_relation relation) {
    struct ledger_parent *record = fake_record(fake, LEDGER_PARENT, sizeof *record);
    record->relation = relation;
    record->handle = fake_link(fake, handle);
    record->parent = fake_link(fake, parent);
    return record;
}

Test(folding, a_handle_keeps_each_of_its_parents_alive) {
    struct ledger_handle *first = released(make("First", OWN, NULL));
    struct ledger_handle *second = released(make("Second", OWN, released(make("Top", OWN, NULL))));
    struct ledger_handle *third = released(make("Third", OWN, NULL));
    struct ledger_handle *child = make("Child", OWN, first);
    struct ledger_parent *record = add_parent(child, second, LEDGER_KEEPS_ALIVE);
    add_parent(child, third, LEDGER_BELONGS_TO);
    assert_findings("error:Child(First Top Second)");
    child->parent = (struct ledger_link){0};
    assert_findings("error:Child(Top Second)");
    record->handle.generation++; /* it is about an earlier user of the child's record */
    assert_findings("error:Child()");
}

Test(folding, a_handle_folds_into_a_further_parent_that_it_dies_with) {
    struct ledger_handle *first = make("First", OWN, NULL), *second = make("Second", OWN, NULL);
    struct ledger_handle *child = make("Child", OWN, first);
    add_parent(child, second, LEDGER_DIES_WITH);
    assert_findings("error:First() error:Second(Child)");
    child->relation = LEDGER_DIES_WITH;
    assert_findings("error:First(Child) error:Second()");
    first->flags |= LEDGER_HANDLE_UNPROVEN;
    assert_findings("error:Second(Child) note:First()");
}

Test(folding, a_cycle_through_further_parents_is_still_a_leak) {
    struct ledger_handle *one = make("One", OWN, NULL), *other = make("Other", OWN, NULL);
    add_parent(one, other, LEDGER_DIES_WITH);
    add_parent(other, one, LEDGER_DIES_WITH);
    assert_findings("error:Other(One)");
}

Test(folding, the_page_gets_the_text_reports_sentence) {
    made_for("Low", make("Top", OWN, NULL), NULL);
    const char *page = textf("%s/r.html", scratch_folder());
    struct reported reported = report_on_fake(textf("html='%s'", page), fake);
    assert_has(slurp_file(page), "\"folded\":[\"it keeps alive: 1 Low\"]");
    assert_lacks(slurp_file(reported.json_path), "keeps alive");
}
