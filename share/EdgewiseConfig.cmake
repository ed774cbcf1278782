# find_package(Edgewise). See docs/recipes.md.
get_filename_component(Edgewise_BIN "${CMAKE_CURRENT_LIST_DIR}/../../../bin" ABSOLUTE)

if(NOT TARGET Edgewise::coverage)
  add_library(Edgewise::coverage INTERFACE IMPORTED)
  set_target_properties(Edgewise::coverage PROPERTIES
    INTERFACE_COMPILE_OPTIONS "-fedgewise-coverage"
    INTERFACE_LINK_OPTIONS "-fedgewise-coverage;-fprofile-dir=${CMAKE_BINARY_DIR}/edgewise-profiles")
endif()

# Call it once, at the top: CTest then records each test under its name.
macro(edgewise_name_tests)
  include("${Edgewise_DIR}/EdgewiseNameTests.cmake")
endmacro()

# edgewise_coverage_target(NAME COMMAND word... [DEPENDS target...] [REPORT option...])
function(edgewise_coverage_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;DEPENDS;REPORT")
  if(NOT arg_COMMAND)
    message(FATAL_ERROR "edgewise_coverage_target needs a COMMAND that runs the tests")
  endif()
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" -E rm -rf edgewise-profiles
    COMMAND ${arg_COMMAND}
    COMMAND "${Edgewise_BIN}/edgewise" report ${arg_REPORT}
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" DEPENDS ${arg_DEPENDS} VERBATIM USES_TERMINAL)
endfunction()

# edgewise_pgo_target(NAME TRAIN command [MEASURE command] [CONFIGURE option...])
# The project is built anew in NAME-build, where the shell commands run.
function(edgewise_pgo_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TRAIN;MEASURE" "CONFIGURE")
  if(NOT arg_TRAIN)
    message(FATAL_ERROR "edgewise_pgo_target needs a TRAIN command")
  endif()
  if(arg_MEASURE)
    set(measure --measure "${arg_MEASURE}")
  endif()
  set(directory "${CMAKE_BINARY_DIR}/${name}-build")
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_SOURCE_DIR}" -B "${directory}" -G "${CMAKE_GENERATOR}"
      -DCMAKE_BUILD_TYPE=Release "-DEdgewise_DIR=${CMAKE_CURRENT_FUNCTION_LIST_DIR}"
      "-DCMAKE_C_COMPILER=${Edgewise_BIN}/edgewise-cc" "-DCMAKE_CXX_COMPILER=${Edgewise_BIN}/edgewise-c++"
      --no-warn-unused-cli ${arg_CONFIGURE}
    COMMAND "${CMAKE_COMMAND}" -E chdir "${directory}" "${Edgewise_BIN}/edgewise" pgo
      --build "'${CMAKE_COMMAND}' --build . --clean-first" --train "${arg_TRAIN}" ${measure}
    VERBATIM USES_TERMINAL)
endfunction()
