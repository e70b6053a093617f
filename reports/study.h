#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/format/document.h"
#include "sim/graph/baseline.h"
#include "sim/graph/study.h"

namespace hopacsota::reports {

struct StudyLayout {
  /// A summary with a row for each study. Otherwise there is one study, and it is shown in full.
  bool is_list = false;
  /// After a summary, each study in full.
  bool has_details = false;
  bool has_charts = false;
  /// The studies were compared with earlier ones.
  bool has_baseline = false;
};

Document document_of(std::span<const sim::Study> studies, StudyLayout layout = {});
/// The timelines are drawn only if `StudyOptions::wants_timeline` was set.
std::string studies_html(std::span<const sim::Study> studies, StudyLayout layout, std::string_view made_by);
/// One study's object; or, for a list, an object that holds them under `studies`.
std::string studies_json(std::span<const sim::Study> studies, bool is_list, std::string_view commit);
/// The programs that built, in what `studies_json` wrote in any release. Throws `std::invalid_argument`.
std::vector<sim::EarlierStudy> read_studies_json(std::string_view text);
/// A line for each limit that a study does not keep.
std::string breaches_text(std::span<const sim::Study> studies);
/// A row for each body of each study that was made with `StudyOptions::wants_bodies`.
std::string bodies_csv(std::span<const sim::Study> studies);
/// The timeline as trace events. A unit of cost that is no time is shown as a microsecond.
std::string study_trace(const sim::Study& study);

/// `1,234`, or `1.23 ms` for a time.
std::string cost_text(sim::Cost cost, std::string_view unit);
/// The name, or the kind of a body that has none.
std::string name_of(const sim::Origin& origin);

}  // namespace hopacsota::reports
