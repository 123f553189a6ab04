// The routes that answer with one JSON document. They know nothing of sockets, so that a report can
// ask them too.
#pragma once

#include <string>
#include <vector>

#include "ui/server/query.h"
#include "ui/server/snapshot.h"

namespace strop::dashboard {

/// The JSON text for a path such as `/api/trials/7`. Throws HttpError.
std::string answer(Snapshot& snapshot, const std::string& path, const Parameters& parameters = {});

/// Reads what the slowest answers need from the disk into the system's cache, so that the first
/// visitor does not wait for it. It leaves a database's faults for a request to report.
void warm_up(const Site& site);

/// A page of a list.
Json list_json(const std::vector<Json>& items, int64_t total, PageRange window);

}  // namespace strop::dashboard
