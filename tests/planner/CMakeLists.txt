#The planner's scenarios under ASan and UBSan. They need nothing of the engine.
cmake_minimum_required(VERSION 3.18)
project(PlannerUnderTest CXX)

set(PLUGIN ${CMAKE_CURRENT_SOURCE_DIR}/../../spring_ai_plugin)
set(CMAKE_CXX_STANDARD 17)
include(../sanitized.cmake)
include_directories(${PLUGIN} ${GENERATED})
add_compile_options(-Wall -Wextra)

#Each target is compiled as one file, which is several times faster.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
file(GLOB PLANNER CONFIGURE_DEPENDS ${PLUGIN}/planner/*.cpp ${PLUGIN}/shim/roles.cpp ${PLUGIN}/shim/metal_spots.cpp)
file(GLOB SCENARIOS CONFIGURE_DEPENDS *.cpp)
add_library(planner OBJECT ${PLANNER})
add_executable(scenarios ${SCENARIOS})
target_compile_definitions(scenarios PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=all)
target_link_libraries(scenarios PRIVATE planner)
