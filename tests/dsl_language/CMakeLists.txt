strop_test(dsl_language api)
target_link_libraries(dsl_language_test PRIVATE test_devices)

# An emulated kernel builds several times faster than one of PoCL's.
set(both Vectors.* Reducers.*Welford* Reducers.TwoAcc* Reducers.AUsers* *.TanhHolds* *.MutateCounts*
         *.AKernelWithNoInputs* *.OneFunctionMixes*)
set(cpu_steps InPlace.EachWriteIsAStage* Dependences.RowsOfAPrefixSum*)
strop_test_on_gpu(dsl_language opencl QUICK ${both} *Constants.Integers*/1 ALL * EXCEPT ${cpu_steps}
                  RANDOM_TOO)
strop_test_on_gpu(dsl_language cuda QUICK ${both} Elementwise* Casts.* Bodies.* *Constants.*
                  ALL * EXCEPT ${cpu_steps} RANDOM_TOO)
