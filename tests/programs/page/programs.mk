# The checks run the programs of the folders that tests/suites/page_test.c names.
