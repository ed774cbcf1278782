# Has CTest run each test with EDGEWISE_TEST set to its name. See docs/tests.md. It needs CMake 3.22.
#
# CMake includes this file, and has CTest include it too, before any test. There it wraps add_test, so
# that it also reaches the tests that are discovered after the build.
if(DEFINED CMAKE_PROJECT_NAME)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_LIST_FILE}")
elseif(NOT COMMAND _add_test)
  function(add_test name)
    set(words "")
    math(EXPR last "${ARGC} - 1")
    foreach(index RANGE ${last})
      string(APPEND words " \"\${ARGV${index}}\"") # a list would lose empty words and semicolons
    endforeach()
    cmake_language(EVAL CODE "_add_test(${words})")
    string(REPLACE ";" "\\;" value "${name}")
    set_tests_properties("${name}" PROPERTIES ENVIRONMENT_MODIFICATION "EDGEWISE_TEST=set:${value}")
  endfunction()
endif()
