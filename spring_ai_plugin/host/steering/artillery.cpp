// Makes AAI heed its two settings for artillery, which it ignores. Plain AAI is the yardstick of every
// result, so each is mended only once a strategy has changed it.
#include "host/team.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

bool isChanged(Parameter parameter) { return team.strategy[parameter] != team.plain[parameter]; }

}  // namespace

// AAI puts no unit that it takes for artillery into a group, so the size goes by our own roles.
WRAP(_ZN8AAIGroupC1EP3AAI9UnitDefIdi, void, FormGroup, AAIGroup* group, AAI* ai, UnitDefId type,
     int continent) {
  realFormGroup(group, ai, type, continent);
  if (isChanged(MAX_ARTY_GROUP_SIZE) && team.type(type).role == Role::Artillery)
    group->m_maxSize = team.strategy[MAX_ARTY_GROUP_SIZE];
}

// AAI gives a long gun's site the height 0, and so looks for a gun that floats.
WRAP(_ZNK9AAISector26DetermineElevatedBuildsiteE9UnitDefIdf, BuildSite, ElevatedSite, const AAISector* sector,
     UnitDefId building, float range) {
  BuildSite site = realElevatedSite(sector, building, range);
  if (site.IsValid() && isChanged(MAX_STAT_ARTY) &&
      AAI::s_buildTree.GetUnitCategory(building).IsStaticArtillery()) {
    float3 place = site.Position();
    place.y = team.ai->GetAICallback()->GetElevation(place.x, place.z);
    site.SetBuildSite(place, site.GetRating());
  }
  return site;
}

}  // namespace cbr
