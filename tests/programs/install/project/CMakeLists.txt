# A user's project. Each test's name says how it must end.
cmake_minimum_required(VERSION 3.18)
project(user C)
find_package(handlesan ${WANTED} REQUIRED)
enable_testing()

function(with name property value)
  handlesan_add_test(NAME ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES ${property} ${value})
endfunction()

handlesan_add_test(NAME Passed.clean COMMAND job 0 fixed)
handlesan_add_test(NAME Passed.on_path COMMAND sh -c "\"$0\" 0 fixed" $<TARGET_FILE:job>)
handlesan_add_test(NAME Passed.options OPTIONS --checks=double-release COMMAND job 0)
handlesan_add_test(NAME Passed.folder WORKING_DIRECTORY / COMMAND sh -c "test $(pwd) = /")
handlesan_add_test(NAME Passed.arguments COMMAND job 0 "" "a;b" "\${x} \"q\"" NAME fixed)
set_tests_properties(Passed.arguments PROPERTIES
  PASS_REGULAR_EXPRESSION ": <> <a.b> <[$]{x} \"q\"> <NAME> <fixed>")
handlesan_add_test(NAME Failed.leak COMMAND job 0)
handlesan_add_test(NAME Failed.status COMMAND job 1 fixed)

with(Passed.match PASS_REGULAR_EXPRESSION done COMMAND job 3 fixed)
with(Failed.match_with_leak PASS_REGULAR_EXPRESSION done COMMAND job 0)
with(Failed.match_with_crash PASS_REGULAR_EXPRESSION done COMMAND job crash fixed)
with(Failed.no_match PASS_REGULAR_EXPRESSION absent COMMAND job 0 fixed)
with(Passed.nothing_added FAIL_REGULAR_EXPRESSION "handlesan|error" COMMAND job 0 fixed)

with(Passed.will_fail WILL_FAIL TRUE COMMAND job 1 fixed)
with(Passed.will_fail_with_our_status WILL_FAIL TRUE COMMAND job 23 fixed)
with(Failed.will_fail_but_succeeds WILL_FAIL TRUE COMMAND job 0 fixed)
with(Failed.will_fail_only_leaks WILL_FAIL TRUE COMMAND job 0)
with(Failed.will_fail_and_leaks WILL_FAIL TRUE COMMAND job 1)
with(Failed.will_fail_with_crash WILL_FAIL TRUE COMMAND job crash fixed)
with(Failed.will_fail_with_bad_option WILL_FAIL TRUE OPTIONS --nonsense COMMAND job 1 fixed)
with(Failed.will_fail_with_no_program WILL_FAIL TRUE COMMAND no-such-program)

with(Skipped.clean SKIP_RETURN_CODE 77 COMMAND job 77 fixed)
with(Failed.skip_with_leak SKIP_RETURN_CODE 77 COMMAND job 77)

# After its tests, which add_test allows too.
add_executable(job ../job.c)
target_include_directories(job PRIVATE ../../../..)
target_link_libraries(job handlesan::header ${DRIVER} ${CMAKE_DL_LIBS} pthread)
