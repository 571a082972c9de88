// A small game to start from. Replace it with your own: it needs nothing from lockcheck.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

struct Unit {
  float x = 0, goal = 0;
  int health = 0;
};

struct World {
  // The random generator's state is game state too, so it is compared and saved.
  uint32_t random = 0;
  std::map<std::string, Unit> units;
};

// A number below 32768, and the same one on every peer.
inline int roll(World& world) {
  world.random = world.random * 1664525u + 1013904223u;
  return int(world.random >> 17);
}

inline void spawn(World& world, const std::string& id, float x) {
  world.units[id] = {x, x, 50 + roll(world) % 50};
}

inline void move(World& world, const std::string& id, float goal) {
  // A command may name a unit that has died since.
  if (world.units.count(id)) world.units[id].goal = goal;
}

inline void attack(World& world, const std::string& id) {
  if (world.units.count(id)) world.units[id].health -= 10 + roll(world) % 30;
}

inline void walk(World& world) {
  for (auto& [id, unit] : world.units) unit.x += (unit.goal - unit.x) / 8;
}

inline void bury(World& world) {
  for (auto unit = world.units.begin(); unit != world.units.end();) {
    unit = unit->second.health <= 0 ? world.units.erase(unit) : std::next(unit);
  }
}
