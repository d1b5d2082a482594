/* One handlesan scope and one checkpoint for each GoogleTest test. In main, before RUN_ALL_TESTS:
 *
 *   testing::UnitTest::GetInstance()->listeners().Append(new HandlesanListener);
 */
#ifndef HANDLESAN_GTEST_HPP
#define HANDLESAN_GTEST_HPP

#include "handlesan.h"

#include <gtest/gtest.h>
#include <string>

class HandlesanListener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override {
        handlesan_scope_begin((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }

    void OnTestEnd(const testing::TestInfo & /*test*/) override {
        handlesan_scope_end();
        handlesan_checkpoint("test");
    }
};

#endif
