/* A library that knows nothing of SYCL, and tidies up in its destructor. */
#ifndef TESTS_SYCL_KEEPER_H
#define TESTS_SYCL_KEEPER_H

#ifdef __cplusplus
extern "C" {
#endif

void keeper_on_shutdown(void (*tidy)(void));
/* The destructor calls this, if the program has not. */
void keeper_shut_down(void);

#ifdef __cplusplus
}
#endif

#endif
