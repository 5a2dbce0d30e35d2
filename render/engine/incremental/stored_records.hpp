#pragma once

#include "render/ledger/ledger.hpp"

namespace stackvend {

// A file under ledger/requests, with the defaults that its spec lacks, as one from an earlier version may. For a file
// that cannot be read, a stand-in that is marked as damaged.
std::shared_ptr<const Record> load_record(const Tree& output, const std::string& path, const Entry& file);

Diagnostic damaged_record(const Record& stand_in);

}  // namespace stackvend
