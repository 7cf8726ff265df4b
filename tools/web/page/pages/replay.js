// A replay file: one that was dropped on the page, or the one that `darkforest replay open` serves.

import { fill, html, nameOf } from "../lib/dom.js";
import { badge, loading, notice } from "../lib/parts.js";
import { sentence } from "../lib/words.js";
import { ReplayFrames } from "../match/frames.js";
import { highestScore } from "../match/result.js";
import { theatre } from "../match/theatre.js";

/** More than any server takes, so that a file that was cut here is refused as too large. */
const MOST_BYTES_READ = 16 << 20;

/**
 * The files that were dropped, by the name that each has in its address. A reload loses them.
 * @type {Map<string, {name: string, bytes: Promise<Blob | Error>}>}
 */
const dropped = new Map();

/** Lets a file be dropped anywhere, on any page. */
export function acceptDroppedReplays() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    open(file);
  });
}

/**
 * @param {import("../main.js").Visit} visit
 * @param {string} path
 */
export async function replayPage({ root, signal, site }, path) {
  const [, key] = /^\/replay\/(\w+)$/.exec(path) ?? [];
  const file = dropped.get(key);
  const choose = (problem = "") => fill(root, picker(problem, site.one_replay));
  if (key && !file) return choose("A browser does not keep a dropped file. Drop it again.");
  if (!file && !site.one_replay) return choose();
  fill(root, loading("Loading the replay"));
  try {
    const body = await file?.bytes;
    if (body instanceof Error) throw body;
    if (body && body.size > site.most_upload_bytes) {
      throw new Error("this file is too large to send; show it with `darkforest replay open`");
    }
    const frames = await ReplayFrames.open("replay", { signal, body });
    const { season, match } = frames.lineup;
    const origin = season ? `Season ${season}` : "Simulated";
    const heading = [
      html("p", { class: "eyebrow" }, origin, file && [" · ", nameOf(file.name)]),
      html("h1", {}, `Match ${match}`, badge("plain", "Replay")),
    ];
    const result = highestScore(frames.lineup);
    return fill(root, theatre(frames, { heading, result }, signal).element);
  } catch (error) {
    return choose(sentence(error));
  }
}

/** @param {File} file */
function open(file) {
  // It is read at once, since a browser refuses to read a file that has changed since the drop.
  const bytes = file
    .slice(0, MOST_BYTES_READ)
    .arrayBuffer()
    .then((contents) => new Blob([contents]))
    .catch(
      () => new Error(`"${file.name}" cannot be read; if it is a folder, drop a file from it`),
    );
  const key = Date.now().toString(36);
  dropped.set(key, { name: file.name, bytes });
  location.hash = `#/replay/${key}`;
}

/**
 * @param {string} problem
 * @param {boolean} hasOwnReplay Whether the server was started with one.
 */
function picker(problem, hasOwnReplay) {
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
    hasOwnReplay && html("a", { href: "#/" }, "Back to the replay that was opened"),
  );
  element.classList.add("dropzone");
  return element;
}
