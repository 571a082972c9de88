// Makes the game a program that lockcheck can drive.
#include <lockcheck.hpp>

#include "game.hpp"

// All that peers must agree on: one row for each type, with its fields.
LOCKCHECK_SYNC(Unit, x, goal, health)
LOCKCHECK_SYNC(World, random, units)

int main() {
  using lockcheck::Json;
  World world;
  lockcheck::Program program(world);
  program.create = [&](const Json& match) {
    world = World();
    world.random = match["seed"];
  };
  program.commands["spawn"] = [&](const Json& args) { spawn(world, args["id"], args["x"]); };
  program.commands["move"] = [&](const Json& args) { move(world, args["id"], args["goal"]); };
  program.commands["attack"] = [&](const Json& args) { attack(world, args["id"]); };
  program.step = [&] {
    walk(world);
    lockcheck::mark("walk");
    bury(world);
    lockcheck::mark("bury");
  };
  return program.run();
}
