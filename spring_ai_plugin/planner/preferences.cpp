#include "planner/preferences.hpp"

#include "shim/likings.hpp"

namespace cbr::planner {
namespace {

// One that hits both is weighed with the rest of the army, and is built against aircraft as the need comes.
Layer preyOf(const UnitType& type) {
  if (type.role == Role::Fighter || (type.role == Role::AntiAir && !type.hits(kSurface))) return kAir;
  return type.motion == Motion::Ship && !type.hits(kSurface) ? kAfloat : kSurface;
}

}  // namespace

float worthOf(const Strategy& strategy, const UnitType& type, Layer against) {
  const Firepower& weapons = type.against[against];
  const float bare = std::sqrt(type.health * weapons.damage) / std::max(type.cost(), 1.0f);
  // An aircraft's range and speed do not compare with those on the ground.
  if (type.flies()) return bare;
  return bare * std::pow(std::min(weapons.range, kUsefulRange * type.sight), strategy[RANGE_WORTH]) *
         std::pow(std::max(type.speed, 1.0f), strategy[SPEED_WORTH]) *
         std::pow(type.health, strategy[HEALTH_WORTH]);
}

std::vector<const UnitType*> Preferences::buildTree() const {
  std::vector<bool> isListed(world_.types.size());
  std::vector<const UnitType*> tree;
  const auto list = [&](const UnitType& type) {
    if (!isListed[type.id] && !type.isDisabled()) tree.push_back(&type), isListed[type.id] = true;
  };
  for (const Unit& unit : knowledge_.own) list(*unit.type);
  for (size_t next = 0; next < tree.size(); ++next)
    for (int product : tree[next]->builds) list(world_.types[product]);
  return tree;
}

void Preferences::assignTiers(const std::vector<const UnitType*>& tree) {
  std::vector<const UnitType*> factories;
  std::copy_if(tree.begin(), tree.end(), std::back_inserter(factories), [&](const UnitType* type) {
    return type->role == Role::Factory && std::any_of(type->builds.begin(), type->builds.end(),
                                                      [&](int id) { return world_.types[id].isCombat(); });
  });
  // The dearest come first, so that a unit that several make ends up with the lowest tier.
  std::stable_sort(factories.begin(), factories.end(), [](auto a, auto b) { return a->cost() > b->cost(); });
  const int first =
      std::count_if(factories.begin(), factories.end(), [](auto type) { return type->level <= 1; });
  tiers_.assign(world_.types.size(), 1);
  for (const UnitType* factory : factories) {
    const bool isDear = factory->cost() > kDearFactory * factories[factories.size() - 1 - first / 4]->cost();
    tiers_[factory->id] = isDear ? std::max(factory->level, 2) : 1;
    for (int product : factory->builds) tiers_[product] = tiers_[factory->id];
  }
}

bool Preferences::reachesEnemy(const UnitType& type) const {
  const auto origin = terrain_.groundFor(type, world_.start, kCoast);
  return origin && terrain_.approach(type, *origin, knowledge_.enemyHome,
                                     std::max(kLanding, type.against[kSurface].range));
}

float Preferences::doubtAbout(const UnitType& type) const {
  const float doubt = kAircraftDoubt * type.flies() +
                      kAntiAirDoubt * (preyOf(type) == kAir || preyOf(type) == kAfloat) +
                      kShipDoubt * (type.motion == Motion::Ship);
  if (reachesEnemy(type))
    return doubt + std::clamp((marchOf(type) - kUsualMarch) / kTediousMarch, 0.0f, 1.0f);
  // Ships that get to the enemy's coast are still of more use than an army that stays at home.
  const auto origin = terrain_.groundFor(type, world_.start, kCoast);
  if (!origin) return doubt + 2 * kStranded;
  const bool blockades =
      type.motion == Motion::Ship && terrain_.approach(type, *origin, knowledge_.enemyHome, kCoast);
  return doubt + (blockades ? kStranded / 2 : kStranded);
}

void Preferences::update() {
  const Strategy& strategy = world_.strategy;
  if (!appeals_.empty() && strategy == weighedFor_ && world_.frame < weighedAt_ + kPreferencesLast) return;
  weighedFor_ = strategy, weighedAt_ = world_.frame;
  appeals_.assign(world_.types.size(), -3 * kStranded);

  std::vector<const UnitType*> fighters = buildTree();
  assignTiers(fighters);
  float energyPrice = kScarceEnergyPrice;
  for (const UnitType* type : fighters)
    if (type->role == Role::Power && type->level <= 1 && type->power > 0 && !type->needsVent &&
        terrain_.groundFor(*type, world_.start, kNearby))
      energyPrice = std::min(energyPrice, type->cost() / (type->power * kPlantSeconds));
  fighters.erase(
      std::remove_if(fighters.begin(), fighters.end(), [](auto type) { return !type->isCombat(); }),
      fighters.end());

  // Anti-air is an escort, so it is no better for getting across where most of the army cannot.
  int stranded = 0;
  for (const UnitType* type : fighters)
    if (type->motion == Motion::Bot || type->motion == Motion::Vehicle)
      stranded += reachesEnemy(*type) ? -1 : 1;

  // Worth chooses freely within a role. Between roles it only breaks ties, so that a liking is carried out.
  const auto classOf = [&](const UnitType& type) {
    return std::tuple(tierOf(type), type.flies(), type.motion == Motion::Ship, preyOf(type));
  };
  float usualHealth = 1, early = 0;
  for (const UnitType* type : fighters)
    if (tierOf(*type) == 1 && !type->flies() && type->motion != Motion::Ship)
      usualHealth += (type->health - usualHealth) / ++early;
  // A strategy that asks for single types has said which army it wants, so its broader likings rest.
  const bool namesItsArmy = std::any_of(strategy.likings.begin(), strategy.likings.end(),
                                        [](const auto& each) { return each.second > 0; });
  std::vector<float> worths;
  for (const UnitType* type : fighters) {
    // One that takes minutes of the whole income comes too late, and too seldom.
    const float wait =
        type->metal / (kProductSeconds * std::max(world_.metal.income, kLeastIncome) * tierOf(*type));
    const float dearness = (type->metal + energyPrice * type->energy + 1) / (type->cost() + 1);
    // One blast kills a crowd of frail units.
    const float bulk = type->flies() ? 1 : std::pow(std::min(type->health / usualHealth, 1.0f), kFrailty);
    worths.push_back(bulk * worthOf(strategy, *type, preyOf(*type)) / dearness / (1 + wait) + 1e-6f);
  }
  for (size_t index = 0; index < fighters.size(); ++index) {
    const UnitType& type = *fighters[index];
    float bestOfRole = 0, bestOfClass = 0;
    for (size_t other = 0; other < fighters.size(); ++other) {
      if (classOf(*fighters[other]) != classOf(type)) continue;
      bestOfClass = std::max(bestOfClass, worths[other]);
      if (fighters[other]->role == type.role && fighters[other]->motion == type.motion)
        bestOfRole = std::max(bestOfRole, worths[other]);
    }
    // Two roles that are both asked for in full are to be mixed, whichever is worth more.
    const float leeway = kRoleWorth * (1 - std::max(roleLiking(strategy, type), 0.0));
    const float worth = kWorthWeight * std::log(worths[index] / bestOfRole) +
                        leeway * std::tanh(kWorthWeight * std::log(bestOfRole / bestOfClass) / kRoleWorth);
    // Whoever asks for this very type has weighed it already.
    const float asked = strategy.likingFor(type.name);
    appeals_[type.id] =
        (namesItsArmy ? 0 : liking(strategy, type)) + asked + (asked > 0 ? 0 : worth) - doubtAbout(type) +
        kLevelAppeal * (1 + strategy[PREFER_TECHNOLOGY]) * (tierOf(type) - 1) -
        (type.against[preyOf(type)].damage > 0 ? 0 : 2 * kStranded) -
        (stranded > 0 && preyOf(type) == kAir && !type.flies() && reachesEnemy(type) ? kStranded : 0);
  }
}

}  // namespace cbr::planner
