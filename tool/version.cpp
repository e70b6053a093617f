#include "tool/version.h"

#include "version.inc"

namespace hopacsota::tool {

std::string_view commit() { return HOPACSOTA_COMMIT; }

std::string version_line() { return "hopacsota " HOPACSOTA_VERSION " (commit " HOPACSOTA_COMMIT ")"; }

}  // namespace hopacsota::tool
