/* A stand-in for a file system that remaps owners, such as NFS with root squash. Preloaded into
 * root's process, it gives all that the process makes to another user. It does nothing to others.
 */
#include "tests/support/cases.h"

#include <linux/capability.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SQUASHED = 54322 };

/* The capabilities are put back, since the build may lie where only root can read it. */
__attribute__((constructor)) static void squash(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct before[_LINUX_CAPABILITY_U32S_3];
    CHECK(syscall(SYS_capget, &header, before) == 0);
    setfsuid(SQUASHED);
    CHECK(syscall(SYS_capset, &header, before) == 0);
}
