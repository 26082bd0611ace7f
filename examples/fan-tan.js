// Fan Tan behind the engine protocol, with its fines. To test it:
//   cardaudit fuzz --rules fan-tan -- node examples/fan-tan.js
const RANKS = "A23456789TJQK";
let hands, laid, turn, winner, pool, payouts;

const neighbours = ([rank, suit]) => [-1, 1].map((by) => RANKS[RANKS.indexOf(rank) + by] + suit);
const fits = (card) => card[0] === "7" || neighbours(card).some((next) => laid.has(next));
const playable = () => hands[turn].filter(fits);
const holder = (card) => hands.findIndex((hand) => hand.includes(card));
const pay = (from, to, amount) => { payouts[from] -= amount; payouts[to] += amount; };

function pass(seat) {
  if (playable().length === 0) { payouts[seat] -= 1; pool += 1; return; }
  hands.forEach((_, other) => pay(seat, other, 3));
  const sevens = hands[seat].filter((card) => card[0] === "7");
  for (const card of sevens.flatMap(neighbours)) pay(seat, holder(card), 5);
}

function play(seat, card) {
  hands[seat] = hands[seat].filter((held) => held !== card);
  laid.add(card);
  if (hands[seat].length > 0) return;
  winner = seat;
  payouts[seat] += pool;
  hands.forEach((hand, other) => pay(other, seat, hand.length));
}

const requests = {
  hello: ({ rules, options }) => rules === "fan-tan" && Object.keys(options).length === 0
    ? { protocol: 1, name: "fan-tan.js" } : { error: "only the book rules of fan-tan" },
  deal(deal) {
    [hands, laid, winner, pool] = [deal.hands, new Set(), null, deal.hands.length];
    [turn, payouts] = [(deal.dealer + 1) % hands.length, hands.map(() => -1)];
    return { ok: true };
  },
  event({ event: { type, seat, card } }) {
    if (winner !== null || seat !== turn) return { ok: false, reason: "not this seat's turn" };
    if (type === "play" && !playable().includes(card)) return { ok: false, reason: "no such play" };
    if (type === "play") play(seat, card); else pass(seat);
    turn = (turn + 1) % hands.length;
    return { ok: true };
  },
  state() {
    if (winner !== null) return { over: true, winners: [winner], payouts };
    const plays = playable().map((card) => ({ type: "play", card }));
    return { over: false, turn, legal: plays.length ? plays : [{ type: "pass" }] };
  },
};

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify(requests[request.request]?.(request) ?? {}));
});
