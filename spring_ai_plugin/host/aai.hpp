// AAI's headers, in an order that compiles.
#pragma once

// clang-format off
#include "host/stable_order.hpp"
#include "AAI.h"
#include "AAIAirForceManager.h"
#include "AAIAttack.h"
#include "AAIAttackManager.h"
#include "AAIBrain.h"
#include "AAIBuildTable.h"
#include "AAIBuildTask.h"
#include "AAIConfig.h"
#include "AAIConstructor.h"
#include "AAIExecute.h"
#include "AAIGroup.h"
#include "AAIMap.h"
#include "AAISector.h"
#include "AAIThreatMap.h"
#include "AAIUnitTable.h"
#include "LegacyCpp/AIAI.h"
#include "LegacyCpp/UnitDef.h"
// clang-format on
