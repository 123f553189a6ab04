// The C++ API of Strop. Programs include this header alone.
#pragma once

#include "strop/buffer.h"
#include "strop/error.h"
#include "strop/function.h"
#include "strop/type.h"
