cmake_minimum_required(VERSION 3.18)
project(AdaptiveAAI C CXX)

set(SPRING_SOURCE "" CACHE PATH "Spring 106's source tree")
set(GENERATED "" CACHE PATH "The folder with parameters.inc and protocol.inc, which `spring-cbr setup` writes")
include(shim/shim.cmake)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/out)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/out)

add_shim(SkirmishAI)

add_executable(launch launcher/launch.cpp)
file(GLOB PRELOAD_SOURCES CONFIGURE_DEPENDS launcher/*.cpp)
list(FILTER PRELOAD_SOURCES EXCLUDE REGEX "/launch\\.cpp$")
add_library(EnginePreload MODULE ${PRELOAD_SOURCES})
target_include_directories(EnginePreload PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(EnginePreload PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(launch PRIVATE ${OUR_WARNINGS})
target_compile_options(EnginePreload PRIVATE ${OUR_WARNINGS} -fno-builtin)

# AAI itself, unpatched.
file(GLOB AAI_SOURCES ${SPRING_SOURCE}/AI/Skirmish/AAI/*.cpp)
list(FILTER AAI_SOURCES EXCLUDE REGEX "AIExport\\.cpp$")
foreach(name AIAI AIAICallback AIAICheats AIGlobalAICallback DamageArray MoveData UnitDef)
  list(APPEND AAI_SOURCES ${SPRING_SOURCE}/AI/Wrappers/LegacyCpp/${name}.cpp)
endforeach()
foreach(path AI/Wrappers/CUtils/SimpleProfiler.cpp AI/Wrappers/CUtils/TimeUtil.cpp AI/Wrappers/CUtils/Util.c
             rts/ExternalAI/AISCommands.cpp rts/Sim/Units/CommandAI/Command.cpp rts/System/float3.cpp
             rts/System/SafeCStrings.c)
  list(APPEND AAI_SOURCES ${SPRING_SOURCE}/${path})
endforeach()
add_library(aai OBJECT ${AAI_SOURCES})
target_link_libraries(aai PUBLIC spring_headers)
target_include_directories(aai SYSTEM PUBLIC ${SPRING_SOURCE}/AI/Wrappers ${SPRING_SOURCE}/AI/Skirmish/AAI)
# AAI reads some variables before it sets them; they must read the same in every run.
target_compile_options(aai PRIVATE -w -ftrivial-auto-var-init=zero
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-lifetime-dse;-include;${CMAKE_CURRENT_SOURCE_DIR}/host/stable_order.hpp>")
# Each team loads its own copy of the library, so nothing in it may be process-wide.
target_compile_options(aai PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-gnu-unique>)
# Without inlining, guards/crashes.cpp can replace CalculateThreat.
set_source_files_properties(${SPRING_SOURCE}/AI/Skirmish/AAI/AAIThreatMap.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(${SPRING_SOURCE}/AI/Wrappers/LegacyCpp/AIAICallback.cpp
  PROPERTIES COMPILE_OPTIONS "-include${CMAKE_CURRENT_SOURCE_DIR}/host/small_caches.hpp")

# Linking a part redirects the callers of every WRAP(symbol, ...) in it; see host/wrap.hpp.
function(add_host_part name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE aai)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${GENERATED})
  target_compile_options(${name} PRIVATE ${OUR_WARNINGS} -fno-access-control)
  foreach(source ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    string(REGEX MATCHALL "WRAP\\([ \n]*[A-Za-z0-9_]+" uses "${text}")
    foreach(use ${uses})
      string(REGEX REPLACE "WRAP\\([ \n]*" "" symbol "${use}")
      target_link_options(${name} INTERFACE -Wl,--wrap=${symbol})
    endforeach()
  endforeach()
endfunction()

file(GLOB HOST_SOURCES CONFIGURE_DEPENDS host/*.cpp host/guards/*.cpp shim/chat.cpp shim/roles.cpp shim/start_script.cpp)
list(FILTER HOST_SOURCES EXCLUDE REGEX "/unsteered\\.cpp$")
file(GLOB STEERING_SOURCES CONFIGURE_DEPENDS host/steering/*.cpp)
add_host_part(host ${HOST_SOURCES})
add_host_part(steering ${STEERING_SOURCES})
add_host_part(no_steering host/unsteered.cpp)

function(add_hosted_library name)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE aai host ${ARGN})
  target_link_options(${name} PRIVATE -Wl,-Bsymbolic -Wl,--no-undefined)
endfunction()
add_hosted_library(HostedAAI steering)
add_hosted_library(UnsteeredAAI no_steering)
