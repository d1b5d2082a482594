/* Decides whether a wrong-looking call is proven wrong, and records it. */
#ifndef HANDLESAN_MISUSE_H
#define HANDLESAN_MISUSE_H

#include "shim/life.h"

/* What a locked life has to say about a misuse of it. */
struct hs_doubt hs_describe_misuse(const struct hs_life *life, enum ledger_misuse_kind kind);

/* Whether code that no hook sees could have made or ended handles of this type. */
bool hs_is_open(const struct hs_type *type, const struct hs_runtime *runtime);

/* Whether the ledger's word on a handle of this type, in this call, is proof. */
bool hs_has_proof(const struct hs_call *call, const struct hs_type *type);

/* The same, for this very handle: one whose block is in quarantine is proof whatever its type. */
bool hs_has_proof_for(const struct hs_call *call, struct hs_handle handle);

/* These are called inside an update, with no lock held. The call's site is filled in if the
 * incident has none. */

/* Only counts it, and needs no call. Returns the misuse's id if this is its first time, else 0. */
ledger_id hs_record_misuse(struct hs_tracker *tracker, const struct hs_doubt *misuse,
                           uint64_t bytes);
/* An error is printed, or aborts, as the options say. A call gets one error at most. */
void hs_report_misuse(struct hs_call *call, struct hs_doubt misuse, uint64_t bytes);
/* It becomes a finding if the process crashes before the call returns. */
void hs_suspect_misuse(struct hs_call *call, struct hs_doubt misuse);

#endif
