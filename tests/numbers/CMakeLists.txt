strop_test(numbers frontend interp export space)
target_link_libraries(numbers_test PRIVATE test_devices ${CMAKE_DL_LIBS})

set(exact *.LosesNoBitInKernels* OddWidths.* Wide* Division.* *.RoundsAfterEach* Tf32.*
          *.FollowTheRulesInKernels* ShortFloats.EveryValue* *.Narrowing* FixedPoint.*)
strop_test_on_gpu(numbers opencl QUICK *.LosesNoBitInKernels/fixed64* WideResults.* ALL ${exact})
strop_test_on_gpu(numbers cuda QUICK *.LosesNoBitInKernels/fixed64* Tf32.* ALL ${exact})
