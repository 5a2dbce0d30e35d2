#pragma once

#include <string>
#include <string_view>

namespace stackvend::web::pages {

// The usual address of a commit's page, with {commit} for its ID, from an HTTP or SSH address of its repository.
// Empty for any other address.
std::string commit_url_of(std::string_view repository);

}  // namespace stackvend::web::pages
