/* RCCL: AMD's communication between GPUs, which exports NCCL's names. */
#define HS_API rccl_api
#define HS_STREAM_NAME "hipStream_t"
#include "hooks/common/communicators/words.h"

#define HS_ROWS "hooks/rccl/rows.def"
#define HS_GROUPS "hooks/rccl/groups.def"
#include "hooks/common/table.h"

HS_DEFINE_API("rccl", HS_PREFIXES("nccl"), HS_LIBRARIES("librccl*.so*"), HS_LIBRARY_ON("hip"),
              .sized_calls = SIZED_CALLS, HS_FUNCTIONS);
