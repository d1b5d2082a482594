/* `make install`, the Debian package and the tarball, each used as a user would. */
#include "tests/support/harness.h"
#include "tests/support/install.h"

#define JOB test_program("install/job")
#define SHIM "/lib/handlesan/libhandlesan.so"

Test(install, a_moved_prefix_works) {
    run_script("made install PREFIX=$PWD/first; mv first second\n"
               "if grep -r \"$PWD/first\" second; then exit 1; fi");
    expect_job_checked("second/bin/handlesan run", JOB);
    expect_job_checked("second/bin/handlesan run --heap --quarantine", JOB);
    expect_job_checked_preloaded("$PWD/second" SHIM, JOB);
    expect_out(run_script("second/bin/handlesan --version"), "handlesan " HANDLESAN_VERSION "\n");
}

Test(install, links_to_the_command_and_the_library_work) {
    run_script("made install PREFIX=$PWD/opt; mkdir -p links/deep\n"
               "ln -s ../opt/bin/handlesan links/checker\n"
               "ln -s ../opt" SHIM " links/libhandlesan.so\n"
               "ln -s $PWD/links/libhandlesan.so links/deep/");
    expect_job_checked("PATH=$PWD/links checker run", JOB);
    expect_job_checked_preloaded("$PWD/links/libhandlesan.so", JOB);
    expect_job_checked_preloaded("links/deep/libhandlesan.so", JOB);
}

Test(install, a_prefix_with_spaces_and_a_quote_works) {
    run_script("made install PREFIX=\"$PWD/it's a: b\"");
    expect_job_checked("\"./it's a: b/bin/handlesan\" run --heap", JOB);
}

Test(install, a_tilde_is_the_home_folder) {
    run_script("made install PREFIX='~/.local'; test -x ~/.local/bin/handlesan");
}

Test(install, destdir_stages_and_uninstall_takes_only_its_own) {
    const struct outcome *outcome = run_script(
        "mkdir -p stage/opt/x/bin; touch stage/opt/x/bin/other; umask 077\n"
        "made install DESTDIR=$PWD/stage PREFIX=/opt/x\n"
        "(cd stage/opt/x; ls include/handlesan.h share/doc/handlesan/docs/install.md \\\n"
        "    share/man/man1/handlesan.1 lib/handlesan/libhandlesan-heap.so) >&2\n"
        "find stage ! -perm -004\n"
        "for file in $(cd $ROOT; find integrations -maxdepth 1 -type f); do\n"
        "    cmp $ROOT/$file stage/opt/x/share/handlesan/$file; done\n"
        "made uninstall DESTDIR=$PWD/stage PREFIX=/opt/x\n"
        "find stage -type f -o -name '*handlesan*'");
    expect_out(outcome, "stage/opt/x/bin/other\n");
}

Test(install, a_clone_and_its_package_work_with_the_checkout_gone) {
    need_file("/usr/bin/dpkg-shlibdeps", "dpkg-dev");
    need_file(source_path(".git"), "a git checkout");
    const struct outcome *outcome = run_script(
        "git config --global safe.directory '*'; git clone -q --depth=1 \"file://$ROOT\" clone\n"
        "make -s -j2 -C clone HOOKS=opencl CFLAGS=-O0 install deb PREFIX=$PWD/prefix >&2\n"
        "mv clone/build/*.deb handlesan.deb; rm -rf clone\n"
        "dpkg-deb -R handlesan.deb root; (cd root; md5sum --quiet -c DEBIAN/md5sums)\n"
        "test -z \"$(dpkg-deb -c handlesan.deb | grep -v ' root/root ')\"\n"
        "dpkg-deb -f handlesan.deb Version Depends");
    const char *const wanted[] = {HANDLESAN_VERSION, "libc6 (>=",   "libdw1",
                                  "libelf1",         "libjansson4", "libunwind8"};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        EXPECT(outcome, strstr(outcome->out, wanted[i]), "the package lacks %s", wanted[i]);

    expect_job_checked("prefix/bin/handlesan run", JOB);
    run_script("rm -r prefix");
    expect_job_checked("root/usr/bin/handlesan run --heap", JOB);
    expect_job_checked_preloaded("$PWD/root/usr" SHIM, JOB);
}

static void unpack_tarball(void) {
    run_script(textf("mkdir top; tar -xf '%s' -C top --strip-components=1",
                     test_program("install/tarball")));
}

Test(install, the_tarball_takes_only_glibc_from_the_system) {
    unpack_tarball();
    const struct outcome *outcome =
        run_script(textf("LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/loaded top/bin/handlesan run '%s' "
                         "0 fixed >&2\n"
                         "grep -q \"init: $PWD/top/lib/handlesan/libunwind-\" loaded.*\n"
                         "sed -n 's/.*calling init: //p' loaded.* | grep -v \"^$PWD/top/\" |\n"
                         "    grep -Ev '/(ld-linux.*|lib(c|m|dl|rt|pthread|OpenCL).so.*)$' || :",
                         JOB));
    expect_out(outcome, "");
    expect_job_checked("top/bin/handlesan run", JOB);
    run_script("mkdir decoys; for name in dw.so.1 elf.so.1 z.so.1 unwind.so.8; do\n"
               "    echo broken >decoys/lib$name; done; mv top 'a b'");
    expect_job_checked("LD_LIBRARY_PATH=$PWD/decoys 'a b/bin/handlesan' run", JOB);
}

Test(install, the_tarball_has_a_licence_for_each_library) {
    unpack_tarball();
    run_script("cd top/share/doc/handlesan/licences\n"
               "for library in $(ls ../../../../lib/handlesan | grep -v ^libhandlesan); do\n"
               "    package=$(sed -n \"s/^$library: conda-forge's //p\" README)\n"
               "    test -n \"$(ls \"$package\")\"\n"
               "done; grep -q Redistribution uthash; test -s GPL-3");
}

/* The command and the program are both given the old loader, which needs no chroot. */
Test(install, the_tarball_runs_on_glibc_2_28) {
    unpack_tarball();
    const char *job = test_program("install/old_job");
    run_script("$PROGRAMS/patchelf --set-interpreter $PROGRAMS/old_glibc/ld-2.28.so "
               "top/bin/handlesan");
#define OLD "LD_LIBRARY_PATH=$PROGRAMS/old_glibc "
    expect_out(expect_job_checked(OLD "top/bin/handlesan run", job),
               "done on glibc 2.28: <fixed>\n");
    expect_job_checked(OLD "top/bin/handlesan run --heap=1 --quarantine", job);
    /* In about half of all runs, the shim lies in the gap between this loader's segments. */
    for (int i = 0; i < 10; i++)
        expect_job_checked_preloaded("$PWD/top" SHIM " " OLD, job);
}
