// The planner's tuned numbers. An appeal is on the scale of the strategy's likings, and a share runs from 0
// to 1.
#pragma once

#include "planner/world.hpp"

namespace cbr::planner {

// Terrain and metal
constexpr float kProbeStep = 48;       // elmos between the places that a search of the ground tries
constexpr float kLargestSpot = 200;    // elmos across; a larger patch of metal is a field
constexpr float kFieldSpacing = 96;    // elmos between a field's mines, at least
constexpr float kPoorestSpot = 0.15f;  // share of the median spot's metal
constexpr float kCoast = 1200;         // elmos from a base, within which water is of use to it
constexpr float kLanding = 500;        // elmos from a base, within which an army has reached it
constexpr float kClosedWater = 1000;   // damage a second, from which nothing enters it
constexpr float kWadingSeconds = 10;   // that a unit must survive in harmful water, to cross it

// Paths
constexpr float kSmallestPathCell = 128, kMostPathCells = 1200;  // elmos; a count
constexpr float kHarmfulWay = 4, kUnknownDetour = 1.5f;          // times the length
constexpr float kFairDetour = 1.25f, kLongestDetour = 2;         // times the shortest way
constexpr float kClearlyNarrower = 0.6f;                         // times the room
constexpr int kWaypointCells = 3;
constexpr float kMovingMargin = 220, kStandingMargin = 190;  // elmos beyond an enemy's range
constexpr float kLongestReach = 1000;                        // elmos of a weapon that are kept clear

// Fights
constexpr int kFightSteps = 32;
constexpr float kFirstStep = 0.5f, kStepGrowth = 1.1f;  // seconds; times the step before
constexpr float kBestOdds = 10;
constexpr float kSizeOfLoss = 0.63f;  // the power of the ratio of losses that gives the ratio of like armies
// These are fitted to the fights of scripts/staged_fights.
constexpr float kSpacing = 10;       // elmos between neighbours
constexpr float kBlastFill = 0.28f;  // hits, for each unit's room within a blast's radius
constexpr float kDodging = 0.02f,
                kScatter = 1.7f;  // times the target's drift and the weapon's scatter, in a miss
constexpr float kFront = 0.3f;    // times the range: the width of the line that can fire
constexpr float kRearShare = 0.22f, kLobSeconds = 1;  // of the others, that fire; the flight at which all do
constexpr float kFocus = 0.25f;                       // the power of a troop's health that gives its numbers
constexpr float kTimeOnTarget = 0.4f;                 // share, for an aircraft that must circle

// Knowledge
constexpr int kMemory = 40 * kSecond;     // of where a unit was that can move
constexpr int kGlimpse = 6 * kSecond;     // for which one that slips out of sight is still near
constexpr int kLongMemory = 4 * kMinute;  // of what kinds of unit the enemy has, and of an empty place
constexpr float kHomeAdvantage = 2;       // times the health of the army that the enemy begins with
constexpr float kSureSight = 0.6f;        // share of a unit's sight; hills may hide the rest
constexpr float kSightCell = 256;         // elmos
constexpr float kLongestWatch = 600;      // elmos, beyond which no unit's sight is relied on
constexpr float kDotWatch = 2;            // seconds over which the speed of a dot on the radar is judged
constexpr float kDotWander = 24, kAircraftSpeed = 150;  // elmos a second, from which it moves, and flies

// Orders
constexpr int kOrderDelay = 3 * kSecond / 2;    // that an order may take to arrive
constexpr int kRepeat = 2 * kSecond;            // before an order that has ended is given again
constexpr float kSamePlace = 60;                // elmos
constexpr int kPreferencesLast = 20 * kSecond;  // before the unit types are weighed again
constexpr int kBuilderStuck = 20 * kSecond;     // without moving, before a job is given up
constexpr int kShunned = kMinute;               // for which a goal or a type that failed is left alone

// Preferences
constexpr float kUsualRange = 300;          // elmos
constexpr float kUsefulRange = 1.25f;       // times the unit's own sight
constexpr float kManualWeaponBonus = 1.5f;  // times the strength
constexpr float kWorthWeight = 1.5f;        // appeal for each e-fold of worth
constexpr float kFrailty = 0.3f;            // the power of a health below the usual, in a worth
constexpr float kRoleWorth = 0.45f;         // appeal that a whole role can lose for its worth
constexpr float kAircraftDoubt = 0.45f, kAntiAirDoubt = 0.6f, kShipDoubt = 0.6f;  // appeal
constexpr float kUsualMarch = 120, kTediousMarch = 200;  // seconds; and beyond those, that cost 1 of appeal
constexpr float kStranded = 3;          // appeal that a unit loses if it cannot reach the enemy
constexpr float kLevelAppeal = 0.35f;   // appeal for each level of technology, doubled at the full liking
constexpr float kDearFactory = 2.1f;    // times the cost of a cheap first one
constexpr float kLeastIncome = 8;       // metal a second, to judge by before the first mines stand
constexpr float kProductSeconds = 15;   // of income, at which a unit is worth half for coming so seldom
constexpr float kPlantSeconds = 240;    // over which a plant's cost is put on its energy
constexpr float kClearlyBetter = 0.3f;  // appeal that is worth another factory
constexpr float kSharpness = 6;         // e-folds of a product's chance, for each 1 of appeal

// Budget
constexpr float kSmoothing = 0.15f;       // share of an income that each plan renews
constexpr float kWindfall = 1.3f;         // times the income, beyond which more is taken for a wreck
constexpr float kSpendingSeconds = 90;    // over which the metal in store is to be spent
constexpr float kAffordableSeconds = 25;  // of income, for a building that is not a factory
constexpr float kLowEnergy = 0.25f, kStalled = 0.1f;              // shares of the storage
constexpr float kPilingUp = 0.45f, kAmple = 0.6f, kFull = 0.85f;  // likewise
constexpr float kUrgentGrowth = 0.15f;    // share of the energy income, under way at one time
constexpr float kEarningsPerAdvance = 5;  // times a new level's factory, without a liking
constexpr int kStarved = kMinute;         // for which a mine gets no metal, before the army waits for it
constexpr float kHardlyBegun = 0.05f;     // share of that mine
constexpr float kBetterMine = 1.3f;       // times the extraction
constexpr float kMetalReserve = 10, kEnergyReserve = 1.5f;  // seconds of income that the storage should hold
constexpr float kAnswerShare = 0.6f;  // of the cost of the enemy's aircraft or submarines
constexpr float kLeastMineYield = 2;  // metal a second that the weakest mine is expected to give
constexpr float kLeastMetalNeed = 0.25f;
constexpr float kDearestEnergy = 12;      // energy for each metal, at most, in the worth of a plant
constexpr float kSurplusSeconds = 4;      // of income in store, below which no metal is spare
constexpr float kAmplePower = 1.3f;       // times the income, that factories and their helpers could spend
constexpr float kHelpedPower = 4;         // times a factory's own
constexpr float kIncomeShare = 0.5f;      // that one site can expect
constexpr float kQuickestProduct = 2.2f;  // seconds

// Jobs. A payback is in seconds, and a gain in metal a second or in shares of the income.
constexpr float kLongestPayback = 400, kArmysPayback = 260, kHelpPayback = 22, kPressingPayback = 110,
                kOneOffSeconds = 200;
constexpr float kWageShare = 0.25f;  // of what a builder could spend, as the price of its time
constexpr float kSettingUp = 2;      // seconds for each job
constexpr float kEnergyPrice = 1 / 70.0f, kScarceEnergyPrice = 1 / 10.0f;  // metal
constexpr float kNearlyAtLimit = 0.8f, kSlotSeconds = 0.7f,
                kLastSlotSeconds = 5;  // share of the limit; seconds of income
constexpr float kPatience = 0.7f;      // share of the work that does not count as waiting
constexpr float kHomeDepth = 0.25f;    // share of the way to the enemy
constexpr float kCommandersLeash = 700, kEarlyLeash = 1400, kFieldWalk = 400;  // elmos
constexpr float kCommanderIsHome = 3;                                          // times the least income
constexpr float kOutOfTheWay = 0.6f;  // share of its gain that a factory has away from the helpers
constexpr float kDistantArmy = 0.2f;  // share of its army's appeal for a first factory far from the enemy
constexpr float kLeastMineNeed = 0.6f, kContested = 0.7f;  // shares of the need; of the payback of a mine
constexpr float kTechnologyGain = 0.3f, kBetterMinesGain = 0.5f, kNewArmyGain = 1, kSupportGain = 0.04f,
                kAskedTowerGain = 0.3f;
constexpr float kRadarOverlap = 0.6f, kWideRadar = 2000;   // share of a radar's range; elmos
constexpr float kRaidInterval = 80, kRebuildSeconds = 60;  // seconds, at the enemy's start; of a lost mine
constexpr float kLeastExposure = 0.35f;                    // added to a mine's share of the way to the enemy
constexpr float kRaidSize = 1.5f, kRaidedAgain = 2;        // early fighters; times the risk
constexpr float kBuildingAtRisk = 0.4f, kTowersGround = 350;  // share of its cost; elmos
constexpr int kRaidMemory = 2 * kMinute, kExposuresLast = 5 * kSecond;
constexpr float kReclaimWork = 5, kRepairSpell = 15;  // build points for each metal; seconds

// Sites
constexpr float kSiteStep = 32, kFarthestSite = 700;              // elmos
constexpr float kGap = 34, kFactoryGap = 64, kHelpersRoom = 150;  // elmos around a building
constexpr float kSpotRadius = 56;                                 // elmos
constexpr float kLandingRoom = 200;     // elmos around the place where a transport unloads
constexpr float kDoorLength = 200;      // elmos before a factory
constexpr float kSafeMargin = 250;      // elmos beyond an enemy's range
constexpr float kSafeOdds = 1.8f;       // at which a builder stays
constexpr float kStandingOdds = 1.05f;  // likewise, if it has no good way out
constexpr int kCrowded = kMinute;       // before room is sought again where there was none

// Obstacles
constexpr float kDoorstep = 100, kPenned = 70, kSearchRadius = 560;  // elmos
constexpr float kClearingDetour = 120;  // elmos that are rather walked than each 16 of an obstacle is cleared
constexpr int kDoorInterval = 4 * kSecond, kLongestWait = 6 * kSecond, kSearchInterval = 15 * kSecond;
constexpr int kLongestClearing = 40 * kSecond, kClearingHands = 4;  // frames; units

// Builders
constexpr float kDangerMargin = 180, kFlightStep = 350, kNearby = 450;  // elmos
constexpr float kShotWidth = 40;                                        // elmos beside a manual weapon's line
constexpr float kOpeningWalk = 11, kReclaimWalk = 40;                   // seconds
constexpr float kScoutAllowance = 15;                      // metal that a scout may cost without any income
constexpr float kLeastWreck = 15;                          // metal
constexpr float kWorthRepairing = 0.7f;                    // share of the health
constexpr float kMineDeposit = 0.8f;                       // share of a mine's energy, before it is begun
constexpr int kRethink = 2 * kSecond;                      // for a builder that only helps
constexpr int kDodge = 7 * kSecond;                        // for which it walks away from unseen fire
constexpr float kHomewardPull = 0.5f;                      // of a unit that flees
constexpr int kUsualOpeningMines = 3, kOpeningPlants = 2;  // buildings

// Factories
constexpr float kNearlyDone = 0.7f;          // share of a product, from which the next is ordered
constexpr float kFightersPerBuilder = 1.5f;  // before each builder after the first
constexpr float kSpotsPerBuilder = 6;        // free ones, for each builder beyond the income's
constexpr float kBuildersPerAdvanced = 3;
constexpr int kScoutInterval = kMinute;  // over MAX_SCOUTS
constexpr int kFightersPerFerry = 4;

// Skirmish
constexpr float kContact = 220;                               // elmos beyond a weapon's range
constexpr float kFightRadius = 450;                           // elmos within which units count as one fight
constexpr float kStep = 220;                                  // elmos that a unit backs away
constexpr float kLastStand = 450;                             // elmos from the commander or a factory
constexpr float kOutranges = 40, kTooClose = 130;             // elmos
constexpr float kTheirHalf = 0.55f;                           // share of the way to the enemy
constexpr float kNerve = 0.75f, kNerveBeforeContact = 0.95f;  // times the caution
constexpr float kReinforcements = 350;  // elmos beyond its range, from which an enemy joins a fight
constexpr float kTowerContact = 40;     // elmos beyond its range
constexpr float kSparingMargin = 150;   // elmos beyond a unit's range
constexpr int kMostNeighbours = 24;     // enemies that a unit looks at
constexpr int kFutileFire = 15 * kSecond;

// Squads
constexpr float kCoreRadius = 400, kGuardMargin = 350, kHomeGround = 1000;  // elmos
constexpr float kDetour = 600;  // elmos added to the way to every goal
constexpr float kHiddenShare = 0.75f,
                kHiddenNearby =
                    0.35f;        // of an unseen army: that an attack expects to meet; that joins a fight
constexpr float kLoyalty = 1.5f;  // times the value of the present goal
constexpr float kRallyDepth = 0.25f, kEnemyGround = 0.4f;  // shares of the way to the enemy
constexpr float kDeepestRally = 0.4f, kDeepestNarrows = 0.45f, kBehindTheFront = 0.08f;  // likewise
constexpr float kLeastSpread = 100, kRoomPerUnit = 35, kGuardsReach = 2500;              // elmos
constexpr float kGuardOdds = 2, kGuardShare = 0.5f;        // times the raiders' strength; share of the army
constexpr float kGuardUrgency = 15, kHarmPerStrength = 3;  // times a goal's value; metal
constexpr float kClearCase = 2;                            // times the strength
constexpr int kMostForecasts = 8, kMostDetours = 4;        // for each choice of a goal
constexpr int kSquadStuck = 20 * kSecond;                  // without moving or doing harm
constexpr int kSquadsRethink = kSecond, kScoutsRethink = 2 * kSecond, kRallyLasts = 8 * kSecond;
constexpr int kRetreat = 10 * kSecond;
constexpr float kMostScattered = 2.2f;  // times the caution, for a squad of which most are still on their way
constexpr float kEconomyValue = 2.5f;   // times the cost of a mine or a builder
constexpr double kCommanderFromAir = 3, kCommanderOnFoot = 0.2;  // times its cost
constexpr float kCuriosity = 30;     // metal, for each minute that a place with metal has not been seen
constexpr float kBareGround = 0.1f;  // share of that for any other place

// Teamwork
constexpr float kAllysGround = 700;           // elmos around its start
constexpr int kAllysHeadStart = 5 * kMinute;  // on the other metal that is nearer to it
constexpr float kAllysReach = 800;            // elmos from a goal, within which its army counts as support
constexpr int kSmallestAttack = 3;            // fighters
constexpr float kMarkValue = 5000;            // metal
constexpr int kMarkLife = 90 * kSecond;
constexpr float kKeptShare = 0.6f;  // of the storage, after a gift
constexpr int kGiftInterval = 5 * kSecond;
constexpr int kChatPause = kMinute, kTopicPause = 3 * kMinute;  // between any two lines; two of one kind

}  // namespace cbr::planner
