#include "integrations/handlesan_gtest.hpp"

static char items[2];

TEST(Items, Tidy) {
    handlesan_created(nullptr, "item", &items[0]);
    handlesan_released(nullptr, "item", &items[0]);
}

TEST(Items, Untidy) {
    handlesan_created(nullptr, "item", &items[1]);
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new HandlesanListener);
    int status = RUN_ALL_TESTS();
    handlesan_released(nullptr, "item", &items[1]);
    return status;
}
