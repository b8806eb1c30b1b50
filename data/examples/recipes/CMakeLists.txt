# CTest: one test of one program's output.  For a whole suite, see ../build-systems.
cmake_minimum_required(VERSION 3.13)
project(square NONE)
enable_testing()
find_program(TTDIFF ttdiff REQUIRED)

add_test(NAME square
         COMMAND ${TTDIFF} -e "^took " --rel 1e-6 square.expected --run ./square square.in
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
