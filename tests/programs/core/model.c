/* model SEED STEPS: several threads make random calls, right and wrong, and work out from a plain
 * model what handlesan should say. Prints double releases, uses after destroy, leaked handles and
 * leaked references. The threads share the shim's tables, and one parent. */
#include "tests/programs/core/toy.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, SLOTS = 48, NONE = -1 };
enum state { UNSEEN, OWNED, GIVEN, RELEASED, DEAD };

struct object {
    enum state state;
    int references;
    int inside, holds, owner; /* slots, or NONE */
    bool has_lost_property;   /* something that it owns ended first, and would be freed again */
};

struct world {
    pthread_t thread;
    unsigned random, index;
    long steps, double_releases, stale_uses;
    struct object objects[SLOTS];
};

static toy shared_parent;

static int pick(struct world *world, int bound) {
    return rand_r(&world->random) / 16 % bound;
}

static toy at(const struct world *world, int slot) {
    return (toy)(uintptr_t)((world->index + 1) * 0x10000 + slot * 16);
}

static bool is_alive(const struct object *object) {
    return object->state == OWNED || object->state == GIVEN;
}

static bool is_usable(const struct world *world, int slot) { /* NOLINT(misc-no-recursion) */
    const struct object *object = &world->objects[slot];
    for (int other = 0; object->state == RELEASED && other < SLOTS; other++) {
        if (world->objects[other].holds == slot && is_usable(world, other))
            return true;
    }
    return is_alive(object);
}

static void end(struct world *world, int slot, enum state state) { /* NOLINT(misc-no-recursion) */
    world->objects[slot].state = state;
    for (int other = 0; other < SLOTS; other++) {
        const struct object *object = &world->objects[other];
        if (!is_alive(object) || (object->inside != slot && object->owner != slot))
            continue;
        if (object->owner != NONE && object->owner != slot)
            world->objects[object->owner].has_lost_property = true;
        end(world, other, DEAD);
    }
}

static void create(struct world *world, int slot, int parent) {
    if (is_usable(world, slot))
        return; /* no allocator would hand this address out */
    for (struct object *other = world->objects; other < world->objects + SLOTS; other++) {
        other->inside = other->inside == slot ? NONE : other->inside;
        other->holds = other->holds == slot ? NONE : other->holds;
        other->owner = other->owner == slot ? NONE : other->owner;
    }
    struct object object = {OWNED, 1, NONE, NONE, NONE, false};
    int how = pick(world, is_alive(&world->objects[parent]) ? 5 : 2);
    if (how == 0)
        toyCreate(at(world, slot));
    else if (how == 1)
        toyCreateHolding(at(world, slot), shared_parent);
    else if (how == 2)
        toyCreateInside(at(world, slot), at(world, object.inside = parent));
    else
        toyCreateHolding(at(world, slot), at(world, object.holds = parent));
    world->objects[slot] = object;
}

static void release(struct world *world, int slot, bool is_destroy) {
    struct object *object = &world->objects[slot];
    enum toy_outcome outcome = pick(world, 8) ? TOY_DONE : TOY_FAILED;
    (is_destroy ? toyDestroy : toyRelease)(at(world, slot), outcome);
    bool is_last = is_destroy || object->references == 1;
    world->double_releases += object->state != OWNED || (is_last && object->has_lost_property);
    if (object->state == OWNED && outcome == TOY_DONE && (is_destroy || --object->references == 0))
        end(world, slot, is_destroy ? DEAD : RELEASED);
}

static void step(struct world *world) {
    int slot = pick(world, SLOTS), other = pick(world, SLOTS), action = pick(world, 12);
    struct object *object = &world->objects[slot];
    if (object->state == UNSEEN || action < 3) {
        create(world, slot, other);
    } else if (action < 7) {
        release(world, slot, action == 3);
    } else if (action < 9) {
        toyUse(at(world, slot));
        world->stale_uses += !is_usable(world, slot);
    } else if (action == 9 && object->state != GIVEN && is_usable(world, slot)) {
        toyRetain(at(world, slot));
        object->references = object->state == OWNED ? object->references + 1 : 1;
        object->state = OWNED;
    } else if (action == 10 && object->state == OWNED && slot > other &&
               world->objects[other].state == OWNED) {
        toyGive(at(world, slot), at(world, other));
        object->state = GIVEN;
        object->owner = other;
    } else if (action == 11 && object->state == GIVEN) {
        toyTakeBack(at(world, slot));
        *object = (struct object){OWNED,         1,    object->inside,
                                  object->holds, NONE, object->has_lost_property};
    }
}

static void *live(void *argument) {
    struct world *world = argument;
    for (long i = 0; i < world->steps; i++)
        step(world);
    /* What would be folded into another's leak is ended, so that the counts are plain. */
    for (int slot = 0; slot < SLOTS; slot++) {
        struct object *object = &world->objects[slot];
        if (object->state == OWNED && object->inside != NONE) {
            toyDestroy(at(world, slot), TOY_DONE);
            world->double_releases += object->has_lost_property;
            end(world, slot, DEAD);
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    static struct world worlds[THREADS];
    if (argc != 3)
        return 2;
    shared_parent = toyCreate((toy)16);
    for (unsigned i = 0; i < THREADS; i++) {
        worlds[i].index = i;
        worlds[i].random = (unsigned)strtoul(argv[1], NULL, 10) * THREADS + i;
        worlds[i].steps = strtol(argv[2], NULL, 10);
        for (int slot = 0; slot < SLOTS; slot++)
            worlds[i].objects[slot] = (struct object){UNSEEN, 0, NONE, NONE, NONE, false};
        pthread_create(&worlds[i].thread, NULL, live, &worlds[i]);
    }
    long double_releases = 0, stale_uses = 0, leaks = 0, references = 0;
    for (struct world *world = worlds; world < worlds + THREADS; world++) {
        pthread_join(world->thread, NULL);
        double_releases += world->double_releases;
        stale_uses += world->stale_uses;
        for (int slot = 0; slot < SLOTS; slot++) {
            leaks += world->objects[slot].state == OWNED;
            references += world->objects[slot].state == OWNED ? world->objects[slot].references : 0;
        }
    }
    toyRelease(shared_parent, TOY_DONE);
    printf("%ld %ld %ld %ld\n", double_releases, stale_uses, leaks, references);
    return 0;
}
