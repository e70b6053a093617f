// The timeline is data in the page, and a script draws the part of it that is in view.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/charts.h"
#include "reports/format/json.h"
#include "reports/study.h"

namespace hopacsota::reports {
namespace {

/// Neighbouring slices of one worker, which are drawn as one bar.
struct Bar {
  sim::Cost start;
  sim::Cost end;
  const sim::SlicedSchedule::Entry* longest;
  std::size_t slices;
};

/// Slices are joined only in a schedule that has more than a page should hold.
std::vector<std::vector<Bar>> bars_by_worker(const sim::SlicedSchedule& timeline, std::size_t lanes) {
  constexpr std::size_t most_bars = 20'000;
  const sim::Cost grain = timeline.entries.size() <= most_bars ? 0 : timeline.makespan / (most_bars / 2 / lanes);
  const auto length = [](const sim::SlicedSchedule::Entry& entry) { return entry.slice.end - entry.slice.start; };
  std::vector<std::vector<Bar>> bars(lanes);
  for (const sim::SlicedSchedule::Entry& entry : timeline.entries) {
    if (entry.slice.worker >= lanes) continue;
    std::vector<Bar>& lane = bars[entry.slice.worker];
    if (lane.empty() || entry.slice.end - lane.back().start > grain) lane.push_back({entry.slice.start, 0, &entry, 0});
    Bar& bar = lane.back();
    bar.end = entry.slice.end;
    ++bar.slices;
    if (length(entry) > length(*bar.longest)) bar.longest = &entry;
  }
  return bars;
}

}  // namespace

Figure timeline_chart(const sim::Study& study) {
  constexpr std::size_t most_lanes = 32;
  const sim::SlicedSchedule& timeline = study.timeline;
  Json names = Json::array();
  Json lanes = Json::array();
  std::map<sim::OriginIndex, std::size_t> numbers;
  for (const std::vector<Bar>& bars : bars_by_worker(timeline, std::min(timeline.workers, most_lanes))) {
    lanes.push_back(Json::array());
    for (const Bar& bar : bars) {
      const auto [number, is_new] = numbers.try_emplace(bar.longest->origin, names.size());
      const sim::Origin& origin = timeline.origins[number->first];
      if (is_new) names.push_back(Json::array({printable(name_of(origin)), printable(origin.position)}));
      lanes.back().push_back({bar.start, bar.end, number->second, bar.longest->is_critical ? 1 : 0, bar.slices});
    }
  }
  const Json data = {{"end", timeline.makespan},
                     {"unit", study.unit},
                     {"workers", timeline.workers},
                     {"names", names},
                     {"lanes", std::move(lanes)}};
  std::string text = json_text(data, -1);
  text.pop_back();
  return {fmt::format(R"(<div class="timeline" data-schedule="{}">
<div class="controls">
<label>Filter by name <input class="filter" type="search"></label>
<label>Zoom <input class="zoom" type="range" min="0" max="16" step="0.25" value="0"></label>
<label>Position <input class="pan" type="range" min="0" max="1" step="any" value="0"></label>
<output></output>
</div>
<svg role="img" aria-label="What each worker runs over time"></svg>
<noscript>The timeline is drawn by a script.</noscript>
</div>)",
                      html_escaped(text))};
}

std::string_view timeline_script() {
  return R"js(
for (const chart of document.querySelectorAll('.timeline')) {
  const {end, unit, workers, names, lanes} = JSON.parse(chart.dataset.schedule);
  const [svg, filter, zoom, pan, output] = ['svg', '.filter', '.zoom', '.pan', 'output'].map(s => chart.querySelector(s));
  const left = 76, width = 884, top = 30, laneHeight = 26, letter = 7, bottom = top + laneHeight * lanes.length;
  const plain = number => number.toLocaleString('en-US', {maximumFractionDigits: 6});
  const cost = value => unit === 'ns' ? plain(value / 1e6) + ' ms' : plain(value);
  const view = () => {
    const span = end / 2 ** zoom.value;
    return [pan.value * (end - span), span];
  };
  const add = (parent, tag, attributes, text) => {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    if (text !== undefined) element.textContent = text;
    return element;
  };

  function drawAxis(from, span, x) {
    const most = Math.min(10, width / (cost(end).length * letter + 30));
    const power = 10 ** Math.max(0, Math.floor(Math.log10(span / most)));
    const step = power * [1, 2, 5, 10].find(digit => span <= digit * power * most);
    for (let tick = Math.ceil(from / step) * step; tick <= from + span; tick += step) {
      const text = cost(tick + 0), half = text.length * letter / 2;
      add(svg, 'path', {class: 'grid', d: `M${x(tick)} ${top}V${bottom}`});
      add(svg, 'text', {class: 'middle tick', x: Math.min(x(tick), 996 - half), y: bottom + 18}, text);
    }
    const shown = lanes.length < workers ? ` (the first ${lanes.length} workers)` : '';
    add(svg, 'text', {class: 'middle', x: left + width / 2, y: bottom + 38}, (unit === 'ns' ? 'time' : unit) + shown);
    [['critical', 'the critical chain'], ['slice', 'other work']].forEach(([style, text], index) => {
      add(svg, 'path', {class: style, d: `M${left + 170 * index} 6h12v12h-12z`});
      add(svg, 'text', {x: left + 170 * index + 18, y: 17}, text);
    });
  }

  // Bars thinner than a pixel are drawn together, as the one that matters most.
  function boxesOf(bars, x, matches) {
    const boxes = [];
    for (const [start, stop, name, critical, slices] of bars) {
      const box = {from: Math.max(x(start), left), to: Math.min(x(stop), left + width), name, critical, slices};
      if (box.to <= box.from) continue;
      box.cost = stop - start;
      const last = boxes.at(-1), weight = one => 2 * matches[one.name] + one.critical;
      if (last && box.to - last.from < 2) {
        if (weight(box) > weight(last)) Object.assign(last, {name, critical});
        Object.assign(last, {to: box.to, slices: last.slices + slices, cost: last.cost + box.cost});
      } else {
        boxes.push(box);
      }
    }
    return boxes;
  }

  function draw() {
    const [from, span] = view(), x = time => left + (time - from) / span * width;
    const wanted = filter.value.trim().toLowerCase();
    const matches = names.map(([name]) => name.toLowerCase().includes(wanted));
    svg.replaceChildren();
    svg.setAttribute('viewBox', `0 0 1000 ${bottom + 46}`);
    drawAxis(from, span, x);
    lanes.forEach((bars, worker) => {
      const y = top + worker * laneHeight;
      add(svg, 'text', {class: 'end', x: left - 8, y: y + 17}, `worker ${worker}`);
      boxesOf(bars, x, matches).forEach((box, index) => {
        const [name, position] = names[box.name], wide = box.to - box.from;
        const style = !matches[box.name] ? 'dim' : box.critical ? 'critical' : index % 2 ? 'other' : 'slice';
        const bar = add(svg, 'rect', {class: style, x: box.from, y: y + 2, width: Math.max(wide, 0.5), height: 22});
        add(bar, 'title', {}, `${name} ${position}${box.slices > 1 ? ` and ${box.slices - 1} more` : ''}: ${cost(box.cost)}`);
        const room = Math.floor((wide - 6) / letter), letters = [...name];
        if (style === 'dim' || room < Math.min(4, letters.length)) return;
        const label = letters.length > room ? letters.slice(0, room - 1).join('') + '…' : name;
        add(svg, 'text', {class: 'label', x: box.from + 3, y: y + 17}, label);
      });
    });
    const all = lanes.flat(), found = all.filter(bar => matches[bar[2]]);
    const total = cost(found.reduce((sum, [start, stop]) => sum + stop - start, 0)) + (unit === 'ns' ? '' : ' ' + unit);
    output.textContent = wanted ? `${plain(found.length)} of ${plain(all.length)} bars, ${total}` : '';
    pan.disabled = span >= end;
  }

  const place = event => {
    const frame = svg.getBoundingClientRect();
    return ((event.clientX - frame.left) / frame.width * 1000 - left) / width;
  };
  const zoomAt = (event, change) => {
    event.preventDefault();
    const [from, span] = view(), time = from + place(event) * span;
    zoom.value = +zoom.value + change;
    const now = view()[1];
    pan.value = now < end ? (time - place(event) * now) / (end - now) : 0;
    draw();
  };
  svg.addEventListener('wheel', event => event.ctrlKey && zoomAt(event, event.deltaY < 0 ? 0.5 : -0.5));
  svg.addEventListener('dblclick', event => zoomAt(event, 2));
  svg.addEventListener('pointermove', event => {
    const span = view()[1];
    if (event.buttons !== 1 || span >= end) return;
    pan.value -= event.movementX / svg.getBoundingClientRect().width * 1000 / width * span / (end - span);
    draw();
  });
  chart.addEventListener('input', draw);
  draw();
}
)js";
}

}  // namespace hopacsota::reports
