# The half of ttkit_discover_tests() that runs when ctest starts.

function(ttkit_add_tests ttrun folder prefix arguments properties)
  execute_process(COMMAND "${ttrun}" "${folder}" --list-needs ${arguments}
                  OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
  # A suite that cannot be listed must not look like one without tests.
  if(NOT status EQUAL 0)
    add_test("${prefix}(tests that were not loaded)" "${ttrun}" "${folder}" --list ${arguments})
  endif()

  # These characters mean something in a list.  Control characters, which ttrun never prints,
  # stand in for them.
  string(ASCII 1 semicolon)
  string(ASCII 2 opening)
  string(ASCII 3 closing)
  string(ASCII 4 backslash)
  string(REPLACE ";" "${semicolon}" listing "${listing}")
  string(REPLACE "[" "${opening}" listing "${listing}")
  string(REPLACE "]" "${closing}" listing "${listing}")
  string(REPLACE "\\" "${backslash}" listing "${listing}")
  string(REGEX MATCHALL "[^\n]+" lines "${listing}")

  foreach(line IN LISTS lines)
    string(REGEX MATCH "^([0-9]+) ([0-9]+) (.*)" line "${line}")
    set(cores "${CMAKE_MATCH_1}")
    set(group "${CMAKE_MATCH_2}")
    string(REPLACE "${semicolon}" ";" id "${CMAKE_MATCH_3}")
    string(REPLACE "${opening}" "[" id "${id}")
    string(REPLACE "${closing}" "]" id "${id}")
    string(REPLACE "${backslash}" "\\" id "${id}")
    set(name "${prefix}${id}")

    # Each test would replace the others' reports, if ttkit.ini asks for any.
    add_test("${name}" "${ttrun}" "${folder}" "--id=${id}" --only-chosen
             --no-json --no-junit --no-html --no-csv --no-markdown --no-tap ${arguments})
    set_tests_properties("${name}" PROPERTIES
                         SKIP_REGULAR_EXPRESSION "\nttrun: every test was skipped\n$")
    if(cores EQUAL 0)
      set_tests_properties("${name}" PROPERTIES RUN_SERIAL TRUE)
    else()
      set_tests_properties("${name}" PROPERTIES PROCESSORS "${cores}")
    endif()
    # Tests that share files or depend on each other run one at a time, in ttrun's order.
    if(DEFINED last_of_${group})
      set_tests_properties("${name}" PROPERTIES DEPENDS "${last_of_${group}}")
    endif()
    set_tests_properties("${name}" PROPERTIES RESOURCE_LOCK "ttkit ${folder} ${group}" ${properties})
    set(last_of_${group} "${name}")
  endforeach()
endfunction()
