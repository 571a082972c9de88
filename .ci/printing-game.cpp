// The game of `init --native`, which here prints as it plays, and has a desync that any system shows.
#ifdef _WIN32
#include <windows.h>
#endif
#include <iostream>
#include <lockcheck.hpp>

#include "game.hpp"

LOCKCHECK_SYNC(Unit, x, goal, health)
LOCKCHECK_SYNC(World, random, units)

int main() {
  World world;
  int handicap = 0;
  lockcheck::Program program(world);
  program.create = [&](auto& match) {
    world = World(), world.random = match["seed"];
    handicap = match.has("defect") ? int(match["index"]) : 0;
  };
  program.commands["spawn"] = [&](auto& args) { spawn(world, args["id"], args["x"]), std::printf("spawned\n"); };
  program.commands["move"] = [&](auto& args) { move(world, args["id"], args["goal"]), std::cout << "moved" << std::endl; };
  program.commands["attack"] = [&](auto& args) {
    attack(world, args["id"]);
    for (auto& [id, unit] : world.units) unit.health -= handicap;
  };
  program.step = [&] { walk(world), bury(world); };
  return program.run();
}
