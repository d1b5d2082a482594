#include <llvm-c/Core.h>
#include <stdio.h>

int main(void) {
    LLVMContextDispose(LLVMContextCreate());
    return puts("LLVM ERROR: is only text here") < 0;
}
