// Keeps the factories of a planned economy busy with builders, a scout and the units of most worth.
#pragma once

#include "planner/module.hpp"

namespace cbr::planner {

struct Factories : Module {
  int nextScout = 0;

  template <class Rating>
  const Type* bestOf(const Type& factory, const char* role, Rating rating) {
    const Type* best = nullptr;
    for (int id : factory.builds) {
      const Type& type = world.type(id);
      if (type.role == role && world.isAvailable(type) && (!best || rating(type) > rating(*best)))
        best = &type;
    }
    return best;
  }

  bool needsAntiAir() {
    float lack = 0;
    for (const auto& [id, enemy] : knowledge.enemies)
      if (enemy.type->motion == "air" && enemy.strength > 0) lack += kAntiAirShare * enemy.type->cost;
    for (const Unit& unit : knowledge.own)
      if (unit.type->role == "anti_air") lack -= unit.type->cost;
    return lack > 0;
  }

  const Type* drawFighter(const Type& factory) {
    const Type* choice = nullptr;
    double total = 0;
    for (int id : factory.builds) {
      const Type& type = world.type(id);
      if (!isFighter(type) || !world.isAvailable(type)) continue;
      const double weight = std::exp(kSharpness * appealOf(world.strategy, type));
      total += weight;
      if (world.draw() * total < weight) choice = &type;
    }
    return choice;
  }

  const Type* nextProduct(const Type& factory) {
    const auto cheapness = [](const Type& type) { return -type.cost; };
    const Type* choice = nullptr;
    const int builders = knowledge.count("builder") - 1;
    const int fighters = std::count_if(knowledge.own.begin(), knowledge.own.end(),
                                       [](const Unit& unit) { return isFighter(*unit.type); });
    if (budget.needsBuilder() && (builders - 1) * kFightersPerBuilder <= fighters)
      choice = bestOf(factory, "builder", [&](const Type& type) {
        return budget.bestBuilding(type, "extractor") ? type.buildPower / type.cost : 0;
      });
    if (!budget.allowsFighter()) return choice;
    if (!choice && knowledge.frame >= nextScout && knowledge.count("scout") < world.maxScouts()) {
      choice = bestOf(factory, "scout", cheapness);
      nextScout = knowledge.frame + kScoutInterval / world.maxScouts();
    }
    if (choice || world.armyIsFull()) return choice;
    if (needsAntiAir()) choice = bestOf(factory, "anti_air", cheapness);
    return choice ? choice : drawFighter(factory);
  }

  void plan() {
    for (const Unit& factory : knowledge.own) {
      if (factory.type->role != "factory" || !world.awaitsProduct(factory.id)) continue;
      if (world.hasQueue(factory.id))
        world.produce(factory.id, nullptr);
      else if (const Type* product = nextProduct(*factory.type))
        world.produce(factory.id, product);
    }
  }
};

}  // namespace cbr::planner
