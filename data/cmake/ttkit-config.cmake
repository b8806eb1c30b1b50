# find_package(ttkit) gives:
#
#   ttkit_discover_tests(<folder> [PROGRAM <target or path>] [PREFIX <text>]
#                        [ARGS <ttrun option>...] [PROPERTIES <name> <value>...])
#
# CTest gets one test for each that ttrun finds in the folder.  They are listed whenever ctest
# starts, so a new test needs no new configuration.  See ttkit(7).

if(CMAKE_VERSION VERSION_LESS 3.16)
  message(FATAL_ERROR "ttkit needs CMake 3.16 or later")
endif()

find_program(TTKIT_TTRUN ttrun HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT TTKIT_TTRUN)
  set(ttkit_FOUND FALSE)
  set(ttkit_NOT_FOUND_MESSAGE "ttrun was not found; set TTKIT_TTRUN to its path")
  return()
endif()
set_property(GLOBAL PROPERTY TTKIT_CTEST_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/ttkit-ctest.cmake")

function(ttkit_discover_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM;PREFIX" "ARGS;PROPERTIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ttkit_discover_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "ttkit_discover_tests: no value follows ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(DEFINED arg_PROGRAM)
    if(TARGET "${arg_PROGRAM}")
      set(arg_PROGRAM "$<TARGET_FILE:${arg_PROGRAM}>")
    elseif(NOT arg_PROGRAM MATCHES "^\\$<")
      get_filename_component(arg_PROGRAM "${arg_PROGRAM}" ABSOLUTE
                             BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    list(PREPEND arg_ARGS "--program=${arg_PROGRAM}")
  endif()

  get_property(script GLOBAL PROPERTY TTKIT_CTEST_SCRIPT)
  get_property(earlier DIRECTORY PROPERTY TEST_INCLUDE_FILES)
  list(LENGTH earlier number)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/ttkit-tests-${number}")

  # Under a generator with several configurations, each has its own program.
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(output "${stem}.cmake")
  if(has_several)
    set(output "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake")
    file(WRITE "${stem}.cmake" "\
string(TOLOWER \"\${CTEST_CONFIGURATION_TYPE}\" ttkit_configuration)
if(NOT ttkit_configuration)
  message(FATAL_ERROR \"ttkit: choose a configuration with ctest -C\")
endif()
include(\"\${CMAKE_CURRENT_LIST_DIR}/ttkit-tests-${number}-\${ttkit_configuration}.cmake\")
")
  endif()
  file(GENERATE OUTPUT "${output}" CONTENT "\
include([==[${script}]==])
ttkit_add_tests([==[${TTKIT_TTRUN}]==] [==[${folder}]==] [==[${arg_PREFIX}]==]
                [==[${arg_ARGS}]==] [==[${arg_PROPERTIES}]==])
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()
