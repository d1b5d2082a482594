/* A stand-in runtime for testing the shim's rules. The caller picks each handle's address, and no
 * call touches it, so a program can make any mistake and carry on. */
#ifndef TESTS_CORE_TOY_H
#define TESTS_CORE_TOY_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct toy_object *toy; /* the only type with a reference count */
typedef struct toy_plug_object *toy_plug;
typedef struct toy_event_object *toy_event;
typedef struct toy_block_object *toy_block;   /* stands for memory */
typedef struct toy_number_object *toy_number; /* each parent numbers its own */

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
/* Releases each in turn. `during`, which may be NULL, runs inside the call and may throw. */
int toyReleaseAll(const toy *handles, int count, enum toy_outcome outcome, void (*during)(void));
/* Ends what was made inside the parent or given to it. The parent itself stays alive. */
int toyReset(toy parent, enum toy_outcome outcome);

/* A new handle, or one more reference to one that the caller owns. NULL if the call fails. */
toy toyAcquire(toy address, enum toy_outcome outcome);
toy toyAcquireInside(toy address, toy parent);

/* These return a handle that is not the caller's to release. */
toy toyBorrow(toy address);
toy toyBorrowInside(toy address, toy parent);
toy_plug toyBorrowPlug(toy address);
toy_plug toyBorrowPlugInside(toy address, toy parent);

toy_plug toyCreatePlug(toy address, toy socket); /* must be destroyed before the socket */
int toyUsePlug(toy_plug plug);
int toyDestroyPlug(toy_plug plug);

/* Ends with the parent. As with HIP's events, a reset of the parent may or may not end it. */
toy_event toyCreateEvent(toy address, toy parent);
int toyUseEvent(toy_event event);
int toyDestroyEvent(toy_event event);

toy_block toyAllocate(toy address);
int toyFree(toy_block block);

/* The toy stands in the same relation to each of the parents. A parent may be NULL. */
enum toy_relation { TOY_INSIDE, TOY_HOLDING, TOY_PLUGGED_IN };
toy toyCreateShared(toy address, enum toy_relation relation, const toy *parents, int count);

/* A number must be destroyed before its parent. */
toy_number toyCreateNumber(toy parent, long number);
int toyUseNumber(toy parent, toy_number number);
int toyDestroyNumber(toy parent, toy_number number);

/* toy_run_callback has no hook, like the code with which a runtime's own thread runs a callback. */
int toySetCallback(void (*callback)(void));
void toy_run_callback(void);

/* Has more integer and floating-point arguments than a processor has registers for. Stores them in
 * `received`, followed by `toy_serial`, which tells one loaded copy of this library from another.
 */
enum { TOY_ECHOED = 20 };
extern long toy_serial;
double toyEcho(double *received, long a0, double a1, long a2, double a3, long a4, double a5,
               long a6, double a7, long a8, double a9, long a10, double a11, long a12, double a13,
               long a14, double a15, long a16, double a17, long a18, double a19);

/* Starts and stops pair up. The runtime also works before the first start. */
int toyStart(void);
int toyStop(void);     /* handles are good again after a new start */
int toyShutDown(void); /* ends every handle */

#ifdef __cplusplus
}
#endif

#endif
