/* A stand-in runtime for testing the shim's rules. The caller picks each handle's address, and no
 * call touches it, so a program can make any mistake and carry on. */
#ifndef TESTS_CORE_TOY_H
#define TESTS_CORE_TOY_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct toy_object *toy;
typedef struct toy_plug_object *toy_plug;

enum toy_outcome { TOY_DONE, TOY_FAILED };

toy toyCreate(toy address);
toy toyCreateInside(toy address, toy parent);  /* ends with the parent */
toy toyCreateHolding(toy address, toy parent); /* keeps the parent alive */
int toyRetain(toy handle);
int toyRelease(toy handle, enum toy_outcome outcome);
int toyDestroy(toy handle, enum toy_outcome outcome);
int toyUse(toy handle);
int toyGive(toy handle, toy owner, enum toy_outcome outcome);
int toyTakeBack(toy handle);
int toyDestroyAfter(toy handle, void (*callback)(void));

toy_plug toyCreatePlug(toy address, toy socket); /* must be destroyed before the socket */
int toyDestroyPlug(toy_plug plug);

/* Starts and stops pair up. The runtime also works before the first start. */
int toyStart(void);
int toyStop(void);     /* handles are good again after a new start */
int toyShutDown(void); /* ends every handle */

#ifdef __cplusplus
}
#endif

#endif
