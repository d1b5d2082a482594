// The seed of the `elf` target: small, with inlined frames, tail calls, a template and a lambda.
extern "C" int make(const char *why);

namespace pool {
template <typename T> struct Slot {
    static T fill() {
        return make("a specimen") + 1;
    }
};

__attribute__((noinline)) static int pass_on(const char *why) {
    return make(why);
}
} // namespace pool

extern "C" int specimen(const char *why) {
    auto twice = [why] { return pool::pass_on(why) + pool::Slot<int>::fill(); };
    return why != nullptr ? twice() : pool::pass_on("none");
}
