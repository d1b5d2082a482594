/* Scopes around annotated handles. Each case checks the counts that it is given. */
#include "handlesan.h"
#include "tests/support/cases.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static char items[4];

#define MAKE(index) handlesan_created(NULL, "item", &items[index])
#define DROP(index) handlesan_released(NULL, "item", &items[index])

static void leaked(void) {
    handlesan_scope_begin("frame\033");
    for (int i = 0; i < 2; i++)
        MAKE(i); /* @made */
    for (int i = 0; fixed && i < 2; i++)
        DROP(i);
    CHECK(handlesan_scope_end() == (fixed ? 0 : 2));
}

static void late(void) {
    leaked();
    for (int i = 0; !fixed && i < 2; i++)
        DROP(i);
}

static void nested(void) {
    handlesan_scope_begin("outer");
    MAKE(0);
    handlesan_scope_begin("inner");
    MAKE(1); /* @inner */
    if (fixed)
        DROP(1);
    CHECK(handlesan_scope_end() == !fixed);
    DROP(0);
    CHECK(handlesan_scope_end() == !fixed);
    if (!fixed)
        DROP(1);
}

static void *elsewhere(void *unused) {
    CHECK(handlesan_scope_end() == 0);
    MAKE(1);
    DROP(0);
    handlesan_scope_begin("never ended");
    MAKE(2);
    return unused;
}

static void threads(void) {
    handlesan_scope_begin("main");
    MAKE(0);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, elsewhere, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(handlesan_scope_end() == 0);
    DROP(1);
    DROP(2);
}

static void forked(void) {
    handlesan_scope_begin("both");
    MAKE(0);
    pid_t child = fork();
    if (!child) {
        MAKE(1); /* @child */
        if (fixed)
            DROP(1);
        CHECK(handlesan_scope_end() == !fixed);
        if (!fixed)
            DROP(1);
        return;
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    DROP(0);
    CHECK(handlesan_scope_end() == 0);
}

static void excused(void) {
    handlesan_scope_begin(NULL);
    MAKE(0);
    handlesan_ignore(&items[0]);
    handlesan_disable();
    MAKE(1);
    handlesan_enable();
    handlesan_scope_pause();
    MAKE(2);
    handlesan_scope_resume();
    MAKE(3); /* @unexcused */
    if (fixed)
        DROP(3);
    CHECK(handlesan_scope_end() == !fixed);
    for (int i = 2; i < 4 - fixed; i++)
        DROP(i);
}

static void unmatched(void) {
    CHECK(handlesan_scope_end() == 0);
    handlesan_scope_resume();
    MAKE(0);
    CHECK(handlesan_scope_end() == 0);
    DROP(0);
}

MAIN(CASE(leaked), CASE(late), CASE(nested), CASE(threads), CASE(forked), CASE(excused),
     CASE(unmatched))
