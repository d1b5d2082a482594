#include "tests/programs/pairing/device.h"

#include <vector>

/* Every retain and release has the same innermost frame, so only their callers differ. */
class Event {
  public:
    explicit Event(cl_event owned) : handle(owned) {}
    Event(const Event &other) : handle(other.handle) {
        clRetainEvent(handle);
    }
    Event &operator=(const Event &) = delete;
    ~Event() {
        clReleaseEvent(handle);
    }

  private:
    cl_event handle;
};

static void look_at(const Event &event) {
    Event copy(event); // NOLINT(performance-unnecessary-copy-initialization): it is the point
}

static void wait_for_all(const Event &event) {
    std::vector<Event> list(5, event);
}

static Event *kept;

static void remember(const Event &event) {
    kept = new Event(event); /* @remembered */
    if (fixed)
        delete kept;
}

static void copy_on_the_heap() {
    Event event(new_event());
    look_at(event);
    wait_for_all(event);
    remember(event);
    wait_for_all(event);
    look_at(event);
    close_device();
}

MAIN(CASE(copy_on_the_heap))
