// The limits that a container or a service manager sets on this process. What cannot be read sets
// no limit. `root` is what goes before `/proc` and `/sys`: "" but in tests.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*StropCgroupVisitor)(const char* folder, void* context);

/// Visits the process's own cgroup and each visible one above it, whose limits all apply. These are
/// the groups of version 2, and those of the controller in version 1.
void strop_visit_cgroups(const char* root, const char* controller, StropCgroupVisitor visit,
                         void* context);

/// How many of `cores` the CPU quota keeps busy, and at least one. Part of a core buys no thread,
/// as one that outruns its quota is stopped in mid-call.
int strop_cores_within_quota(const char* root, int cores);

#ifdef __cplusplus
}
#endif
