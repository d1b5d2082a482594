/* A stand-in runtime for testing the shim's rules. The caller picks each handle's address, and no
 * call touches it, so a program can make any mistake and carry on. */
#ifndef TESTS_CORE_TOY_H
#define TESTS_CORE_TOY_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct toy_object *toy;

enum toy_outcome { TOY_DONE, TOY_FAILED };

toy toyCreate(toy address);
toy toyCreateInside(toy address, toy parent);  /* ends with the parent */
toy toyCreateHolding(toy address, toy parent); /* keeps the parent alive */
int toyRetain(toy handle);
int toyRelease(toy handle, enum toy_outcome outcome);
int toyDestroy(toy handle, enum toy_outcome outcome);
int toyUse(toy handle);
int toyGive(toy handle, toy owner);
int toyTakeBack(toy handle);
int toyDestroyAfter(toy handle, void (*callback)(void));

#ifdef __cplusplus
}
#endif

#endif
