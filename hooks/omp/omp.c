/* OpenMP offloading: LLVM's libomptarget, the runtimes that descend from it, and GCC's libgomp. */
#include "hooks/omp/abi.h"

#define HS_API omp_api
#define HS_TYPES(X) X(omp_interop_t, 0)
#include "hooks/common/types.h"

#include "hooks/omp/gomp_maps.h"
#include "hooks/omp/llvm_maps.h"

#define DECLARES_GLOBALS(compiler, table) BEFORE(hs_omp_add_##compiler##_globals(table))
#define WITHDRAWS_GLOBALS(compiler, table) BEFORE(hs_omp_remove_##compiler##_globals(table))

/* What a data directive's effects keep from before the call until after it. */
union directive_state {
    struct llvm_directive llvm;
    struct gomp_directive gomp;
};
#define HS_ROW_VARIABLES __attribute__((unused)) union directive_state maps
#define HS_BEFORE_EFFECTS(type, parameters)
#define HS_AFTER_EFFECTS(type, ...)
#define HS_ALSO_CHECKS(type) 0U

/* An allocator fails with NULL, and the other routines with a number that is not 0. */
#define HS_ROWS "hooks/omp/rows.def"
#define HS_SUCCEEDED(r) _Generic((r), int : !(r), void * : !!(r), default : true)
#define HS_FAILURE(r) HS_FAILED
#include "hooks/common/table.h"

static const struct catalog_construct constructs[] = {
    {"__tgt_target_data_begin* GOMP_target_enter_exit_data", "omp target [enter] data",
     "`omp target exit data`", "omp target data"},
    {"__tgt_target_data_end*", .directive = "omp target exit data"},
    {"__tgt_target_*mapper __tgt_target_kernel* GOMP_target_ext", .directive = "omp target"},
    {"__tgt_interop_* GOMP_interop", .directive = "omp interop",
     .releaser = "`omp interop destroy`"},
    {"omp_target_associate_ptr", .releaser = "omp_target_disassociate_ptr"},
    {"llvm_omp_target_alloc_host",
     .releaser = "llvm_omp_target_free_host (omp_target_free before LLVM 16)"},
    {"llvm_omp_target_alloc_shared",
     .releaser = "llvm_omp_target_free_shared (omp_target_free before LLVM 16)"},
    {"*omp*_target_*alloc*", .releaser = "omp_target_free"},
    {0}};

HS_DEFINE_API(
    "omp",
    HS_PREFIXES("omp_target omp_get_mapped omp_get_interop omp_get_num_interop ompx_target "
                "llvm_omp_target __tgt_ GOMP_target GOMP_offload GOMP_interop"),
    HS_LIBRARIES("libomptarget*.so* libgomp-plugin-*.so*"), .runs_on = "hsa cuda ze opencl",
    .library_calls = HS_FOR_THEMSELVES, .is_library = true, .sized_calls = "*",
    /* The runtimes load code, pool memory and make queues on first need, and keep some of that to
     * the end. libomptarget has had its plugins linked in since LLVM 19. */
    .traits = {.general_libraries = "libgomp*.so* libomp.so* libomp-*.so* libiomp5*.so*",
               .context_name = "device",
               .constructs = constructs},
    .is_unallocated = is_unallocated, HS_FUNCTIONS);
