// A whole bot on nothing but the .proto files: it plays, reconnects and checks in.
// It plays as DARKFOREST_TOKEN. See ../README.md.
import { randomBytes, randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

/** Your strategy goes here. This one walks towards flags, and never into danger. */
function choose(view) {
  const ahead = view.center.slice(1); // The center lane starts with your own cell.
  if (/^[^TW0EMV]/.test(ahead) && (ahead.includes("F") || randomInt(5) !== 0)) return "w";
  return ["tu", "tr", "td", "tl"][randomInt(4)];
}

const env = process.env;
const protoFolder = process.argv[2] ?? fileURLToPath(new URL("../../../proto", import.meta.url));
const protos = ["darkforest/v1/match_service.proto", "darkforest/v1/registry_service.proto"];
const { v1 } = grpc.loadPackageDefinition(
  loadSync(protos, { includeDirs: [protoFolder], longs: Number, defaults: true, oneofs: true }),
).darkforest;

const auth = new grpc.Metadata();
auth.set("authorization", `Bearer ${env.DARKFOREST_TOKEN ?? ""}`);

function connect(Service, address) {
  const loopback = /^(localhost|127(\.\d+){3}|\[::1\]):\d+$/.test(address);
  const caFile = env.DARKFOREST_CA_FILE;
  const security =
    !caFile && (loopback || env.DARKFOREST_PLAINTEXT === "1")
      ? grpc.credentials.createInsecure()
      : grpc.credentials.createSsl(caFile ? readFileSync(caFile) : null);
  return new Service(address, security, {
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.keepalive_time_ms": 10_000,
    "grpc.enable_http_proxy": loopback ? 0 : 1,
  });
}

/** Resolves once the player has died or the match is over. */
async function play(seat) {
  const client = connect(v1.MatchService, seat.address);
  const stream = client.play(auth);
  stream.on("data", (message) => {
    if (message.view) {
      stream.write({ chain: { tick: message.view.tick, text: choose(message.view) } });
    } else if (["refused", "died", "finished"].includes(message.kind)) {
      console.log(`match ${seat.match}: ${message.kind}`, message[message.kind]);
    }
  });
  stream.write({ join: { season: seat.season, match: seat.match } });
  await new Promise((resolve, reject) => stream.on("error", reject).on("end", resolve)).finally(
    () => client.close(),
  );
}

/** Checks in if grace is open, and gives the milliseconds to wait before looking again. */
async function checkInIfDue(registry) {
  const call = (method, request) =>
    promisify(method).call(registry, request, auth, { deadline: Date.now() + 20_000 });
  const { player: me, nowMs } = await call(registry.getPlayer, {});
  if (!me.active || !me.deadline) return 30_000;
  const wait = Math.min(me.graceOpensAt, me.deadline - 1) * 1000 - nowMs;
  if (wait > 0) return Math.min(wait, 30_000);
  // Naming the nonce means that trying again never rolls twice.
  const { checkIn } = await call(registry.checkIn, { nonce: me.nonce, entropy: randomBytes(32) });
  console.log(`checked in: outcome ${checkIn.outcome}`);
  return 0;
}

async function keepCheckingIn(registry) {
  for (;;) await sleep(await checkInIfDue(registry).catch(() => 1000));
}

const registry = connect(v1.RegistryService, env.DARKFOREST_REGISTRY ?? "127.0.0.1:7410");
keepCheckingIn(registry);

for (let played = 0; ; ) {
  try {
    // A seat that we still hold comes back at once, so this loop also reconnects.
    for await (const { seat } of registry.awaitSeat({ afterMatch: played }, auth)) {
      if (!seat) continue;
      await play(seat);
      played = seat.match;
    }
  } catch (error) {
    if (error.details === undefined) throw error;
    played = 0; // The registry may have been restored, and may use that match's number again.
    console.error(error.details);
    if (/^(ended|not_active|replaced):/.test(error.details)) process.exit(0);
    const { UNAUTHENTICATED, PERMISSION_DENIED } = grpc.status;
    if ([UNAUTHENTICATED, PERMISSION_DENIED].includes(error.code)) process.exit(1);
    await sleep(500);
  }
}
