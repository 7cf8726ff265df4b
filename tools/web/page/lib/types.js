// The parts of the API's messages that the page reads, as Protobuf's JSON spells them: a 64-bit
// number is a string, bytes are base64, and an enum is its name. The .proto files describe them.

/**
 * @typedef {{damage: number, range: number}} Weapon
 * @typedef {{
 *   flag: {points: number}, usp: Weapon, ak47: Weapon, awp: Weapon, droplet: Weapon,
 *   armor: {amount: number}, medkit: {amount: number}, foil: {period: number},
 * }} ItemSettings
 * @typedef {{
 *   enabled: boolean, map: string, tick_ms: number, ticks: number, max_steps: number,
 *   min_players: number, live_board: string, items: ItemSettings,
 *   player: {hp: number, sight: number, punch_damage: number},
 * }} MatchSettings
 * @typedef {{
 *   interval_seconds: string, grace_seconds: string, early_cap_seconds: string,
 *   outcome_unit_seconds: string, outcome_range: number, disqualification_chance: number,
 *   precision: number, sequencer: boolean,
 * }} CheckInSettings
 * @typedef {{
 *   name: string, start: string, end?: string, mode: string, registration: string,
 *   check_in: CheckInSettings, matches: MatchSettings, ranking?: string,
 *   bots?: string, submissions?: SubmissionSettings,
 * }} SeasonSettings
 * @typedef {{
 *   tick_cpu_ms: number, setup_cpu_ms: number, memory_bytes: string, upload_bytes: string,
 *   close?: string,
 * }} SubmissionSettings
 */

/**
 * @typedef {{season: number, event: string, head: string}} Receipt
 * @typedef {{
 *   id: number, settings: SeasonSettings, state: string, players: number, active_players: number,
 *   ended_at: string, winner: string, paused: boolean, rounds: number, matches: number,
 *   next_deadline: string, now: string, frozen_at: string,
 *   finalised_at: string, rules_version: number, head: Receipt, waiting_for: string,
 *   announcements: {number: string, time: string, announced: {text: string}}[],
 * }} Season
 * @typedef {{
 *   name: string, address: string, active: boolean, deadline: string, grace_opens_at: string,
 *   nonce: string, commitment: string, early_streak: number, reward: string, points: string,
 *   number: number, matches: number, survived_seconds: string, out_at: string, out_cause: string,
 *   banned: boolean, version: number,
 *   rating?: {estimate: number, uncertainty: number, cautious: number},
 * }} Player
 * @typedef {{
 *   standings: {rank: number, player: Player}[], total: number, next_page_token: string,
 *   ranking: string,
 * }} Standings
 * @typedef {{
 *   nonce: string, secret: string, entropy: string, sequencer_value: string, outcome: number,
 *   shift_seconds: string, deadline: string, early_streak: number, out_cause: string,
 * }} CheckedIn
 * @typedef {{time: string, checked_in: CheckedIn}} RollEvent
 * @typedef {{
 *   player: Player, check_ins: RollEvent[], now_ms: string, rank: number, ranked_players: number,
 * }} PlayerReply
 */

/**
 * @typedef {{
 *   number: number, submitted_at: string, state: string, matches: number, mean_points: number,
 *   margin?: number,
 * }} Version
 * @typedef {{
 *   output: string, lost: {first: number, last: number, reason: string}[], ticks: number,
 *   slowest_tick_us: number,
 * }} BotLog
 * @typedef {{failure: string, build_output: string, trial?: BotLog}} Check
 * @typedef {{version: Version, check?: Check, waiting_for: string}} VersionReply
 * @typedef {{languages: {name: string, version: string}[], runners: number}} Languages
 */

/**
 * @typedef {{player: number, name: string, version: number}} Seat
 * @typedef {{player: number, name: string, points: number}} Award
 * @typedef {{ticks: number, seats: {score: number, death?: Death}[]}} MatchResult
 * @typedef {{
 *   number: number, round: number, state: string, seats: Seat[], opened_at: string,
 *   ended_at: string, awards: Award[], void_reason: string, has_replay: boolean,
 *   result?: MatchResult, missed_ticks: number[],
 * }} Match
 * @typedef {{matches: Match[], next_page_token: string}} Matches
 * @typedef {{row: number, col: number}} Position
 * @typedef {{seat: number, tick: number, cause: string, killer_seat?: number}} Death
 * @typedef {{
 *   hp: number, armor: number, facing: string, bag: string, left: string, center: string,
 *   right: string, last_chain: string,
 * }} View
 * @typedef {{
 *   position: Position, view: View, kills: number, score: number, death?: Death,
 *   refusals?: {late: number, invalid: number, not_first: number},
 * }} SeatFrame
 * @typedef {{seat: number, weapon: string, from: Position, to: Position, hit_seats: number[]}} Shot
 * @typedef {{center: Position, radius: number, next_tick: number}} Collapse
 * @typedef {{
 *   tick: number, seats: SeatFrame[], items: {position: Position, letter: string}[],
 *   shots: Shot[], deaths: Death[], collapse?: Collapse, notes?: Note[],
 * }} Frame With the notes of its tick, which the page adds.
 * @typedef {{tick: number, seat: number, text: string}} Note
 * @typedef {{settings: MatchSettings, seats: Seat[], season?: number}} Lineup
 * @typedef {Lineup & {board_visible: boolean}} WatchOpened
 * @typedef {Lineup & {season: number, match: number, result: MatchResult}} ReplayHeader
 */

/**
 * @typedef {{
 *   registry: string, plaintext: boolean, downloads: string[], one_replay: boolean,
 *   most_upload_bytes: number, own_certificate: boolean,
 * }} Site
 * @typedef {{
 *   event: string, time: string, kind: string, match: number,
 *   pieces: {text: string, player: number}[],
 * }} FeedLine
 * @typedef {{
 *   season: Season, standings: Standings, points: Standings, matches: Matches, feed: FeedLine[],
 *   live_matches: number[],
 * }} Overview
 * @typedef {{
 *   player: number, name: string, address: string, points: string[], ratings: number[],
 *   estimates: number[], uncertainties: number[],
 * }} HistoryLine
 * @typedef {{
 *   times: string[], lines: HistoryLine[], still_in: number[], decisions: FeedLine[],
 *   problem: string,
 * }} History
 */

export {};
