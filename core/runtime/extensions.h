#pragma once

/// What an exported library's `strop_processor_runs` looks for, in the bits of `Isa::extensions`.
enum StropExtension {
  STROP_AVX_VNNI = 1,
  STROP_AVX512_VNNI = 2,
  STROP_AVX512_BF16 = 4,
  STROP_NEON_DOT = 8,
};
