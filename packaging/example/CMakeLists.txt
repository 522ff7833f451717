cmake_minimum_required(VERSION 3.25)
project(MatchPair LANGUAGES CXX)

find_package(Vergence 0.1 REQUIRED)
add_executable(match-pair match_pair.cpp)
target_link_libraries(match-pair PRIVATE Vergence::Vergence)
