#include "planner/jobs.hpp"

#include "planner/ferries.hpp"

namespace cbr::planner {

// Turns the gain of a job, in metal a second, into its payback for one builder.
class Jobs::List {
 public:
  List(const Jobs& owner, const Unit& builder, float longest)
      : builder(builder),
        options(owner.budget.options(
            *builder.type, [&](const UnitType& type) { return !type.moves() && owner.budget.allows(type); })),
        factory(owner.knowledge.buildings.nearest(builder.place, kAnywhere,
                                                  [](const Unit& unit) { return unit.is(Role::Factory); })),
        home(factory && owner.knowledge.depthOf(builder.place) > kHomeDepth ? factory->place : builder.place),
        owner_(owner),
        isShortOfEnergy_(owner.budget.energyShortfall() > 0),
        longest_(longest),
        wage_(kWageShare * builder.type->buildPower * owner.budget.spendingRate()),
        // Each building takes room, and near the team's limit the place of a dearer one.
        slotPrice_(owner.budget.metalIncome *
                   (owner.knowledge.own.size() > kNearlyAtLimit * owner.world.unitLimit ? kLastSlotSeconds
                                                                                        : kSlotSeconds)),
        leash_(builder.type->isCommander() && factory ? owner.commandersLeash(builder) : kAnywhere) {}

  float walkTo(Point place) const {
    const float length = owner_.paths.length(*builder.type, builder.place, place) - builder.type->buildRange;
    return std::max(length, 0.0f) / std::max(builder.type->speed, 1.0f);
  }

  // `more` is what else must be paid before the gain comes.
  Job priced(const UnitType& type, Point place, float gain, float more = 0) const {
    const Budget& budget = owner_.budget;
    const float work = type.buildTime / std::max(builder.type->buildPower, 1.0f);
    const float seconds = walkTo(place) + kSettingUp + std::max(work, budget.secondsToPay(type));
    const bool isEnergyScarce =
        budget.energyShare < kLowEnergy || (isShortOfEnergy_ && type.energy > owner_.world.energy.stock);
    const float cost = budget.metalNeed() * (type.metal + more + slotPrice_) +
                       type.energy * (isEnergyScarce ? kScarceEnergyPrice : kEnergyPrice);
    // A long piece of work is no worse than several short ones, which would each pay a little sooner.
    return {seconds - kPatience * work + (cost + wage_ * seconds) / std::max(gain, 1e-6f), Action::Build,
            place, type.id};
  }

  void add(const Job& job) {
    if (job.payback < std::max(longest_, kLongestPayback * (job.siting != Job::kNear)) &&
        (leash_ == kAnywhere || job.place.distanceTo(factory->place) < leash_))
      jobs.push_back(job);
  }
  void build(const UnitType& type, Point place, float gain) {
    if (gain > 0) add(priced(type, place, gain));
  }
  // A job that earns once is as good as a building that costs as much and earns so much in `kOneOffSeconds`.
  void earnOnce(Action action, int target, Point place, float metal, float work) {
    const float seconds = walkTo(place) + kSettingUp + work;
    add({seconds + kOneOffSeconds * (wage_ + 1) * seconds / (metal + 1), action, place, target});
  }
  std::vector<Job> sorted() {
    std::stable_sort(jobs.begin(), jobs.end(),
                     [](const Job& a, const Job& b) { return a.payback < b.payback; });
    return std::exchange(jobs, {});
  }

  const Unit& builder;
  const std::vector<const UnitType*> options;
  const KnownUnit* const factory;  // the nearest
  const Point home;                // where it would put what needs no particular place
  std::vector<Job> jobs;

 private:
  const Jobs& owner_;
  const bool isShortOfEnergy_;
  const float longest_, wage_, slotPrice_, leash_;
};

// Its death ends the match, so it goes far only while the enemy has shown nothing that could kill it.
float Jobs::commandersLeash(const Unit& commander) const {
  float danger = knowledge.hiddenArmy(kSurface).strength;
  for (const KnownUnit& enemy : knowledge.enemies)
    danger += enemy.type->isCombat() * enemy.strength[kSurface];
  const bool isEarly = budget.metalIncome < kCommanderIsHome * kLeastIncome &&
                       danger < strengthOf(*commander.type, commander.health, kSurface);
  return isEarly || budget.count(Role::Builder) == 1 ? kEarlyLeash : kCommandersLeash;
}

void Jobs::addMines(List& list, float farthest) const {
  std::vector<const UnitType*> mines;
  for (const UnitType* type : list.options)
    if (type->role == Role::Extractor) mines.push_back(type);
  // A field has more places than any team can use, so it is mined only nearby, and while metal is short.
  const float onField = budget.count(Role::Extractor) == 0                                  ? kAnywhere
                        : budget.metalShare < kPilingUp || budget.count(Role::Factory) == 0 ? kFieldWalk
                                                                                            : 0;
  for (const Spot& spot : world.spots) {
    const float distance = list.builder.distanceTo(spot.place), depth = knowledge.depthOf(spot.place);
    if (mines.empty() || distance > farthest || (spot.isOfField && distance > onField) ||
        depth > strategy[BUILDER_REACH] || sites.isTaken(spot.place, list.builder.id))
      continue;
    // A mine is worth having before its metal can be spent, since the ground goes to whoever comes first.
    const float worth = spot.richness * std::max(budget.metalNeed(), kLeastMineNeed) * (1 - depth);
    for (const UnitType* mine : mines) {
      Job job = list.priced(*mine, spot.place, worth * budget.yieldOf(*mine));
      job.siting = spot.isOfField ? Job::kOnField : Job::kOnSpot;
      if (!spot.isOfField) job.payback *= kContested;
      list.add(job);
    }
  }
}

// The builder first reclaims the old mine. A field has room for new ones, so none is replaced there.
void Jobs::addBetterMines(List& list) const {
  const UnitType* richest = nullptr;
  for (const UnitType* type : list.options)
    if (type->role == Role::Extractor && (!richest || type->extraction > richest->extraction)) richest = type;
  if (!richest || !list.builder.type->reclaims || budget.energyShare < kStalled ||
      (preferences.tierOf(*list.builder.type) == 1 &&
       !budget.mayAdvance(kEarningsPerAdvance * richest->cost())))
    return;
  for (const Spot& spot : world.spots) {
    const KnownUnit* old =
        spot.isOfField ? nullptr : knowledge.own.nearest(spot.place, kSpotRadius, [&](const Unit& unit) {
          return unit.is(Role::Extractor) && unit.isFinished() &&
                 kBetterMine * unit.type->extraction < richest->extraction;
        });
    if (!old || !terrain.suits(*richest, old->place) || orders.isBeingReclaimed(*old)) continue;
    const float gain = spot.richness * (budget.yieldOf(*richest) - budget.yieldOf(*old->type));
    const float worth = std::max(budget.metalNeed(), kLeastMineNeed) * (1 - knowledge.depthOf(old->place));
    list.add({kContested * list.priced(*richest, old->place, worth * gain).payback, Action::ReclaimUnit,
              old->place, old->id});
  }
}

// Energy is worth the metal that it lets the team spend, and beyond that what a converter makes of it.
void Jobs::addPower(List& list, float leastShortfall) const {
  const float shortfall = std::max(budget.energyShortfall(), leastShortfall), spare = budget.spareEnergy();
  const float urgency = budget.energyShare < kStalled ? 4 : budget.energyShare < kLowEnergy ? 2 : 1;
  const float worth = urgency / std::clamp(budget.energyPerMetal(), 1.0f, kDearestEnergy);
  // That pays so slowly that the army comes first.
  const bool isArmed = budget.total([](const UnitType& type, bool) {
    return (type.isCombat() - (type.role == Role::Power)) * type.cost();
  }) > 0;
  const bool converts =
      isArmed && budget.metalShare < kPilingUp &&
      std::any_of(
          world.types.begin(), world.types.end(),
          [](const UnitType& type) { return type.conversion > 0 && type.level > 0 && !type.isDisabled(); });
  for (const UnitType* type : list.options) {
    if (type->conversion > 0 && budget.metalShare < kPilingUp && spare > type->conversion / 2)
      list.build(*type, list.home, std::min(spare, type->conversion) * kEnergyPrice * budget.metalNeed());
    if (type->role != Role::Power) continue;
    // The need grows while the plant is built.
    const float needed = shortfall > 0 ? std::min(type->power, shortfall + budget.energyIncome / 2) : 0;
    const float gain =
        needed * worth + (converts && spare < type->power) * (type->power - needed) * kEnergyPrice;
    if (!type->needsVent) list.build(*type, list.home, gain);
    if (!type->needsVent && budget.energyShare < kStalled) list.build(*type, list.builder.place, gain / 2);
    for (Point vent : world.vents) {
      if (!type->needsVent || sites.isTaken(vent, list.builder.id)) continue;
      Job job = list.priced(*type, vent, gain * (1 - knowledge.depthOf(vent)));
      job.siting = Job::kOnSpot;
      list.add(job);
    }
  }
}

// A better army is counted as if the income were so much higher.
float Jobs::gainOfFactory(const UnitType& type) const {
  const auto givesFerries = [&](const UnitType& factory) {
    return std::any_of(factory.builds.begin(), factory.builds.end(), [&](int id) {
      return isFerryWanted(world.types[id], knowledge, preferences, budget);
    });
  };
  const float income = std::max(budget.metalIncome, kLeastIncome);
  const float better = budget.appealOf(type) - budget.bestAppeal(false);
  const bool opensMines = preferences.tierOf(type) > 1 && budget.opensBetterMines(type) &&
                          budget.total([&](const UnitType& each, bool) {
                            return each.role == Role::Factory && budget.opensBetterMines(each);
                          }) == 0;
  if (opensMines || preferences.tierOf(type) > budget.tier()) {
    const float gain = kTechnologyGain * (better > -2 * kClearlyBetter) * std::exp2(std::min(better, 1.0f)) +
                       kBetterMinesGain * opensMines;
    return budget.mayAdvance(type.cost()) * income * gain * std::exp2(strategy[PREFER_TECHNOLOGY]);
  }
  if (better > kClearlyBetter) return income * std::min(kNewArmyGain * better, 2.0f);
  if (givesFerries(type) && budget.total([&](const UnitType& each, bool) { return givesFerries(each); }) == 0)
    return income;
  if (better < -2 * kClearlyBetter || !budget.allowsFighter()) return 0;
  // Once the factories have all the help that they can use, or have room for, a new one makes room for more.
  const bool isCrowded = budget.metalShare > kAmple && budget.count(Role::Assistant) > 0 &&
                         budget.underWay(Role::Assistant) == 0;
  const float power = type.buildPower * (budget.roomForHelp() <= 0 || isCrowded ? kHelpedPower : 1);
  return std::min(budget.surplus(), power * budget.spendingRate()) * std::exp(std::min(better, 0.0f));
}

void Jobs::addFactories(List& list) {
  const KnownUnit* best = knowledge.buildings.nearest(list.builder.place, kAnywhere, [&](const Unit& unit) {
    return unit.is(Role::Factory) && budget.appealOf(*unit.type) > budget.bestAppeal(false) - kClearlyBetter;
  });
  const Point place = best ? best->place : list.home;
  for (const UnitType* type : list.options) {
    if (type->role == Role::Factory && budget.underWay(Role::Factory) == 0) {
      const float gain = gainOfFactory(*type);
      list.build(*type, place, gain);
      // The base may have no room left.
      for (const Exposure& each : exposures())
        if (knowledge.depthOf(each.place) < kHomeDepth) list.build(*type, each.place, gain * kOutOfTheWay);
    }
    // One of short reach, such as a pad for aircraft, could not get at the factory's product.
    const bool reaches = best && type->buildRange > best->type->length + type->length + kFactoryGap;
    if (type->role == Role::Assistant && reaches && budget.roomForHelp() > 0 && budget.allowsFighter())
      list.build(*type, place, std::min(budget.surplus(), type->buildPower * budget.spendingRate()));
  }
}

const std::vector<Jobs::Exposure>& Jobs::exposures() {
  if (world.frame < exposuresAt_ + kExposuresLast) return exposures_;
  exposuresAt_ = world.frame, exposures_.clear();
  const auto lossOf = [&](const Unit& unit) {
    return unit.is(Role::Extractor)
               ? unit.type->cost() + kRebuildSeconds * budget.yieldOf(*unit.type)
               : !unit.type->moves() * !unit.type->isTower() * unit.type->cost() * kBuildingAtRisk;
  };
  std::set<int> cells;
  for (const Unit& unit : knowledge.own) {
    if (!(unit.is(Role::Extractor) || unit.is(Role::Factory)) || lossOf(unit) == 0 ||
        !cells.insert(knowledge.seenAt.indexOf(unit.place)).second)
      continue;
    Exposure exposure{{}, 0, {}};
    const auto cover = [&](const UnitType& type, Point place) {
      for (Layer layer : {kSurface, kAir})
        if (type.isTower() && place.distanceTo(unit.place) < type.against[layer].range + kSpotRadius)
          exposure.covers[layer] += strengthOf(type, type.health, layer);
    };
    knowledge.own.forEachWithin(unit.place, kLongestWatch, [&](const Unit& other) {
      cover(*other.type, other.place);
      if (other.distanceTo(unit.place) < kTowersGround)
        exposure.risk += lossOf(other), exposure.place = exposure.place + other.place * lossOf(other);
    });
    for (const auto& [builder, order] : orders.awaited()) cover(world.types[order.target], order.place);
    exposure.place = towards(exposure.place * (1 / exposure.risk), knowledge.enemyHome, kSpotRadius);
    const bool isRaided = world.frame - knowledge.raidedAt < kRaidMemory;
    exposure.risk *=
        (kLeastExposure + knowledge.depthOf(unit.place)) * (isRaided ? kRaidedAgain : 1) / kRaidInterval;
    exposures_.push_back(exposure);
  }
  return exposures_;
}

void Jobs::addTowers(List& list) {
  const UnitType& raider = knowledge.typicalFighter();
  const float raid = kRaidSize * strengthOf(raider, raider.health, kSurface) + 1;
  const float asked[] = {budget.needsTower() * kAskedTowerGain * budget.metalIncome,
                         budget.needsAnswerTo(kAir, true) * kAskedTowerGain * budget.metalIncome};
  for (const UnitType* type : list.options) {
    // Such a gun shells whatever radar shows, and so would kill a commander that is to be spared.
    const bool reachesTheirHalf =
        type->against[kSurface].range > world.start.distanceTo(knowledge.enemyHome) / 2;
    if (!type->isTower() || (reachesTheirHalf && spares())) continue;
    for (Layer layer : {kSurface, kAir}) {
      if (!type->hits(layer) || (layer == kAir && asked[kAir] == 0)) continue;
      const float strength = strengthOf(*type, type->health, layer);
      for (const Exposure& each : exposures()) {
        // The share of the raids that it would stop, beyond those that are stopped already.
        const float stopped =
            raid / (raid + each.covers[layer]) - raid / (raid + each.covers[layer] + strength);
        list.build(*type, each.place, stopped * each.risk + std::sqrt(stopped) * asked[layer]);
      }
    }
  }
}

void Jobs::addSupport(List& list) const {
  const auto covers = [&](const Unit& unit) {
    return unit.is(Role::Radar) && unit.distanceTo(list.builder.place) < kRadarOverlap * unit.type->radar;
  };
  for (const UnitType* type : list.options) {
    if (budget.needsStorage(*type)) list.build(*type, list.home, kSupportGain * budget.metalIncome);
    if (type->role == Role::Radar && budget.underWay(Role::Radar) == 0 &&
        !knowledge.buildings.nearest(list.builder.place, kAnywhere, covers))
      list.build(*type, list.builder.place,
                 kSupportGain * budget.metalIncome * std::min(type->radar / kWideRadar, 1.0f));
  }
}

// Wrecks, repairs, and sites that are left or that others wait for.
void Jobs::addWork(List& list) const {
  const Unit& builder = list.builder;
  const float power = std::max(builder.type->buildPower, 1.0f);
  const float reach = strategy[RECLAIM_REACH] * kReclaimWalk * builder.type->speed;
  if (builder.type->reclaims && budget.metalShare < kFull && reach > 0) {
    const std::vector<Feature> features = world.featuresNear(builder.place, reach);
    // The walk to a battlefield pays for all its wrecks.
    std::map<int, float> heaps;
    for (const Feature& each : features)
      if (each.isReclaimable && each.metal >= kLeastWreck)
        heaps[knowledge.seenAt.indexOf(each.place)] += each.metal;
    for (const Feature& each : features) {
      const auto isAtIt = [&](int, const Task& task) {
        return task.order.action == Action::ReclaimFeature && task.order.target == each.id;
      };
      if (!each.isReclaimable || each.metal < kLeastWreck || orders.isAnyoneAt(isAtIt)) continue;
      const float metal = (each.metal + heaps[knowledge.seenAt.indexOf(each.place)]) / 2;
      list.earnOnce(Action::ReclaimFeature, each.id, each.place, metal * budget.metalNeed(),
                    kReclaimWork * metal / power);
    }
  }
  knowledge.own.forEachWithin(builder.place, kHomeGround, [&](const KnownUnit& unit) {
    const UnitType& type = *unit.type;
    if (unit.id == builder.id || (type.moves() && !(type.isCommander() && unit.isFinished()))) return;
    if (const float lost = 1 - unit.health / std::max(type.health, 1.0f); unit.isFinished()) {
      if (lost > 1 - kWorthRepairing && builder.type->assists && !orders.isBeingReclaimed(unit))
        list.earnOnce(Action::Repair, unit.id, unit.place, type.cost() * lost,
                      std::min(lost * type.buildTime / power, kRepairSpell));
      return;
    }
    const bool isLeft = !orders.isAnyoneAt([&](int other, const Task& task) {
      return other != builder.id && task.order.place.distanceTo(unit.place) < kSamePlace &&
             (task.order.action == Action::Build || task.order.action == Action::Repair);
    });
    const bool isPressing = unit.is(Role::Factory) || (type.level > 1 && !type.isTower()) ||
                            (unit.is(Role::Power) && budget.energyShare < kLowEnergy);
    if (isLeft || (isPressing && builder.type->assists))
      list.add({2 * list.walkTo(unit.place) + (isLeft ? 0 : kPressingPayback), Action::Repair, unit.place,
                unit.id});
  });
}

// Help for a factory pays the sooner, the more of the unspent income it puts to use.
void Jobs::addHelp(List& list) const {
  const KnownUnit* factory = list.factory;
  if (!factory || !factory->isFinished() || factory->orders == 0 || !list.builder.type->assists ||
      budget.roomForHelp() <= 0 || budget.energyShare < kLowEnergy)
    return;
  const Task* task = orders.taskOf(list.builder.id);
  const bool goesOn = task && task->order.action == Action::Guard && budget.metalShare > kStalled;
  const float used =
      std::min(goesOn ? kAnywhere : budget.surplus(), list.builder.type->buildPower * budget.spendingRate());
  list.add({2 * list.walkTo(factory->place) + kHelpPayback * budget.metalIncome / (used + 1e-6f),
            Action::Guard, factory->place, factory->id});
}

std::vector<Job> Jobs::listFor(const Unit& builder) {
  // While metal is short, a job takes it from the army.
  List list(*this, builder,
            budget.surplus() > 0 || !budget.allowsFighter() ? kLongestPayback : kArmysPayback);
  if (!budget.starvesAMine || budget.energyShare < kLowEnergy) addPower(list, -kAnywhere);
  if (budget.starvesAMine) return list.sorted();
  addMines(list, kAnywhere), addBetterMines(list), addFactories(list), addTowers(list), addSupport(list);
  addWork(list), addHelp(list);
  return list.sorted();
}

bool Jobs::give(const Unit& builder, const std::vector<Job>& jobs) {
  Route route(paths, builder, knowledge.threat(builder.layer),
              strengthOf(*builder.type, builder.health, kSurface) / 2);
  for (const Job& job : jobs) {
    if (!sites.mayWorkAt(builder, job.place) &&
        (job.action != Action::Build || job.siting != Job::kNear || !sites.isSafe(job.place)))
      continue;
    const auto step = route.stepTo(job.place);
    if (!step) continue;
    std::optional<Order> order = Order{builder.id, job.action, job.target, job.place};
    if (job.action == Action::Build)
      order = job.siting == Job::kNear
                  ? sites.near(builder, world.types[job.target], job.place)
                  : sites.on(builder, world.types[job.target], job.place, job.siting == Job::kOnField);
    if (!order) continue;
    if (job.action == Action::Build && world.types[job.target].isTower()) exposuresAt_ = -kMinute;
    return step->distanceTo(job.place) > 0 ? move(builder, *step) : orders.give(*order);
  }
  return false;
}

bool Jobs::open(const Unit& builder) {
  List list(*this, builder, kAnywhere);
  const int wanted = strategy.isNeutral(OPENING_MINES) ? kUsualOpeningMines : strategy[OPENING_MINES];
  const int mines = budget.count(Role::Extractor), plants = budget.count(Role::Power);
  if (mines < wanted)
    addMines(list, builder.type->buildRange +
                       kOpeningWalk * builder.type->speed * std::max(1.0f, (wanted - mines + 1) / 2.0f));
  std::vector<Job> jobs;
  bool hasEnergy = true;
  for (const Job& job : list.sorted()) {
    // The factory will stand by the last mine, so the extra ones must not lead towards the enemy.
    if (mines >= kUsualOpeningMines && knowledge.depthOf(job.place) > kHomeDepth) continue;
    if (jobs.empty())
      hasEnergy = world.energy.stock >=
                  kMineDeposit * std::min(world.types[job.target].energy, world.energy.storage / 2);
    jobs.push_back(job);
  }
  if (hasEnergy && give(builder, jobs)) return true;
  if (plants < kOpeningPlants * (hasEnergy ? 1 : 2) && budget.energyShortfall() > 0) addPower(list, 0);
  if (give(builder, list.sorted())) return true;
  // With a distant enemy, the first factory is mostly for its builders.
  const float haste = preferences.marchOf(knowledge.typicalFighter()) > kUsualMarch ? kDistantArmy : 1;
  for (const UnitType* type : list.options) {
    if (type->role != Role::Factory || (preferences.tierOf(*type) > 1 && !budget.mayAdvance(type->cost())))
      continue;
    // Quick builders take more of the map.
    float pace = 0;
    for (int id : type->builds)
      if (world.types[id].role == Role::Builder && !world.types[id].flies())
        pace = std::max(pace, world.types[id].speed);
    pace = std::min(pace / (builder.type->speed + 1), 2.0f);
    // A dear factory has to wait for the income that can feed it, which matters less than a liking.
    const float wait = type->metal / (world.metal.stock + 2 * kSpendingSeconds * budget.metalIncome + 1);
    const float doubt = kRoleWorth * wait + kClearlyBetter * (1 - pace) - haste * budget.appealOf(*type);
    list.add({doubt, Action::Build, builder.place, type->id});
  }
  return give(builder, list.sorted());
}

float Jobs::workFor(const Unit& builder) {
  float work = 0;
  std::set<std::pair<int, int>> counted;
  for (const Job& job : listFor(builder)) {
    const bool isUpgrade = job.action == Action::ReclaimUnit;
    if (job.action != Action::Build && !isUpgrade) continue;
    // Several types may serve one need.
    const int need = isUpgrade ? -1 : int(world.types[job.target].role);
    if (!counted.emplace(need, knowledge.seenAt.indexOf(job.place)).second) continue;
    const float rivals = budget.total([&](const UnitType& other, bool) {
      return isUpgrade ? other.id == builder.type->id
                       : std::count(other.builds.begin(), other.builds.end(), job.target) > 0;
    });
    work += 1 / job.payback / (1 + rivals) / (1 + rivals);
  }
  return work;
}

}  // namespace cbr::planner
