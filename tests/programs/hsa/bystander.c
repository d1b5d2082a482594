/* As many pages as libplugin_O0.so, so that it fits where that was. */
int bystander(void);
int bystander(void) {
    return 1;
}
