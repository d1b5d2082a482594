#include "integrations/handlesan_criterion.h"

static char item;

TestSuite(items, .init = handlesan_test_begin, .fini = handlesan_test_end);

Test(items, tidy) {
    handlesan_created(NULL, "item", &item);
    handlesan_released(NULL, "item", &item);
}

Test(items, untidy) {
    handlesan_created(NULL, "item", &item);
}
