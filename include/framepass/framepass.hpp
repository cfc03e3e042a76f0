// The whole core API. File readers and writers are apart, in <framepass/io/...>.
#pragma once

#include "framepass/camera.hpp"
#include "framepass/catalog.hpp"
#include "framepass/completion.hpp"
#include "framepass/detection.hpp"
#include "framepass/device.hpp"
#include "framepass/error.hpp"
#include "framepass/format.hpp"
#include "framepass/image.hpp"
#include "framepass/limits.hpp"
#include "framepass/pinned.hpp"
#include "framepass/pipeline.hpp"
#include "framepass/size.hpp"
#include "framepass/slot.hpp"
#include "framepass/stages.hpp"
#include "framepass/value.hpp"
#include "framepass/view.hpp"
