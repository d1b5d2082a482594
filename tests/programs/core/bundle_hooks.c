/* Linked with shim/ and toy_hooks.c into a library of the tests' own. */
#include "tests/programs/core/bundle.h"

#define HS_API bundle_api
#define HS_TYPES(X) X(bundle, HS_COUNTED) X(bundle_block, 0, .family = &type_bundle_block)
#include "hooks/common/types.h"

#define HS_ROWS "tests/programs/core/bundle_rows.def"
#define HS_SUCCEEDED(r) ((r) == TOY_DONE)
#include "hooks/common/table.h"

HS_DEFINE_API("bundle", HS_PREFIXES("bundle"), HS_LIBRARIES("libbundle.so"), .runs_on = "toy",
              HS_FUNCTIONS);
