cmake_minimum_required(VERSION 3.18)
project(rrl LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

# cimport finds a module by its package path, so the sources are mirrored there.
set(mirror ${CMAKE_BINARY_DIR}/rrl/native)
file(GLOB sources RELATIVE ${CMAKE_SOURCE_DIR}/cext CONFIGURE_DEPENDS cext/*.pyx cext/*.pxd)
foreach(source ${sources})
  configure_file(cext/${source} ${mirror}/${source} COPYONLY)
endforeach()

set(directives boundscheck=False,wraparound=False,cdivision=True,initializedcheck=False,auto_pickle=False)
list(FILTER sources INCLUDE REGEX "pyx$")
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(
    OUTPUT ${name}.cpp
    DEPENDS ${mirror}/${source}
    DEPFILE ${name}.cpp.dep
    COMMAND Python::Interpreter -m cython -3 --cplus --depfile -X ${directives} -I ${CMAKE_BINARY_DIR}
            --module-name rrl.native.${name} ${mirror}/${source} -o ${name}.cpp)
  python_add_library(${name} MODULE ${name}.cpp WITH_SOABI)
  install(TARGETS ${name} DESTINATION rrl/native)
endforeach()
