-- The engine needs a weapon of this name. Units also die with it, harmlessly.
return {
  noweapon = {
    weapontype = "Cannon", areaofeffect = 16, cratermult = 0, impulsefactor = 0,
    explosiongenerator = "custom:flash", damage = { default = 0 },
  },
}
