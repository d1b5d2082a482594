/* Mistakes that show how the text report is laid out. The argument names one. */
#include <cstring>
#include <functional>
#include <llvm-c/Core.h>
#include <string>
#include <thread>

static void load_shader() {
    LLVMModuleCreateWithNameInContext("shader", LLVMContextCreate());
}

static void load_kernel() {
    /* clang-format off */
	LLVMModuleCreateWithNameInContext("kernel",	LLVMContextCreate());
    /* clang-format on */
}

static void on_a_thread() {
    std::thread([] { std::function<void()>{load_shader}(); }).join();
}

/* As setproctitle does, since the arguments lie one after another. */
static void set_title(char **arguments, const char *title) {
    strncpy(arguments[0], title, strlen(arguments[0]) + 1 + strlen(arguments[1]));
}

int main(int, char **argv) {
    std::string name = argv[1];
    if (name == "titled" || name == "blanked")
        set_title(argv, name == "titled" ? "db: worker 7 " : "");
    if (name == "thread") {
        on_a_thread();
    } else {
        load_shader();
        load_kernel();
    }
}
