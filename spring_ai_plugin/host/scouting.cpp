// AAI scans every tile of its scouting map many times a second, though nearly all are empty.
// This gives the same results a row at a time.
#include "host/team.hpp"
#include "host/wrap.hpp"

namespace cbr {

WRAP(_ZN18AAIScoutedUnitsMap28UpdateSectorWithScoutedUnitsEP9AAISectorRSt6vectorIiSaIiEEi, void, UpdateSector,
     AAIScoutedUnitsMap* map, AAISector* sector, std::vector<int>& buildingsOnContinent, int frame) {
  constexpr int kScale = AAIScoutedUnitsMap::scoutMapResolution;
  const SectorIndex& index = sector->GetSectorIndex();
  const int left = index.x * AAIMap::xSectorSizeMap / kScale, top = index.y * AAIMap::ySectorSizeMap / kScale;
  const int width = AAIMap::xSectorSizeMap / kScale, height = AAIMap::ySectorSizeMap / kScale;
  static const std::vector<int> emptyRow(width);
  for (int y = top; y < top + height; ++y) {
    const int* row = &map->m_scoutedUnitsMap[y * map->m_xScoutMapSize];
    if (std::equal(emptyRow.begin(), emptyRow.end(), row + left)) continue;
    for (int x = left; x < left + width; ++x) {
      if (row[x] <= 0) continue;
      sector->AddScoutedEnemyUnit(row[x], frame - map->m_lastUpdateInFrameMap[y * map->m_xScoutMapSize + x]);
      ++buildingsOnContinent[AAIMap::s_continentMap.GetContinentID(MapPos(x * kScale, y * kScale))];
    }
  }
}

}  // namespace cbr
