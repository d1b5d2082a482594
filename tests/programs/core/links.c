/* links CASE: how handles stand to their parents, to their owners and to other layers. */
#include "tests/programs/core/addresses.h"
#include "tests/programs/core/crate.h"
#include "tests/programs/core/forks.h"
#include "tests/support/cases.h"

#include <handlesan.h>
#include <setjmp.h>
#include <ucontext.h>

static int first_argument(void) {
    return (int)strtol(arguments[0], NULL, 10);
}

static void release(toy handle) {
    toyRelease(handle, TOY_DONE); /* @release */
}

/* --- Several parents. The first argument picks the one that the case is about. */

enum { PARENTS = 3 };
static toy parents[PARENTS], chosen;

static toy create_shared(enum toy_relation relation) {
    for (int i = 0; i < PARENTS; i++)
        parents[i] = toyCreate(fresh());
    chosen = parents[first_argument()];
    return toyCreateShared(fresh(), relation, parents, PARENTS); /* @shared */
}

static void release_other_parents(void) {
    for (int i = 0; i < PARENTS; i++) {
        if (parents[i] != chosen)
            release(parents[i]);
    }
}

/* The twin uses the handle before `end`, and the faulty program after it. */
static void use_around(toy handle, void (*end)(toy), toy ended) {
    if (fixed)
        toyUse(handle);
    end(ended);
    if (!fixed)
        toyUse(handle); /* @late */
}

static void reset(toy parent) {
    toyReset(parent, TOY_DONE);
}

static void dies_with_any(void) {
    toy child = create_shared(TOY_INSIDE);
    use_around(child, release, chosen);
    release_other_parents();
}

static void reset_by_any(void) {
    toy child = create_shared(TOY_INSIDE);
    use_around(child, reset, chosen);
    toyReleaseAll(parents, PARENTS, TOY_DONE, NULL);
}

static void precedes_each(void) {
    toy child = create_shared(TOY_PLUGGED_IN);
    if (fixed)
        release(child);
    release(chosen);
    release_other_parents();
}

static void keeps_each(void) {
    toy child = create_shared(TOY_HOLDING);
    toyReleaseAll(parents, PARENTS, TOY_DONE, NULL);
    toyUse(chosen);
    use_around(chosen, release, child);
}

static void has_no_first_parent(void) {
    toy parent = toyCreate(fresh());
    toy child = toyCreateShared(fresh(), TOY_HOLDING, (toy[]){NULL, parent}, 2);
    release(parent);
    toyUse(parent);
    use_around(parent, release, child);
}

/* The next handle at the address has only the first of the old one's parents. */
static void loses_further_parents(void) {
    toy child = create_shared(TOY_INSIDE);
    release(child);
    toyCreateInside(child, chosen);
    release_other_parents();
    toyUse(child);
    use_around(child, release, chosen);
}

/* --- Two parents that each have a number 1 */

static toy left, right;

static toy_number create_twice(void) {
    left = toyCreate(fresh());
    right = toyCreate(fresh());
    toyCreateNumber(left, 1);
    return toyCreateNumber(right, 1); /* @right */
}

static void number_used(void) {
    toy_number one = create_twice();
    toyDestroyNumber(left, one);
    toyUseNumber(right, one);
    if (!fixed)
        toyUseNumber(left, one); /* @number */
    toyDestroyNumber(right, one);
    release(left);
    release(right);
}

/* The finding about the left number excuses that one, but not the right one. */
static void number_left_behind(void) {
    toy_number one = create_twice();
    if (fixed) {
        toyDestroyNumber(left, one);
        toyDestroyNumber(right, one);
    }
    release(left);
    handlesan_ignore(right);
}

/* handlesan_ignore is not told the parent, so it applies to the number in each. */
static void number_ignored(void) {
    toy_number one = create_twice();
    handlesan_ignore(left);
    handlesan_ignore(right);
    if (fixed)
        handlesan_ignore(one);
    else
        toyDestroyNumber(left, one);
}

/* --- Layers */

static void leak_crate(struct crate_contents contents) {
    crate made = crateCreate(fresh(), &contents); /* @crate */
    if (fixed)
        crateDestroy(made, &contents);
}

static void wide_crate(void) {
    static toy toys[1000];
    for (int i = 0; i < 1000; i++)
        toys[i] = fresh();
    leak_crate((struct crate_contents){.toys = toys, .toy_count = 1000});
}

static void deep_crate(void) {
    leak_crate((struct crate_contents){(toy[]){fresh()}, 1, fresh(), fresh(), NULL});
}

static void leak_crate_around(void (*during)(void)) {
    leak_crate((struct crate_contents){
        .toys = (toy[]){fresh(), fresh()}, .toy_count = 2, .during = during});
}

static void make_and_end_crate(void) {
    struct crate_contents contents = {.toys = (toy[]){fresh()}, .toy_count = 1};
    crateDestroy(crateCreate(fresh(), &contents), &contents);
}

/* The first rounds let the crate's own calls take the short way for nested calls. */
static void crate_on_stopped_runtime(void) {
    toyStart();
    for (int i = 0; i < 3; i++)
        make_and_end_crate();
    if (!fixed)
        toyStop();
    make_and_end_crate();
    if (fixed)
        toyStop();
}

static void crate_around_callback(void) {
    toySetCallback(make_and_end_crate);
    leak_crate_around(toy_run_callback);
}

static jmp_buf out;

static void jump_out(void) {
    longjmp(out, 1);
}

/* The toy of the call that was left must not become the next crate's. */
static void crate_after_longjmp(void) {
    toy abandoned = fresh();
    if (!setjmp(out))
        crateCreate(fresh(), &(struct crate_contents){
                                 .toys = &abandoned, .toy_count = 1, .during = jump_out});
    toyUse(
        abandoned); /* from no deeper in the stack, which shows the shim that the call was left */
    leak_crate_around(NULL);
    if (fixed)
        release(abandoned);
}

static ucontext_t scheduler, task;

static void yield(void) {
    swapcontext(&task, &scheduler);
}

static void run_task(void) {
    leak_crate_around(yield);
}

static void crate_in_coroutine(void) {
    static char stack[1 << 18];
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    task.uc_link = &scheduler;
    makecontext(&task, run_task, 0);
    swapcontext(&scheduler, &task);
    make_and_end_crate();
    swapcontext(&scheduler, &task);
}

/* A bundle that once retained a toy does not free it, so the toy may end first. */
static void borrowed_from_bundle(void) {
    toy parent = toyCreate(fresh()), child = toyCreateInside(fresh(), parent);
    bundle made;
    bundleCreate(&made, fresh(),
                 &(struct toy_calls){2, {{TOY_RETAIN, child, NULL}, {TOY_RELEASE, child, NULL}}},
                 TOY_DONE);
    release(child);
    toyBorrow(child);
    release(parent);
    bundleRelease(made, &(struct toy_calls){0}, TOY_DONE);
}

/* --- Acquiring and handing over */

static void acquired_while_held(void) {
    toy top = toyCreate(fresh()), middle = toyCreateHolding(fresh(), top);
    toy child = toyCreateHolding(fresh(), middle);
    release(top);
    release(middle);
    release(toyAcquire(middle, TOY_DONE));
    toyUse(middle);
    toyUse(top);
    use_around(middle, release, child);
}

enum { ROUNDS = 40 };

/* All are released in the end, so only growth can show the mistake. */
static void acquired_and_piled_up(void) {
    toy imports[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        imports[i] = toyAcquire(fresh(), TOY_DONE); /* @imported */
        if (fixed)
            release(imports[i]);
        handlesan_checkpoint("round");
    }
    for (int i = 0; i < ROUNDS && !fixed; i++)
        release(imports[i]);
}

/* The scope does not answer for a second reference to an older handle, for the runtime's start, or
 * for what a higher runtime acquires to set itself up. */
static void acquired_in_scope(void) {
    toy older = toyCreate(fresh()), adapter = fresh();
    handlesan_scope_begin("test");
    bundle_set_up(&(struct toy_calls){1, {{TOY_ACQUIRE, adapter, NULL}}});
    toyStart();
    toyAcquire(older, TOY_DONE);
    toy import = toyAcquire(fresh(), TOY_DONE); /* @scoped */
    if (fixed)
        release(import);
    CHECK(handlesan_scope_end() == !fixed);
    if (!fixed)
        release(import);
    release(older);
    release(older);
    bundle_set_up(&(struct toy_calls){1, {{TOY_RELEASE, adapter, NULL}}});
    toyStop();
}

/* A child keeps the object there between its owners, so it has one record throughout. */
static void acquired_again_in_scopes(void) {
    toy held = toyCreate(fresh()), child = toyCreateHolding(fresh(), held);
    release(held);
    handlesan_scope_begin("outer");
    release(toyAcquire(held, TOY_DONE));
    handlesan_scope_begin("inner");
    release(toyAcquire(held, TOY_DONE));
    toyAcquire(held, TOY_DONE); /* @again */
    if (fixed)
        release(held);
    CHECK(handlesan_scope_end() == !fixed);
    CHECK(handlesan_scope_end() == !fixed);
    if (!fixed)
        release(held);
    release(child);
}

static void given_and_reset(void) {
    toy parent = toyCreate(fresh()), owner = toyCreate(fresh());
    toyGive(toyCreateInside(fresh(), parent), owner, TOY_DONE);
    if (fixed)
        release(owner);
    reset(parent);
    if (!fixed)
        release(owner);
    release(parent);
}

/* --- Tallies */

enum { LEVELS = 11 };
static toy busy;

static void retain_and_release(void) {
    toyRetain(busy);
    release(busy);
}

static void from_every_stack(void) {
    for (int path = 0; path < 1 << LEVELS; path++)
        call_by_path(path, LEVELS, retain_and_release);
}

static void one_stack_among_thousands(void) {
    busy = toyCreate(fresh());
    for (int i = 0; i < 3; i++) {
        from_every_stack();
        if (!fixed)
            toyRetain(busy); /* @surplus */
    }
    release(busy);
}

#define TIE(number)                                                                                \
    static void tie_##number(void) {                                                               \
        toy handle = toyCreate(fresh());                                                           \
        for (int i = 0; i < 3; i++)                                                                \
            toyRetain(handle);                                                                     \
        release(handle);                                                                           \
    }
#define EACH_TIE(macro) macro(1) macro(2) macro(3) macro(4) macro(5) macro(6) macro(7) macro(8)
#define CALL_TIE(number) tie_##number();

EACH_TIE(TIE)

static void ties(void) {
    EACH_TIE(CALL_TIE)
}

/* The first argument is the number of handles. Tallies are recycled within a stripe of the table,
 * so these all have one address. */
static void tallied(void) {
    toy address = fresh();
    for (int left_to_make = first_argument(); left_to_make; left_to_make--) {
        busy = toyCreate(address);
        from_every_stack();
        release(busy);
    }
}

MAIN(CASE(dies_with_any), CASE(reset_by_any), CASE(precedes_each), CASE(keeps_each),
     CASE(has_no_first_parent), CASE(loses_further_parents), CASE(number_used),
     CASE(number_left_behind), CASE(number_ignored), CASE(wide_crate), CASE(deep_crate),
     CASE(crate_on_stopped_runtime), CASE(crate_around_callback), CASE(crate_after_longjmp),
     CASE(crate_in_coroutine), CASE(borrowed_from_bundle), CASE(acquired_while_held),
     CASE(acquired_and_piled_up), CASE(acquired_in_scope), CASE(acquired_again_in_scopes),
     CASE(given_and_reset), CASE(one_stack_among_thousands), CASE(ties), CASE(tallied))
