/* Which regions and pools are the host's, as learnt from the program's own queries: a hook makes no
 * call of its own. Thread-safe and lock-free. A race can at worst misname a kind of memory. */
#ifndef HANDLESAN_HSA_POOLS_H
#define HANDLESAN_HSA_POOLS_H

#include "hooks/hsa/abi.h"

void hs_hsa_note_agent(hsa_agent_t agent, bool is_cpu);
void hs_hsa_note_pool(hsa_agent_t agent, uint64_t pool);
/* Whether an agent that is known to be a CPU has listed it. */
bool hs_hsa_is_host_pool(uint64_t pool);
/* A restarted runtime may give the same handles other meanings. */
void hs_hsa_forget_pools(void);

#endif
