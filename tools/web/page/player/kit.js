// What an author downloads, and the lines that point a program at this season.

import { html } from "../lib/dom.js";
import { copyable } from "../lib/parts.js";
import { languageName } from "./terms.js";

/** @import {Languages, Site} from "../lib/types.js" */

const STARTER_SOURCE = /^clients\/starters\/(\w+)\/(?!bot\.toml)/;

/** @param {number} season */
export function tokenFileOf(season) {
  return `darkforest-season-${season}.token`;
}

/**
 * Commands to copy, after the lines that lead them to this season.
 * @param {number} season
 * @param {Site} site
 * @param {string[]} commands
 */
export function shellLines(
  season,
  { registry, plaintext, own_certificate: ownCertificate },
  commands,
) {
  const lines = [
    // Quoted for the brackets of an IPv6 address.
    `export DARKFOREST_REGISTRY='${registry}'`,
    `export DARKFOREST_SEASON=${season}`,
    plaintext && "export DARKFOREST_PLAINTEXT=1",
    ownCertificate && 'export DARKFOREST_CA_FILE="$PWD/certificate.pem"',
    ...commands,
  ];
  const file = html("a", { href: "certificate.pem", download: true }, "the contest's certificate");
  return [
    copyable(lines.filter(Boolean).join("\n")),
    ownCertificate && html("p", {}, "These need ", file, " in that folder too."),
  ];
}

/**
 * Without its file this sets a token that is refused. An empty one would let a bot join as a guest.
 * @param {number} season
 */
export function tokenLine(season) {
  return `export DARKFOREST_TOKEN=$(cat ${tokenFileOf(season)} || echo missing)`;
}

/**
 * Each language's starter, as its one source file and as a folder.
 * @param {Site} site
 * @param {Languages} [offer] What can be submitted, if that is the only way to play.
 */
export function starters({ downloads }, offer) {
  const cards = downloads.map((path) => {
    const [, language] = STARTER_SOURCE.exec(path) ?? [];
    if (!language) return undefined;
    const lacking = offer?.runners && !offer.languages.some(({ name }) => name === language);
    const zip = { href: `downloads/starters/${language}.zip`, download: true, title: "As a zip" };
    return html(
      "li",
      {},
      html("b", {}, languageName(language)),
      html("span", {}, fileLink(path), html("a", zip, "folder")),
      Boolean(lacking) && html("small", {}, "This contest cannot run it."),
    );
  });
  return html("ul", { class: "starters" }, cards);
}

/**
 * The API and the example bots.
 * @param {Site} site
 */
export function grpcKit({ downloads }) {
  const paths = downloads.filter((path) => !path.startsWith("clients/starters/"));
  const folders = [...Map.groupBy(paths, (path) => path.slice(0, path.lastIndexOf("/")))].map(
    ([folder, files]) => [html("dt", {}, folder), html("dd", {}, files.map(fileLink))],
  );
  const all = { class: "button", href: "downloads/darkforest-starter.zip", download: true };
  return [
    html("a", all, "The API and the example bots (.zip)"),
    html("dl", { class: "files" }, folders),
  ];
}

/** @param {string} path */
function fileLink(path) {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return html("a", { href: `downloads/${path}`, download: true }, name);
}
