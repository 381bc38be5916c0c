#include "planner/fight.hpp"

#include "planner/tuning.hpp"

namespace cbr::planner {
namespace {

// The fight is played on a line. Each troop walks up to its range, and fires at the nearest that it can hurt.
struct Fighters : Force::Troop {
  float healthLeft = 0, firing = 0;
  float advance = 0;  // elmos from where its side began

  float each() const { return health / count; }
  // Fire is spread, so few die before all are hurt.
  float alive() const {
    return healthLeft > 0 ? std::min(count, count * std::pow(healthLeft / health, kFocus) + 0.5f) : 0;
  }
};
using Side = std::vector<Fighters>;

// How many more of the troop a blast hurts, counted in whole hits.
float bystanders(float blast, const Fighters& troop) {
  const float reach = blast / (troop.type->width + kSpacing);
  return std::clamp(troop.firing - 1, 0.0f, kBlastFill * reach * (1 + reach));
}

float damageRate(const Fighters& troop, const Fighters& target, float distance) {
  float sum = 0;
  for (const Weapon& weapon : troop.type->weapons) {
    const float shot = distance <= weapon.range ? damageOf(weapon, *target.type, target.layer) : 0;
    if (shot <= 0) continue;
    // The last shot at each unit is partly wasted, and a slow one lets a quick unit get away.
    const float useful = target.each() / std::ceil(target.each() / shot);
    const float miss =
        (kDodging * weapon.flight * target.type->speed + kScatter * weapon.scatter * weapon.range) /
        (target.type->width + 2 * weapon.blast + 1);
    // Only so many have room within range, and those behind them have a clear shot only if they lob it.
    const float front = std::min(troop.firing, kFront * weapon.range / (troop.type->width + kSpacing) + 1);
    const float rearShare =
        troop.layer == kAir ? 1 : std::min(kRearShare + weapon.flight / kLobSeconds, 1.0f);
    const float firing = front + rearShare * (troop.firing - front);
    sum += firing * weapon.rate * useful * (1 + bystanders(weapon.blast, target)) / (1 + std::sqrt(miss));
  }
  const bool passesBy = troop.type->circles && !troop.type->dropsBombs;
  return sum * (passesBy ? kTimeOnTarget : 1);
}

void explode(const Fighters& dying, float deaths, Side& enemies, float gap) {
  const Weapon& blast = dying.type->explosion;
  for (Fighters& troop : enemies)
    if (gap - dying.advance - troop.advance < blast.blast)
      troop.healthLeft -= deaths * std::min(damageOf(blast, *troop.type, troop.layer), troop.each()) *
                          bystanders(blast.blast / 2, troop);
}

bool isBeaten(const Side& side) {
  return std::none_of(side.begin(), side.end(), [](const Fighters& troop) { return troop.healthLeft > 0; });
}

void act(Side& side, Side& enemies, float gap, float seconds) {
  for (Fighters& troop : side) {
    for (float left = seconds; left > 0 && troop.firing > 0;) {
      Fighters* target = nullptr;
      for (Fighters& enemy : enemies)
        if (enemy.healthLeft > 0 && troop.type->against[enemy.layer].damage > 0 &&
            (!target || enemy.advance > target->advance))
          target = &enemy;
      if (!target) break;
      const float beyond = gap - troop.advance - target->advance - troop.type->against[target->layer].range;
      troop.advance += std::clamp(beyond + 1, 0.0f, std::max(troop.type->speed, 0.0f) * left);
      const float rate = damageRate(troop, *target, gap - troop.advance - target->advance);
      const bool kills = rate * left >= target->healthLeft;
      const float harm = kills ? target->healthLeft : rate * left;
      left = kills ? left - harm / rate : 0;
      target->healthLeft -= harm;
      // An explosion that ends the fight cannot change who won it.
      if (harm > 0 && !isBeaten(enemies) && (kills || target->count > 1))
        explode(*target, target->count > 1 ? harm / target->each() : 1, side, gap);
    }
  }
}

// The share of its worth.
float lossOf(const Side& side) {
  float before = 1e-3f, after = 0;
  for (const Fighters& troop : side) {
    const float worth = troop.count * (troop.type->cost() + 1);
    before += worth, after += worth * std::max(troop.healthLeft, 0.0f) / troop.health;
  }
  return 1 - after / before;
}

}  // namespace

void Force::add(const Troop& troop, float share) {
  if (troop.type->weapons.empty() || troop.health * share <= 0) return;
  auto same = std::find_if(troops.begin(), troops.end(), [&](const Troop& each) {
    return each.type == troop.type && each.layer == troop.layer;
  });
  if (same == troops.end()) same = troops.insert(same, {troop.type, troop.layer, 0, 0});
  same->count += share * troop.count, same->health += share * troop.health;
}

void Force::add(const Unit& unit, float share) {
  if (unit.isFinished()) add(Troop{unit.type, unit.layer, 1, unit.health}, share);
}

void Force::add(const Force& other, float share) {
  for (const Troop& troop : other.troops) add(troop, share);
}

float damageOf(const Weapon& weapon, const UnitType& target, Layer layer) {
  const bool aims =
      weapon.reaches[layer] && (weapon.categories == ~0 || (weapon.categories & target.category));
  return aims && target.armour < int(weapon.damages.size()) ? weapon.damages[target.armour] : 0;
}

float oddsOf(const Force& ours, const Force& theirs) {
  if (theirs.troops.empty()) return kBestOdds;
  if (ours.troops.empty()) return 0;
  float gap = 0;
  std::array<Side, 2> sides;
  for (int side : {0, 1}) {
    for (const Force::Troop& troop : (side ? theirs : ours).troops) {
      sides[side].push_back({troop, troop.health});
      for (const Weapon& weapon : troop.type->weapons) gap = std::clamp(weapon.range, gap, kLongestReach);
    }
  }
  float seconds = kFirstStep;
  for (int step = 0; step < kFightSteps && !isBeaten(sides[0]) && !isBeaten(sides[1]); ++step) {
    for (Side& side : sides)
      for (Fighters& troop : side) troop.firing = troop.alive();
    act(sides[step % 2], sides[1 - step % 2], gap, seconds);
    act(sides[1 - step % 2], sides[step % 2], gap, seconds);
    seconds *= kStepGrowth;
  }
  const float lost = lossOf(sides[0]);
  return lost < 1e-3f ? kBestOdds : std::min(std::pow(lossOf(sides[1]) / lost, kSizeOfLoss), kBestOdds);
}

}  // namespace cbr::planner
