# CTest gets one test for each of ttrun's, run on the program of this very build folder.
cmake_minimum_required(VERSION 3.16)
project(square C)
add_executable(square square.c)

enable_testing()
find_package(ttkit REQUIRED)
ttkit_discover_tests(tests PROGRAM square)
