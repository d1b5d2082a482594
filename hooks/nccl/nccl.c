/* NCCL: NVIDIA's communication between GPUs. */
#define HS_API nccl_api
#define HS_STREAM_NAME "cudaStream_t"
#include "hooks/common/communicators/words.h"

#define HS_ROWS "hooks/nccl/rows.def"
#define HS_GROUPS "hooks/nccl/groups.def"
#include "hooks/common/table.h"

HS_DEFINE_API("nccl", HS_PREFIXES("nccl"), HS_LIBRARIES("libnccl*.so*"), HS_LIBRARY_ON("cuda"),
              .sized_calls = SIZED_CALLS, HS_FUNCTIONS);
