#include "cli/symbols/symbols.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    const char *given, *wanted;
};

static void expect_pairs(char *(*convert)(const char *), const struct pair *pairs) {
    for (; pairs->given; pairs++) {
        char *got = convert(pairs->given);
        cr_expect_str_eq(got, pairs->wanted, "%s gave %s", pairs->given, got);
        free(got);
    }
}

Test(symbols_names, demangles) {
    static const struct pair pairs[] = {
        {"_ZN4llvm11LLVMContextD1Ev", "llvm::LLVMContext::~LLVMContext()"},
        {"_ZN3app4make17h0123456789abcdefE", "app::make"},
        {"_RNvCs1234_3app4make", "app::make"},
        {"f", "f"}, /* not the type float */
        {"_Znonsense", "_Znonsense"},
        {"", ""},
        {NULL},
    };
    expect_pairs(symbols_demangle, pairs);
}

Test(symbols_names, bare_names) {
    static const struct pair pairs[] = {
        {"make.constprop.0.isra.0", "make"},
        {"make.cold", "make"},
        {"make.part.3", "make"},
        {"make.lto_priv.0", "make"},
        {"make.llvm.123456", "make"},
        {"start@@GLIBC_2.34", "start"},
        {"main.partition", "main.partition"},
        {"operator_new", "operator_new"},
        {"_ZN3gpu4makeEi.constprop.0", "gpu::make"},
        {"gpu::make(int) [clone .cold]", "gpu::make"},
        {"std::map<int, int> const& gpu::get<int, 3>(void (*)(int))", "gpu::get"},
        {"void (*pick<int>(int))(char)", "pick"},
        {"decltype (({parm#1}>(1))) pick<int>(int)", "pick"},
        {"void run<&(A::operator<(A)), ((1)>(2))>()", "run"},
        {"Pool<int>::name[abi:cxx11]() const &&", "Pool::name"},
        {"bool operator< <int>(A<int>, A<int>)", "operator<"},
        {"A::operator->() const", "A::operator->"},
        {"A::operator unsigned long() const", "A::operator unsigned long"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"void (anonymous namespace)::run<int>(int)", "(anonymous namespace)::run"},
        {"A::f(int) const::{lambda(int)#2}::operator()(int) const", "A::f::{lambda}::operator()"},
        {"A::f(int) const::$_12::operator()(int) const", "A::f::{lambda}::operator()"},
        {"non-virtual thunk to A::f()", "A::f"},
        {"<app::Pool as core::ops::Drop>::drop", "<app::Pool as core::ops::Drop>::drop"},
        {"app::make::<i32>::{closure#1}", "app::make::{closure}"},
        {"app::make::{{closure}}", "app::make::{closure}"},
        {NULL},
    };
    expect_pairs(symbols_bare_name, pairs);
}

Test(symbols_names, any_text_has_a_bare_name) {
    static const char *const pieces[] = {"<", ">", "(", ")",  "::",  " ",        "{lambda", "[",
                                         "a", ".", "*", "->", "$_0", "operator", " const",  "@"};
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[128], *end = text;
        for (int left = 1 + rand_r(&seed) % 10; left > 0; left--)
            end = stpcpy(end, pieces[rand_r(&seed) % (sizeof pieces / sizeof *pieces)]);
        char *bare = symbols_bare_name(text);
        if (!*bare)
            cr_assert_fail("nothing is left of %s", text);
        free(bare);
    }
}
