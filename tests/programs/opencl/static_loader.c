/* Has what tells a program that the Khronos loader is linked into: a function and a message. */
#include <stdio.h>

void khrIcdVendorAdd(const char *library);
void khrIcdVendorAdd(const char *library) {
    printf("attempting to add vendor %s...\n", library);
}

int main(void) {
    khrIcdVendorAdd("none");
    return 0;
}
