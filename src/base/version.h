#pragma once

#define SHAPECHECK_VERSION "0.1.0"
