// A replay file: one that was dropped on the page, or the one that `darkforest replay open` serves.

import { fill, html, nameOf } from "../lib/dom.js";
import { badge, loading, notice } from "../lib/parts.js";
import { sentence } from "../lib/words.js";
import { ReplayFrames } from "../match/frames.js";
import { theatre } from "../match/theatre.js";

/** @type {File | undefined} */
let chosen;

/** Lets a file be dropped anywhere, on any page. */
export function acceptDroppedReplays() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}

/** @param {import("../main.js").Visit} visit */
export async function replayPage({ root, signal, site }) {
  const file = chosen;
  chosen = undefined;
  if (!file && !site.one_replay) return fill(root, picker());
  fill(root, loading("Loading the replay"));
  try {
    if (file && file.size > site.most_upload_bytes) {
      throw new Error("this file is too large to send; show it with `darkforest replay open`");
    }
    const frames = await ReplayFrames.open("replay", { signal, body: file });
    const { season, match } = frames.lineup;
    const origin = season ? `Season ${season}` : "Simulated";
    const heading = [
      html("p", { class: "eyebrow" }, origin, file && [" · ", nameOf(file.name)]),
      html("h1", {}, `Match ${match}`, badge("plain", "Replay")),
    ];
    return fill(root, theatre(frames, heading, signal).element);
  } catch (error) {
    return fill(root, picker(sentence(error)));
  }
}

/** @param {File} file */
function open(file) {
  chosen = file;
  history.pushState(null, "", "#/replay");
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function picker(problem = "") {
  const change = () => input.files?.[0] && open(input.files[0]);
  const input = html("input", { type: "file", "aria-label": "Replay file", change });
  const element = notice(
    "Drop a replay file here",
    html(
      "p",
      {},
      ["Save one from a match's page, or make some with "],
      [html("code", {}, "darkforest sim --replays DIR"), "."],
    ),
    input,
    html("p", { class: "problem", role: "alert" }, problem),
  );
  element.classList.add("dropzone");
  return element;
}
