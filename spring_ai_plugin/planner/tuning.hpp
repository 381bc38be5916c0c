// The planner's tuned numbers.
#pragma once

#include "planner/world.hpp"

namespace cbr::planner {

// Worth
constexpr float kUsualRange = 300, kUsualSpeed = 60, kUsualHealth = 600;  // only to keep the numbers near 1
constexpr float kUsefulRange = 1.25f;                                     // times the unit's own sight
constexpr float kManualWeaponBonus = 1.5f;

// Knowledge
constexpr int kMemory = 40 * kSecond;  // of a unit that can move
constexpr int kGlimpse = 6 * kSecond;  // one that slips out of sight is still near
constexpr float kSureSight = 0.6f;     // of a unit's sight; hills may hide the rest

// Budget
constexpr float kSmoothing = 0.15f;
constexpr float kSpendingSeconds = 90;    // over which the metal in store is to be spent
constexpr float kAffordableSeconds = 25;  // of income, for a building that is not a factory
constexpr float kLowEnergy = 0.25f, kFullEnergy = 0.9f, kMetalPilingUp = 0.45f;
constexpr float kUrgentGrowth = 0.15f;  // of the energy income, under way at one time
constexpr double kWorthWeight = 1.5, kAircraftDoubt = 0.5;

// Sites
constexpr float kSiteStep = 32, kFarthestSite = 700;  // elmos
constexpr int kGap = 2, kFactoryGap = 6;              // map squares around a building
constexpr float kSpotRadius = 60, kDoorWidth = 110, kDoorLength = 260, kSafeMargin = 250;
constexpr int kRetry = 25 * kSecond;

// Builders
constexpr float kDangerMargin = 180, kFlightStep = 350, kNearby = 450;  // elmos
constexpr float kShortWalk = 8, kReclaimWalk = 40;                      // seconds
constexpr float kLeastWreck = 15;                                       // metal
constexpr float kWorthRepairing = 0.7f;
constexpr float kMineDeposit = 0.8f;  // of a mine's energy, in store before it is begun
constexpr float kStalled = 0.1f;      // of the energy storage
constexpr int kUsualOpeningMines = 3, kOpeningPlants = 2, kAssistantsPerFactory = 2;

// Factories
constexpr double kSharpness = 6;        // of the softmax over appeal
constexpr float kAntiAirShare = 0.6f;   // of the cost of the enemy's known aircraft
constexpr int kFightersPerBuilder = 2;  // before each builder after the second
constexpr int kScoutInterval = 60 * kSecond;

// Skirmish
constexpr float kContact = 220;      // elmos beyond a weapon's range
constexpr float kFightRadius = 450;  // within which units count as one fight
constexpr float kStep = 220;
constexpr float kLastStand = 450;  // from the start unit
constexpr float kTheirHalf = 0.55f;
constexpr float kOutranges = 40, kTooClose = 130;
constexpr float kNerve = 0.6f;  // a fight once begun is kept up at worse odds, since flight costs too

// Squads
constexpr float kCoreRadius = 400, kGuardMargin = 350, kHomeGround = 500;  // elmos
constexpr float kDetour = 600;    // added to every distance, so that the nearest goal does not always win
constexpr float kLoyalty = 1.5f;  // to the goal already chosen
constexpr float kRallyDepth = 0.25f, kEnemyGround = 0.4f;
constexpr float kEconomyValue = 2.5f;  // a mine or a builder, over its cost
constexpr float kCuriosity = 30;       // the value of a place for each minute that it has not been seen

}  // namespace cbr::planner
