# The shim's target, shared with the tests, which also build it with sanitizers.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# The user's flags could change play: -ffast-math and -march alter rounding, and -flto turns --wrap off.
foreach(kind C CXX MODULE_LINKER EXE_LINKER)
  set(CMAKE_${kind}_FLAGS -fno-lto)
endforeach()
# A newer compiler may find new things to warn of, which must not stop a user's build.
set(OUR_WARNINGS -Wall -Wextra)
if("$ENV{SPRING_CBR_WERROR}")
  list(APPEND OUR_WARNINGS -Werror)
endif()
set(SHIM_DIR ${CMAKE_CURRENT_LIST_DIR})

find_library(ZMQ_LIBRARY zmq REQUIRED)

add_library(spring_headers INTERFACE)
target_include_directories(spring_headers SYSTEM INTERFACE
  ${SPRING_SOURCE}/rts ${SPRING_SOURCE}/rts/lib ${SPRING_SOURCE}/rts/ExternalAI/Interface)
target_compile_definitions(spring_headers INTERFACE
  BUILDING_AI BUILDING_SKIRMISH_AI NOT_USING_CREG NOT_USING_STREFLOP)

# The planner sees no header of the engine or of AAI. As one file it compiles several times faster.
file(GLOB PLANNER_SOURCES CONFIGURE_DEPENDS ${SHIM_DIR}/../planner/*.cpp)
add_library(planner OBJECT ${PLANNER_SOURCES})
set_target_properties(planner PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(planner PRIVATE ${SHIM_DIR}/.. ${GENERATED})
target_compile_options(planner PRIVATE ${OUR_WARNINGS})

function(add_shim name)
  file(GLOB sources CONFIGURE_DEPENDS ${SHIM_DIR}/*.cpp)
  add_library(${name} MODULE ${sources})
  target_include_directories(${name} PRIVATE ${SHIM_DIR}/.. ${GENERATED})
  target_compile_definitions(${name} PRIVATE MSGPACK_NO_BOOST)
  target_compile_options(${name} PRIVATE ${OUR_WARNINGS})
  target_link_libraries(${name} PRIVATE planner spring_headers ${ZMQ_LIBRARY} ${CMAKE_DL_LIBS})
endfunction()
