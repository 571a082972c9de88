// Boats on a river: a small game, and then the native protocol around it. For x86-64.
#include <xmmintrin.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

struct Boat {
  float position = 0, speed = 0, roll = 0;
};
static std::map<std::string, Boat> boats;

static void reached(const char* probe) { printf("{\"reached\":\"%s\"}\n", probe); }

static void drag() {
  for (auto& [id, boat] : boats) {
    // The dead zone keeps subnormal speeds, on which peers may disagree, out of the position.
    boat.speed = std::fabs(boat.speed) < 0.01f ? 0 : boat.speed * 0.9f;
  }
}

static void move() {
  // A compiler may fuse this multiply and add, which rounds once instead of twice.
  for (auto& [id, boat] : boats) boat.position += boat.speed * (1.0f / 60);
}

static void settle() {
  for (auto& [id, boat] : boats) {
    const bool wasNormal = boat.roll >= FLT_MIN;
    boat.roll *= 0.9f;
    uint32_t bits;
    memcpy(&bits, &boat.roll, 4);
    if (wasNormal && boat.roll < FLT_MIN) reached(bits ? "roll-subnormal" : "roll-flushed");
  }
}

static uint64_t hash() {
  uint64_t hash = 14695981039346656037u;
  const auto mix = [&](uint32_t word) { hash = (hash ^ word) * 1099511628211u; };
  for (const auto& [id, boat] : boats) {
    for (char letter : id) mix(letter);
    for (float value : {boat.position, boat.speed, boat.roll}) {
      uint32_t bits;
      memcpy(&bits, &value, 4);
      mix(bits & 0x7f800000 ? bits : 0);  // Subnormals and -0 count as 0.
    }
  }
  return hash;
}

// Enough for flat requests whose strings have no escapes. A real game uses its JSON library.
static std::string field(const std::string& request, const std::string& key) {
  size_t start = request.find('"' + key + "\":") + key.size() + 3;
  if (request[start] != '"') return request.substr(start, request.find_first_of(",}", start) - start);
  start++;
  return request.substr(start, request.find('"', start) - start);
}

static void applyCommand(const std::string& request) {
  const std::string type = field(request, "type"), id = field(request, "boat");
  const auto number = [&](const char* key) { return float(std::stod(field(request, key))); };
  if (type == "launch") boats[id] = {number("position")};
  else if (!boats.count(id)) return;
  else if (type == "row") boats[id].speed += number("effort");
  else if (type == "rock") boats[id].roll = number("angle");
  else if (type == "sink") boats.erase(id);
}

static void printState() {
  const char* comma = "";
  printf("{\"boats\":{");
  for (const auto& [id, boat] : boats) {
    printf(R"(%s"%s":{"position":{"$f32":%.9g},"speed":{"$f32":%.9g},"roll":{"$f32":%.9g}})", comma,
           id.c_str(), boat.position, boat.speed, boat.roll);
    comma = ",";
  }
  printf("}}");
}

static void step(bool marks) {
  using System = std::pair<const char*, void (*)()>;
  for (auto [name, run] : {System{"drag", drag}, {"move", move}, {"settle", settle}}) {
    run();
    if (!marks) continue;
    printf(R"({"mark":"%s","state":)", name);
    printState();
    printf("}\n");
  }
}

static void printSnapshot() {
  for (const auto& [id, boat] : boats) {
    printf("%s %.9g %.9g %.9g ", id.c_str(), boat.position, boat.speed, boat.roll);
  }
}

static void restore(const std::string& snapshot) {
  boats.clear();
  std::istringstream words(snapshot);
  std::string id;
  for (Boat boat; words >> id >> boat.position >> boat.speed >> boat.roll;) boats[id] = boat;
}

int main(int count, char** arguments) {
  for (int index = 1; index < count; index++) {
    if (!strcmp(arguments[index], "--ftz")) _mm_setcsr(_mm_getcsr() | 0x8000);
    if (!strcmp(arguments[index], "--daz")) _mm_setcsr(_mm_getcsr() | 0x0040);
  }
  puts(R"({"protocol":1,"methods":["hash","snapshot","restore"]})");

  for (std::string request; fflush(stdout) == 0 && std::getline(std::cin, request);) {
    const std::string call = field(request, "call");
    if (call == "create") boats.clear();
    if (call == "apply") applyCommand(request);
    if (call == "step") step(field(request, "marks") == "true");
    if (call == "restore") restore(field(request, "snapshot"));

    printf(R"({"done":"%s")", call.c_str());
    if (call == "hash") printf(R"(,"result":%llu)", (unsigned long long)hash());
    if (call == "state") {
      printf(R"(,"result":)");
      printState();
    }
    if (call == "snapshot") {
      printf(R"(,"result":")");
      printSnapshot();
      printf("\"");
    }
    puts("}");
  }
}
