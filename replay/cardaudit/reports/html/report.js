// The list of findings, and stepping through the deal of the one that is chosen.

const ROWS_AT_A_TIME = 100;
const MOVES_AT_A_TIME = 400;
const MOST_CHOICES = 500; // in a filter's menu; the search finds the rest

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const rows = data.rows.map(([pack, at, nth, code, severity, standing, players, place, message], index) =>
  ({ index, pack, at, nth, code, severity, standing, players, place, message }));
// The choices in each filter's menu that a row answers to.
const MENUS = {
  severity: (row) => (row.standing ? [row.severity, `${row.standing} ${row.severity}`] : [row.severity]),
  code: (row) => [row.code],
  player: (row) => row.players,
};
const narrow = matchMedia("(max-width: 820px)");

let matching = rows;
let chosen = null; // a row
let deal = null; // its case, with every position
let moment = 0; // how many events have been played
let unpacked = { pack: -1, cases: null };

function button(className, action, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", action);
  return element;
}

function markCurrent(list, item) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item?.firstChild.setAttribute("aria-current", "true");
}

// Scrolls a box, and never the page.
function bringIntoView(box, item) {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

// The list.

const tag = (row) => make("span", "tag",
  make("span", row.severity, `${row.severity} · ${row.code}`),
  make("span", "dim", row.standing && ` · ${row.standing}`));

function listMore() {
  const shown = $("list").children.length;
  for (const row of matching.slice(shown, shown + ROWS_AT_A_TIME)) {
    const open = () => choose(row, true);
    const message = make("span", "message", row.message);
    $("list").append(make("li", "", button("", open, tag(row), message, make("span", "place dim", row.place))));
  }
  $("more").hidden = $("list").children.length === matching.length;
}

function filter() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const menus = Object.keys(MENUS).map((id) => [id, $(id).value]).filter(([, value]) => value);
  matching = rows.filter((row) => {
    row.text ??= [row.severity, row.code, row.standing, ...row.players, row.place, row.message].join(" ").toLowerCase();
    return menus.every(([id, value]) => MENUS[id](row).includes(value)) && words.every((word) => row.text.includes(word));
  });
  const all = `${rows.length.toLocaleString("en")} finding${rows.length === 1 ? "" : "s"}`;
  $("count").textContent = matching.length === rows.length ? all : `${matching.length.toLocaleString("en")} of ${all}`;
  $("list").replaceChildren();
  $("scroller").scrollTop = 0;
  listMore();
  $("viewer").hidden = !matching.length;
  if (matching.length) choose(matching[0], false);
}

function fillMenu(id) {
  const counts = new Map();
  for (const value of rows.flatMap(MENUS[id])) counts.set(value, (counts.get(value) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_CHOICES);
  for (const [value, count] of commonest) $(id).append(new Option(`${value.slice(0, 60)} (${count})`, value));
  $(id).addEventListener("change", filter);
}

function chooseNext(step) {
  const at = matching.indexOf(chosen) + step;
  if (at === $("list").children.length) listMore();
  if (matching[at]) choose(matching[at], false, true);
}

// The chosen deal.

function unpack(pack) {
  const bytes = Uint8Array.from(atob(data.packs[pack]), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function positionsOf(replay) {
  const positions = [replay.start];
  for (const [, , , , changes] of replay.moves) {
    const slots = positions.at(-1).slice();
    for (let at = 0; at < changes.length; at += 2) slots[changes[at]] = changes[at + 1];
    positions.push(slots);
  }
  return positions;
}

async function choose(row, clicked, stepped = false) {
  chosen = row;
  const item = $("list").children[matching.indexOf(row)];
  markCurrent($("list"), item);
  if (!narrow.matches) bringIntoView($("scroller"), item);
  if (unpacked.pack !== row.pack) unpacked = { pack: row.pack, cases: unpack(row.pack) };
  const cases = await unpacked.cases;
  if (chosen !== row) return;
  openDeal(cases[row.at], row);
  if (!narrow.matches && stepped) $("findings").scrollIntoView({ block: "start" });
  if (!clicked) return;
  document.body.classList.add("viewing");
  if (narrow.matches) $("viewer").scrollTop = 0;
  else $("viewer").scrollIntoView({ block: "nearest" });
}

function openDeal(found, row) {
  const { replay, names = [] } = found;
  const findings = found.findings.map((details, nth) =>
    ({ moment: 0, ...details, row: rows[row.index - row.nth + nth] }));
  deal = { replay, names, findings, page: -1 };
  $("title").textContent = found.title;
  $("about").textContent = found.about ?? "";
  $("replay").hidden = !replay;
  if (!replay) {
    $("details").replaceChildren(drawFinding(findings[row.nth], true));
    return;
  }
  deal.positions = positionsOf(replay);
  const balances = (slots) => readPosition(slots, replay, names.length).balances;
  deal.scored = replay.pools.length > 0 || balances(deal.positions.at(-1)).some((sum) => sum !== 0);
  deal.noted = deal.positions.some((slots) => slots[1]);
  $("slider").max = replay.moves.length;
  goTo(findings[row.nth].moment);
}

function drawAccount({ head, rows: lines }) {
  const cell = (name, text, column, tone) => make(name, `${column ? "number" : ""} ${tone}`, text);
  const tones = { "bold": "strong", "bold red": "error" };
  return make("div", "account", make("table", "",
    make("tr", "", ...head.map((title, column) => cell("th", title, column, ""))),
    ...lines.map((line) =>
      make("tr", "", ...line.map(([text, style], column) => cell("td", text, column, tones[style] ?? ""))))));
}

function drawFinding({ row, parts, account, fix }, now) {
  const terms = [...parts, ...(fix ? [["fix", fix]] : [])].flatMap(([label, text]) =>
    [make("dt", "", label), make("dd", label === "fix" ? "strong" : "", ...withPips(text, deal.names))]);
  return make("article", now ? "now" : "",
    tag(row), make("span", "place dim", ` · ${row.place}`),
    make("p", "strong", ...withPips(row.message, deal.names)),
    make("dl", "", ...terms), account ? drawAccount(account) : "");
}

function listMoves() {
  const { moves, checked } = deal.replay;
  const first = moment - (moment % MOVES_AT_A_TIME);
  if (deal.page !== first) {
    deal.page = first;
    const tones = new Map(deal.findings.map((finding) => [finding.moment, finding.row.severity]));
    const length = Math.min(MOVES_AT_A_TIME, moves.length + 1 - first);
    $("moves").replaceChildren(...Array.from({ length }, (_, offset) => {
      const event = first + offset;
      const move = moves[event];
      const tone = tones.get(event) ?? (move && event >= checked ? "unchecked" : "");
      return make("li", "", button(tone, () => goTo(event),
        make("span", "event", move ? event : ""),
        make("span", "", ...withPips(move ? move[0] : "The end", deal.names))));
    }));
  }
  const item = $("moves").children[moment - first];
  markCurrent($("moves"), item);
  bringIntoView($("moves"), item);
}

// Shows the table as it lay just before an event, or after the last.
function goTo(target) {
  if (!deal?.replay) return;
  const { replay, names } = deal;
  moment = Math.max(0, Math.min(target, replay.moves.length));
  const move = replay.moves[moment];
  const position = readPosition(deal.positions[moment], replay, names.length);
  const findings = deal.findings.filter((finding) => finding.moment === moment);
  const [words, seat, card, due] = move ?? [replay.ending, position.turn];
  const aside = move && moment >= replay.checked ? "Not checked: the replay had to stop before this." : due && `Due: ${due}`;
  const marks = { seat, card, findings, scored: deal.scored, noted: deal.noted };
  $("felt").replaceChildren(...drawTable(position, replay, names, marks));
  $("caption").replaceChildren(
    make("span", findings[0]?.row.severity ?? "strong", move ? `Event ${moment}: ` : "", ...withPips(words, names)),
    make("span", "dim", ...withPips(aside ?? "", names)));
  $("details").replaceChildren(...(findings.length
    ? findings.map((finding) => drawFinding(finding, true))
    : [drawFinding(deal.findings[chosen.nth] ?? deal.findings[0], false)]));
  $("slider").value = moment;
  listMoves();
}

// To the chosen fault or, from one fault, to the deal's next.
function jumpToFault() {
  if (!deal?.replay) return;
  const moments = deal.findings.map((finding) => finding.moment).sort((a, b) => a - b);
  const next = moments.find((each) => each > moment) ?? moments[0];
  goTo(moments.includes(moment) ? next : deal.findings[chosen.nth]?.moment ?? next);
}

const ACTIONS = {
  first: () => goTo(0),
  back: () => goTo(moment - 1),
  forward: () => goTo(moment + 1),
  last: () => goTo(Infinity),
  fault: jumpToFault,
  close: () => document.body.classList.remove("viewing"),
  more: listMore,
};
const KEYS = {
  "Home": ACTIONS.first,
  "ArrowLeft": ACTIONS.back,
  "ArrowRight": ACTIONS.forward,
  "End": ACTIONS.last,
  "Escape": ACTIONS.close,
  "f": jumpToFault,
  "j": () => chooseNext(1),
  "k": () => chooseNext(-1),
  "/": () => $("search").focus(),
};

function onKey(event) {
  const typing = event.target.matches("#search, select");
  if (typing && ["Enter", "Escape"].includes(event.key)) event.target.blur();
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

if (rows.length) {
  $("findings").hidden = false;
  for (const [id, action] of Object.entries(ACTIONS)) $(id).addEventListener("click", action);
  for (const id of Object.keys(MENUS)) fillMenu(id);
  $("search").addEventListener("input", filter);
  $("slider").addEventListener("input", () => goTo($("slider").valueAsNumber));
  document.addEventListener("keydown", onKey);
  filter();
}
