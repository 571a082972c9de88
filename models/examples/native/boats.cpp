// Boats on a river: a small game, and below it all that lockcheck needs.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

struct Boat {
  float position = 0, speed = 0, roll = 0;
  int prizes = 0;
};

struct River {
  std::map<std::string, Boat> boats;
  unsigned dice = 1;
  int startLane = 0, finishLane = 0;
};

static River river;
static std::string defect;

static void drag() {
  for (auto& [id, boat] : river.boats) {
    // The dead zone keeps subnormal speeds, on which peers may disagree, out of the position.
    boat.speed = std::fabs(boat.speed) < 0.01f ? 0 : boat.speed * 0.9f;
  }
}

static void move() {
  // A compiler may fuse this multiply and add, which rounds once instead of twice.
  for (auto& [id, boat] : river.boats) boat.position += boat.speed * (1.0f / 60);
}

static void settle() {
  for (auto& [id, boat] : river.boats) boat.roll *= 0.9f;
}

static int drawLane() { return int((river.dice = river.dice * 1664525u + 1013904223u) >> 29); }
static void setCourse(int start, int finish) { river.startLane = start, river.finishLane = finish; }

static void drawCourse() {
  if (defect == "argument-order") return setCourse(drawLane(), drawLane());
  const int start = drawLane();
  setCourse(start, drawLane());
}

// The boats in front get the most prizes. Twenty rivals lie at the start.
static void judge() {
  Boat rivals[20];
  std::vector<Boat*> order;
  for (auto& [id, boat] : river.boats) order.push_back(&boat);
  for (Boat& rival : rivals) order.push_back(&rival);
  const auto isAhead = [](const Boat* one, const Boat* other) { return one->position > other->position; };
  if (defect == "sort-ties") std::sort(order.begin(), order.end(), isAhead);
  else std::stable_sort(order.begin(), order.end(), isAhead);

  volatile int prizes[3];
  prizes[0] = 5, prizes[1] = 2;
  if (defect != "uninitialised") prizes[2] = 1;
  for (size_t place = 0; place < 3; place++) order[place]->prizes = prizes[place];
}

// A command may name a boat that has sunk since.
static Boat& boatOf(const std::string& id) {
  static Boat wreck;
  const auto found = river.boats.find(id);
  return found == river.boats.end() ? wreck : found->second;
}

#include <lockcheck.hpp>

#define BOATS_ROWS(SYNC) \
  SYNC(Boat, position, speed, roll, prizes) \
  SYNC(River, boats, dice, startLane, finishLane)
BOATS_ROWS(LOCKCHECK_SYNC)

int main() {
  using lockcheck::Json;
  lockcheck::Program program(river);
  program.create = [](const Json& match) {
    river = River();
    defect = match.has("defect") ? match["defect"].as<std::string>() : "";
  };
  program.commands["launch"] = [](const Json& args) { river.boats[args["boat"]] = Boat{args["position"]}; };
  program.commands["row"] = [](const Json& args) { boatOf(args["boat"]).speed += args["effort"].as<float>(); };
  program.commands["rock"] = [](const Json& args) { boatOf(args["boat"]).roll = args["angle"]; };
  program.commands["sink"] = [](const Json& args) { river.boats.erase(args["boat"].as<std::string>()); };
  program.commands["judge"] = [](const Json&) { judge(), drawCourse(); };
  program.step = [] {
    drag(), lockcheck::mark("drag");
    move(), lockcheck::mark("move");
    settle(), lockcheck::mark("settle");
  };
  return program.run();
}
