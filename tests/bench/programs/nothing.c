/* A process that uses no runtime. */
int main(void) {
    return 0;
}
