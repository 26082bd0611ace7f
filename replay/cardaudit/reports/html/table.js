"use strict";
// Draws one recorded position. Nothing here knows a rule, and text is only ever added as text.

const RANKS = "A23456789TJQK";
const SUITS = { C: "♣\uFE0E", D: "♦\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };
// A left-to-right mark after each such name keeps it from changing places with what follows.
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFF](?![ -]?[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFF])/g;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.map((child) => (typeof child === "string" ? child.replace(RIGHT_TO_LEFT, "$&\u200E") : child)));
  return element;
}

const rankOf = (card) => (card[0] === "T" ? "10" : card[0]);
const colourOf = (card) => ("DH".includes(card[1]) ? "red" : "");
const cardsOf = (text) => text.match(/../g) ?? [];
const inFigures = (number) => number?.toLocaleString("en") ?? "?"; // hidden cards can leave it unknown
const signed = (number) => (number > 0 ? "+" : "") + inFigures(number);

// A sentence with its cards shown by suit. A word of a player's name, such as JD, is no card.
function withPips(text, names = []) {
  return text.split(/\b([A2-9TJQK][CDHS])\b/).map((part, index) =>
    index % 2 && !names.some((name) => name.includes(part))
      ? make("span", `pip ${colourOf(part)}`, rankOf(part) + SUITS[part[1]])
      : part);
}

function drawCard(card) {
  if (card === "??") return make("span", "card down", "?");
  const faces = [rankOf(card), SUITS[card[1]]].map((face) => make("span", "", face));
  const element = make("span", `card ${colourOf(card)}`, ...faces);
  element.dataset.card = card;
  return element;
}

const drawSpace = () => make("span", "card space");

// Names the slots of a position, in the order in which `cases.py` writes them.
function readPosition(slots, replay, seats) {
  let next = 2;
  const take = (count) => slots.slice(next, (next += count));
  return {
    turn: slots[0],
    note: slots[1],
    hands: take(seats).map(cardsOf),
    balances: take(seats),
    pools: take(replay.pools.length),
    piles: replay.piles.map(([kind, label, seat]) => {
      const [cards, size] = take(2);
      return { kind, label, seat, size, cards: cardsOf(cards) };
    }),
  };
}

// Each rank keeps its own column, so that a row grows outwards as it did on the table.
function drawRows(rows) {
  const starts = rows.map((row) => (row.cards.length ? RANKS.indexOf(row.cards[0][0]) : 0));
  const length = Math.max(RANKS.length, ...rows.map((row, at) => starts[at] + row.cards.length));
  return make("div", "rows", ...rows.map((row, at) =>
    make("div", "cards", ...Array.from({ length }, (_, column) => {
      const card = row.cards[column - starts[at]];
      return card ? drawCard(card) : drawSpace();
    }))));
}

function drawPile(pile) {
  const cards = pile.cards.map(drawCard);
  if (!cards.length) cards.push(pile.size ? make("span", "card down") : drawSpace());
  const name = pile.seat === null ? pile.label : "pile";
  const label = pile.kind === "series" ? name : `${name} (${pile.size})`;
  return make("div", `pile ${pile.kind}`, make("div", "cards", ...cards), make("span", "label", label));
}

function drawPool(name, counters) {
  const label = name.replace(/^[A2-9TJQK][CDHS]$/, (card) => rankOf(card) + SUITS[card[1]]);
  return make("div", "pool", make("span", "chip", inFigures(counters)), make("span", "label", label));
}

// `marks` has the seat that acts, the card that it moves, and the findings of this moment.
function drawSeat(position, seat, name, marks) {
  const hand = position.hands[seat];
  const cards = hand.map(drawCard);
  const faults = marks.findings.filter((finding) => finding.seat === seat);
  hand.forEach((card, at) => {
    if (faults.some((finding) => finding.playable?.includes(card))) cards[at].classList.add("playable");
  });
  if (seat === marks.seat) cards[hand.indexOf(marks.card)]?.classList.add("moving");
  const piles = position.piles.filter((pile) => pile.seat === seat);
  const standing = piles.length ? "stack, top first" : marks.scored ? signed(position.balances[seat]) : "";
  const who = make("div", "who", make("b", "", name), make("span", "label", standing));
  who.title = name;
  const element = make("div", "seat", who, make("div", "cards", ...cards), ...piles.map(drawPile));
  element.classList.toggle("acting", seat === marks.seat);
  element.classList.toggle("blamed", faults.length > 0);
  return element;
}

function drawTable(position, replay, names, marks) {
  const shared = position.piles.filter((pile) => pile.seat === null);
  const rows = shared.filter((pile) => pile.kind === "row");
  const middle = make("div", "middle", ...shared.filter((pile) => pile.kind !== "row").map(drawPile));
  if (rows.length) middle.append(drawRows(rows));
  if (replay.pools.length) {
    middle.append(make("div", "pools", ...replay.pools.map((name, at) => drawPool(name, position.pools[at]))));
  }
  if (marks.noted) middle.append(make("div", "note label", position.note));
  return [middle, ...names.map((name, seat) => drawSeat(position, seat, name, marks))];
}
