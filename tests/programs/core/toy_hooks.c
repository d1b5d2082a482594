/* Linked with shim/ into a library of the tests' own. */
#include "tests/programs/core/toy.h"

typedef struct toy_address *address;

#define HS_API toy_api
#define HS_TYPES(X)                                                                                \
    X(toy, HS_COUNTED)                                                                             \
    X(toy_block, 0, .family = &type_toy_block)                                                     \
    X(toy_plug, 0) X(toy_event, HS_SURVIVES_RESET) X(toy_number, HS_NUMBERED_PER_PARENT)
#include "hooks/common/types.h"

#include "hooks/common/named_types.h"
#include "hooks/common/relays.h"

NAMED_TYPE(runtime, "runtime", HS_COUNTED);

HS_DEFINE_PLAIN_RELAYS(callback, ())

#define WITHIN(parent) BEFORE(hs_within(call, HANDLE(parent)))

static void create_shared(struct hs_call *call, toy created, enum toy_relation relation,
                          const toy *parents, int count) {
    static const enum ledger_relation relations[] = {[TOY_INSIDE] = LEDGER_DIES_WITH,
                                                     [TOY_HOLDING] = LEDGER_KEEPS_ALIVE,
                                                     [TOY_PLUGGED_IN] = LEDGER_MUST_PRECEDE};
    for (int i = 0; i < count; i++) {
        struct hs_creation creation = {HANDLE(parents[i]), .relation = relations[relation]};
        (i ? hs_add_parent : hs_create)(call, HANDLE(created), &creation);
    }
}

#define HS_ROWS "tests/programs/core/toy_rows.def"
#define HS_SUCCEEDED(r) _Generic((r), int : !(r), default : true)
#include "hooks/common/table.h"

HS_DEFINE_API("toy", HS_PREFIXES("toy"), HS_LIBRARIES("libtoy.so"), HS_FUNCTIONS);
