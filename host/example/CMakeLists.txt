cmake_minimum_required(VERSION 3.20)
project(round_trip LANGUAGES CXX)

find_package(ascon-hls 0.1 REQUIRED)
add_executable(round_trip round_trip.cpp)
target_link_libraries(round_trip PRIVATE ascon::host)
