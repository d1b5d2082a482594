/* The rules, as plainly as they can be put: an array of objects, and a scan for each question. */
#include "tests/programs/core/model.h"

#include <pthread.h>

enum { TOYS = 40, PLUGS = 8, SLOTS = TOYS + PLUGS, NONE = -1 };
enum state {
    UNSEEN,
    OWNED,
    GIVEN,
    RELEASED, /* still usable while something holds it */
    DEAD,
    STALE,    /* from before a shutdown */
    FORGIVEN, /* retained after its end; what follows is no second mistake */
};

struct object {
    enum state state;
    int references;
    int inside, holds, owner, socket; /* slots, or NONE */
    const char *cause;                /* why it is not the program's */
    bool is_live;                     /* it has not ended yet, even once */
    bool is_excused;                  /* a finding has named it, so it is no leak as well */
    bool has_lost_property; /* something that it owns ended first, and would be freed again */
};

static struct world {
    pthread_mutex_t turn;
    unsigned random;
    struct object objects[SLOTS];
} worlds[WORLDS];

static const struct object unseen = {UNSEEN, 0, NONE, NONE, NONE, NONE, "", false, false, false};

static toy at(const struct world *world, int slot) {
    return (toy)(uintptr_t)((world - worlds + 1) * 0x10000 + slot * 16);
}

static const char *type_of(const struct world *world, const struct object *object) {
    return object - world->objects < TOYS ? "toy" : "toy_plug";
}

static bool is_alive(const struct object *object) {
    return object->state == OWNED || object->state == GIVEN;
}

static bool is_usable(const struct world *world, int slot) { /* NOLINT(misc-no-recursion) */
    const struct object *object = &world->objects[slot];
    for (int other = 0; object->state == RELEASED && other < TOYS; other++) {
        if (world->objects[other].holds == slot && is_usable(world, other))
            return true;
    }
    return is_alive(object) || object->state == FORGIVEN;
}

static bool has_plugs(struct world *world, int slot) {
    for (struct object *object = world->objects; object < world->objects + SLOTS; object++)
        if (object->state == OWNED && object->socket == slot)
            return true;
    return false;
}

static void misuse(struct world *world, int slot, const char *what, const char *call) {
    const struct object *object = &world->objects[slot];
    if (object->state == STALE)
        tally("use-after-teardown error", type_of(world, object), call, "", 1);
    else
        tally(what, type_of(world, object), call, object->cause, 1);
}

static void count_end(const struct world *world, struct object *object) {
    if (object->is_live)
        tally_one("destroyed", type_of(world, object));
    object->is_live = false;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void end(struct world *world, int slot, enum state state, const char *cause, bool is_seen) {
    world->objects[slot].state = state;
    world->objects[slot].cause = cause;
    count_end(world, &world->objects[slot]);
    for (struct object *object = world->objects; object < world->objects + SLOTS; object++) {
        if (!is_alive(object) || (object->inside != slot && object->owner != slot))
            continue;
        if (is_seen && object->owner != NONE && object->owner != slot)
            world->objects[object->owner].has_lost_property = true;
        end(world, (int)(object - world->objects), DEAD, "ended-with-owner", is_seen);
    }
}

/* The address now means another object. */
static struct object *replace(struct world *world, int slot, enum state state) {
    for (struct object *other = world->objects; other < world->objects + SLOTS; other++) {
        int *links[] = {&other->inside, &other->holds, &other->owner, &other->socket};
        for (size_t i = 0; i < sizeof links / sizeof *links; i++)
            *links[i] = *links[i] == slot ? NONE : *links[i];
    }
    struct object *object = &world->objects[slot];
    *object = unseen;
    object->state = state;
    object->references = 1;
    if ((object->is_live = state == OWNED))
        tally_one("created", type_of(world, object));
    return object;
}

enum how { ALONE, INSIDE, HOLDING, ANYHOW };

static void create(struct world *world, int slot, int parent, int how) {
    const struct object *old = &world->objects[slot];
    bool has_ended_unseen = old->state == OWNED && pick(&world->random, 16) == 0;
    if (has_ended_unseen)
        end(world, slot, DEAD, "", false);
    else if (old->state != FORGIVEN && is_usable(world, slot))
        return; /* no allocator would hand this address out */
    if (!is_alive(&world->objects[parent]) || has_ended_unseen)
        how = ALONE;
    else if (how == ANYHOW)
        how = pick(&world->random, 4);
    struct object *object = replace(world, slot, OWNED);
    if (how == ALONE)
        toyCreate(at(world, slot));
    else if (how == INSIDE)
        toyCreateInside(at(world, slot), at(world, object->inside = parent));
    else
        toyCreateHolding(at(world, slot), at(world, object->holds = parent));
}

/* Returns whether that is a finding. */
static bool orphan_plugs(struct world *world, int slot) {
    bool is_finding = false;
    for (struct object *plug = world->objects; plug < world->objects + SLOTS; plug++) {
        if (plug->state != OWNED || plug->socket != slot)
            continue;
        tally("teardown-order", "toy_plug", "", "", !plug->is_excused);
        is_finding |= !plug->is_excused;
        end(world, (int)(plug - world->objects), DEAD, "ended-with-owner", true);
    }
    return is_finding;
}

static void release(struct world *world, int slot, bool is_destroy, bool may_fail) {
    struct object *object = &world->objects[slot];
    const char *call = is_destroy ? "toyDestroy" : "toyRelease";
    bool fails = may_fail && !has_plugs(world, slot) && pick(&world->random, 8) == 0;
    (is_destroy ? toyDestroy : toyRelease)(at(world, slot), fails ? TOY_FAILED : TOY_DONE);
    if (object->state != OWNED) {
        misuse(world, slot, "double-release error", call);
        return;
    }
    if (!is_destroy && object->references > 1) {
        object->references -= !fails;
        return;
    }
    bool has_lost_property = object->has_lost_property, is_out_of_order = false;
    if (!fails) {
        object->state = is_destroy ? DEAD : RELEASED;
        is_out_of_order = !is_usable(world, slot) && orphan_plugs(world, slot);
        end(world, slot, object->state, "released", true);
    }
    if (has_lost_property && !is_out_of_order) /* a call makes one mistake at most */
        tally("double-release error", "toy", call, "ended-before-owner", 1);
}

static void retain(struct world *world, int slot) {
    struct object *object = &world->objects[slot];
    if (object->state == DEAD || object->state == STALE) {
        toyRetain(at(world, slot));
        misuse(world, slot, "use-after-destroy error", "toyRetain");
        replace(world, slot, FORGIVEN);
    } else if (object->state != GIVEN && is_usable(world, slot)) {
        toyRetain(at(world, slot));
        object->references = object->state == OWNED ? object->references + 1 : 1;
        object->state = OWNED;
    }
}

/* Only to a lower slot, so that ownership has no cycle. */
static void give(struct world *world, int slot, int to) {
    struct object *object = &world->objects[slot];
    if (slot <= to || world->objects[to].state != OWNED || !world->objects[to].is_live ||
        object->state == STALE || has_plugs(world, slot))
        return;
    bool fails = object->state != OWNED || pick(&world->random, 8) == 0;
    toyGive(at(world, slot), at(world, to), fails ? TOY_FAILED : TOY_DONE);
    if (object->state != OWNED)
        misuse(world, slot,
               object->state == GIVEN ? "double-release error" : "use-after-destroy error",
               "toyGive");
    if (fails)
        return;
    object->state = GIVEN;
    object->cause = "consumed";
    object->owner = to;
}

static void take_back(struct world *world, int slot) {
    struct object *object = &world->objects[slot];
    toyTakeBack(at(world, slot));
    object->state = OWNED;
    object->references = 1;
    object->owner = NONE;
}

static void step_on_toy(struct world *world, int slot, int other) {
    enum state state = world->objects[slot].state;
    int action = pick(&world->random, 16);
    if (state == UNSEEN || state == FORGIVEN || action < 5) {
        create(world, slot, other, ANYHOW);
    } else if (action < 9) {
        release(world, slot, action == 5, true);
    } else if (action < 11) {
        toyUse(at(world, slot));
        if (!is_usable(world, slot))
            misuse(world, slot, "use-after-destroy error", "toyUse");
    } else if (action < 13) {
        retain(world, slot);
    } else if (action < 15) {
        give(world, slot, other);
    } else if (state == GIVEN) {
        take_back(world, slot);
    }
}

static void destroy_plug(struct world *world, int slot) {
    toyDestroyPlug((toy_plug)at(world, slot));
    if (world->objects[slot].state == OWNED)
        end(world, slot, DEAD, "released", true);
    else
        misuse(world, slot, "double-release error", "toyDestroyPlug");
}

static void create_plug(struct world *world, int slot, int socket) {
    const struct object *parent = &world->objects[socket];
    if (world->objects[slot].state != OWNED && parent->state == OWNED && parent->inside == NONE) {
        toyCreatePlug(at(world, slot), at(world, socket));
        replace(world, slot, OWNED)->socket = socket;
    }
}

static void step_on_plug(struct world *world, int slot, int socket) {
    if (world->objects[slot].state == UNSEEN || pick(&world->random, 4))
        create_plug(world, slot, socket);
    else
        destroy_plug(world, slot);
}

/* A loop that ends a handle and makes it again at once, for which the shim has a short way. Now and
 * then the parent is another, or is a new one at the same address. */
static void churn(struct world *world, int slot, int parent) {
    int how = pick(&world->random, ANYHOW);
    for (int turns = 2 + pick(&world->random, 8); turns; turns--) {
        if (slot < TOYS && world->objects[slot].state == OWNED)
            release(world, slot, pick(&world->random, 2), true);
        else if (world->objects[slot].state == OWNED)
            destroy_plug(world, slot);
        int twist = pick(&world->random, 16);
        if (twist == 0)
            parent = pick(&world->random, TOYS);
        else if (twist == 1)
            how = pick(&world->random, ANYHOW);
        else if (twist == 2)
            step_on_toy(world, parent, pick(&world->random, TOYS));
        else if (twist == 3 && slot < TOYS)
            step_on_toy(world, slot, parent);
        else if (twist < 6 && world->objects[parent].state == OWNED)
            release(world, parent, true, false);
        if (!is_alive(&world->objects[parent]))
            create(world, parent, parent, ALONE);
        if (slot < TOYS)
            create(world, slot, parent, how);
        else
            create_plug(world, slot, parent);
    }
}

void begin_worlds(unsigned seed) {
    for (struct world *world = worlds; world < worlds + WORLDS; world++) {
        pthread_mutex_init(&world->turn, NULL);
        world->random = seed * WORLDS + (unsigned)(world - worlds);
        for (struct object *object = world->objects; object < world->objects + SLOTS; object++)
            *object = unseen;
    }
}

void step_in_world(int index) {
    struct world *world = &worlds[index];
    pthread_mutex_lock(&world->turn);
    int slot = pick(&world->random, SLOTS), other = pick(&world->random, TOYS);
    if (pick(&world->random, 4) == 0)
        churn(world, slot, other);
    else
        (slot < TOYS ? step_on_toy : step_on_plug)(world, slot, other);
    pthread_mutex_unlock(&world->turn);
}

void worlds_are_shut_down(void) {
    for (struct world *world = worlds; world < worlds + WORLDS; world++) {
        for (struct object *object = world->objects; object < world->objects + SLOTS; object++) {
            if (object->state == OWNED && !object->is_excused)
                tally_one("teardown-order", type_of(world, object));
            count_end(world, object);
            object->state = object->state == UNSEEN ? UNSEEN : STALE;
        }
    }
}

void call_stopped_runtime(int index) {
    struct world *world = &worlds[index];
    int slot = pick(&world->random, TOYS);
    toyUse(at(world, slot));
    tally("use-after-teardown error", "toy", "toyUse", "", 1);
    world->objects[slot].is_excused |= is_alive(&world->objects[slot]);
}

void end_worlds(bool is_exit_orderly) {
    for (struct world *world = worlds; world < worlds + WORLDS; world++) {
        /* What would be folded into another's leak is ended, so that the counts are plain. */
        for (int slot = 0; slot < TOYS; slot++) {
            if (world->objects[slot].state == OWNED && world->objects[slot].inside != NONE)
                release(world, slot, true, false);
        }
        for (struct object *object = world->objects; object < world->objects + SLOTS; object++) {
            if (object->is_live)
                tally_one("live", type_of(world, object));
            if (object->state != OWNED || object->is_excused)
                continue;
            tally_one(is_exit_orderly ? "leak error" : "leak note", type_of(world, object));
            tally("references", type_of(world, object), "", "", object->references);
        }
    }
}
