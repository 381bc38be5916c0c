# The shim's target, shared with the tests, which also build it with sanitizers.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(OUR_WARNINGS -Wall -Wextra -Werror)
set(SHIM_DIR ${CMAKE_CURRENT_LIST_DIR})

find_library(ZMQ_LIBRARY zmq REQUIRED)

add_library(spring_headers INTERFACE)
target_include_directories(spring_headers SYSTEM INTERFACE
  ${SPRING_SOURCE}/rts ${SPRING_SOURCE}/rts/lib ${SPRING_SOURCE}/rts/ExternalAI/Interface)
target_compile_definitions(spring_headers INTERFACE
  BUILDING_AI BUILDING_SKIRMISH_AI NOT_USING_CREG NOT_USING_STREFLOP)

function(add_shim name)
  file(GLOB sources ${SHIM_DIR}/*.cpp)
  add_library(${name} MODULE ${sources})
  target_include_directories(${name} PRIVATE ${SHIM_DIR}/.. ${GENERATED})
  target_compile_definitions(${name} PRIVATE MSGPACK_NO_BOOST)
  target_compile_options(${name} PRIVATE ${OUR_WARNINGS})
  target_link_libraries(${name} PRIVATE spring_headers ${ZMQ_LIBRARY} ${CMAKE_DL_LIBS})
endfunction()
