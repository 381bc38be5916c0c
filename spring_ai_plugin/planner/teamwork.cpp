#include "planner/teamwork.hpp"

#include <utility>

namespace cbr::planner {
namespace {

// The engine itself passes on what overflows, but by then a partner may have stood still for long.
float spareFor(const Resource& theirs, const Resource& ours) {
  if (ours.stock < kFull * ours.storage || ours.income <= ours.demand ||
      theirs.stock >= kLowEnergy * theirs.storage)
    return 0;
  return std::min(ours.stock - kKeptShare * ours.storage, kKeptShare * theirs.storage - theirs.stock);
}

}  // namespace

void Teamwork::update() {
  if (world.mark && world.playsAsTeam) mark = {*world.mark, world.frame};
  if (mark && world.frame - mark->frame > kMarkLife) mark.reset();
  goesToMark_ = false;
  // A strategy that spares the enemy does so whatever its partners do.
  attack = spares() ? std::nullopt : partnersAttack();
}

std::optional<Teamwork::Attack> Teamwork::partnersAttack() const {
  std::vector<const KnownUnit*> abroad;
  for (const KnownUnit& ally : knowledge.allies) {
    const auto home = knowledge.allyHomes.find(ally.team);
    if (home == knowledge.allyHomes.end() || !ally.isFinished() || !ally.type->isCombat()) continue;
    if (ally.distanceTo(knowledge.enemyHome) <
        (1 - kEnemyGround) * home->second.distanceTo(knowledge.enemyHome))
      abroad.push_back(&ally);
  }
  const KnownUnit* leader =
      thickestOf(abroad, kCoreRadius, [](const Unit&, const Unit& other) { return other.type->cost(); });
  int count = 0;
  float cost = 0;
  for (const KnownUnit* other : abroad)
    if (other->distanceTo(leader->place) < kCoreRadius) ++count, cost += other->type->cost();
  return count >= kSmallestAttack ? std::optional(Attack{leader->place, cost}) : std::nullopt;
}

std::vector<Gift> Teamwork::gifts() {
  std::vector<Gift> given;
  // The stores are full at the start, and needed for the opening.
  if (!world.playsAsTeam || world.frame - sharedAt_ < kGiftInterval || budget.count(Role::Factory) == 0)
    return given;
  sharedAt_ = world.frame;
  Resource metal = world.metal, energy = world.energy;
  for (const Partner& partner : world.partners) {
    if (const float amount = spareFor(partner.metal, metal); amount > 0) {
      given.push_back({partner.team, true, amount}), metal.stock -= amount;
      say("Sending you metal");
    }
    if (const float amount = spareFor(partner.energy, energy); amount > 0)
      given.push_back({partner.team, false, amount}), energy.stock -= amount;
  }
  return given;
}

void Teamwork::announce(Purpose purpose, Point goal) {
  goesToMark_ |= purpose == Purpose::AnswerMark;
  if (knowledge.allies.size() == 0) return;
  if (purpose == Purpose::Help) say("Coming to help you", regionOf(goal));
  if (purpose == Purpose::Join) say("Joining your attack", regionOf(goal));
  if (purpose == Purpose::Attack && knowledge.depthOf(goal) > kTheirHalf) say("Attacking", regionOf(goal));
}

// A mark is a question, so it is answered however lately the bot has spoken.
std::string Teamwork::takeChat() {
  if (mark && mark->frame == world.frame) {
    chat_ = goesToMark_ ? "On my way to your mark." : "I have no army free that can reach your mark.";
    spokeAt_ = world.frame;
  }
  return std::exchange(chat_, "");
}

std::string Teamwork::regionOf(Point place) const {
  constexpr const char* kRegions[3][3] = {{"north-west", "north", "north-east"},
                                          {"west", "middle", "east"},
                                          {"south-west", "south", "south-east"}};
  const auto third = [](float at, float side) { return std::clamp<int>(3 * at / side, 0, 2); };
  return std::string(" in the ") +
         kRegions[third(place.z, world.map.size.z)][third(place.x, world.map.size.x)];
}

void Teamwork::say(const std::string& topic, const std::string& detail) {
  int& saidAt = saidAt_.try_emplace(topic, -kTopicPause).first->second;
  if (world.frame - spokeAt_ < kChatPause || world.frame - saidAt < kTopicPause) return;
  chat_ = topic + detail + ".";
  saidAt = spokeAt_ = world.frame;
}

}  // namespace cbr::planner
