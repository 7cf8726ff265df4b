// A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules.
import { createInterface } from "node:readline";

// Each match has a new one, so keep here what you want to remember.
class Bot {
  terrain = [];

  // Walks until a tree, water, void, a player, a mine or the foil is next, then turns.
  choose(view) {
    if ("TW0EMV".includes(view.center.charAt(1))) return ["tu", "tr", "td", "tl"][view.tick % 4];
    return "w";
  }
}

function parseView([tick, , hp, armor, facing, bag, left, center, right]) {
  const numbers = { tick: Number(tick), hp: Number(hp), armor: Number(armor) };
  return { ...numbers, facing, bag: bag.replace("-", ""), left, center, right };
}

let bot = new Bot();
createInterface({ input: process.stdin }).on("line", (line) => {
  const [kind, ...fields] = line.split(" ");
  if (kind === "match") {
    bot = new Bot();
  } else if (kind === "map") {
    bot.terrain.push(fields[0]);
  } else if (kind === "view") {
    const view = parseView(fields);
    process.stdout.write(`${view.tick} ${bot.choose(view)}\n`);
  }
});
