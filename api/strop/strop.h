// The C++ API of Strop. Programs include this header alone.
#pragma once

#include "strop/buffer.h"
#include "strop/builder.h"
#include "strop/device_buffer.h"
#include "strop/error.h"
#include "strop/expr.h"
#include "strop/function.h"
#include "strop/kernel.h"
#include "strop/module.h"
#include "strop/reduce.h"
#include "strop/schedule.h"
#include "strop/target.h"
#include "strop/tensor.h"
#include "strop/tune.h"
#include "strop/type.h"
