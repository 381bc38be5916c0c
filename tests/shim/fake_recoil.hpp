// Recoil's table of callbacks, by the slots that its header gives them, which the shim does not use.
#pragma once

#include <vector>

#include "SSkirmishAICallback.h"

// It is just as long as Recoil's, so that the sanitizer sees a read past its end.
std::vector<void (*)()> recoilCallbacks(const SSkirmishAICallback& spring);
