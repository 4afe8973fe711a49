// Stands between the cluster and the SQS server at UPSTREAM: counts requests, and delays or breaks chosen ones.
// It is controlled on the same port. MATCH selects the queues whose name contains it.
//
//   POST   /faults/MATCH   adds {"kind": a key of FAULTS, "share": 0 to 1, "millis": how long it lasts}
//   POST   /delay/MATCH    sets {"millis": the round trip to add}
//   POST   /hold/MATCH     keeps requests and answers waiting, until DELETE /hold/MATCH
//   GET    /counts/MATCH   gives the number of requests by action, and of injected faults by kind
//   DELETE /all/MATCH      forgets the faults, the delay and the counts
"use strict";

const { EventEmitter, once } = require("node:events");
const http = require("node:http");
const { setTimeout: sleep } = require("node:timers/promises");

const upstream = new URL(process.env.UPSTREAM);
const agent = new http.Agent({ keepAlive: true, timeout: 30_000 });
const delays = new Map();
const holds = new Map();
const counts = new Map();
let faults = [];

const FAULTS = {
  ERROR: ({ response }) => refuse(response, 500, "InternalError", "Receiver"),
  THROTTLE: ({ response }) => refuse(response, 400, "RequestThrottled", "Sender"),
  OUTAGE: ({ response }) => response.destroy(),
  HANG: async ({ response }, fault) => {
    while (faults.includes(fault) && Date.now() < fault.until) await sleep(100);
    response.destroy();
  },
  // SQS acts on the request, and the client never learns of it.
  LOST_ANSWER: async (call) => {
    await forward(call);
    call.response.destroy();
  },
};

// The one in node:stream/consumers is slow, and the proxy shares its cores with what is being measured.
function buffer(stream) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    stream.on("data", (chunk) => chunks.push(chunk));
    stream.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function refuse(response, status, code, blame) {
  response
    .writeHead(status, { "Content-Type": "application/x-amz-json-1.0", "x-amzn-query-error": `${code};${blame}` })
    .end(JSON.stringify({ __type: `com.amazonaws.sqs#${code}`, message: "injected by the test proxy" }));
}

async function forward({ request, response, body }) {
  const headers = { ...request.headers, host: upstream.host };
  const sent = http.request(upstream, { method: request.method, path: request.url, headers, agent });
  response.on("close", () => response.writableEnded || sent.destroy());
  const [answer] = await once(sent.end(body), "response");
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}

// Older clients speak the query protocol, with a form in place of JSON.
function describe({ request, body }) {
  const target = request.headers["x-amz-target"];
  const fields = target ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(String(body)));
  const queue = (fields.QueueUrl ?? fields.QueueName ?? request.url).split("/").pop();
  return { queue, action: target?.split(".").pop() ?? fields.Action };
}

function count(queue, key) {
  const ofQueue = counts.get(queue) ?? {};
  ofQueue[key] = (ofQueue[key] ?? 0) + 1;
  counts.set(queue, ofQueue);
}

const settingOf = (settings, queue) => [...settings].find(([match]) => queue.includes(match))?.[1];

async function travel(queue) {
  const hold = settingOf(holds, queue);
  if (hold) await once(hold, "released");
  const roundTrip = settingOf(delays, queue);
  if (roundTrip) await sleep(roundTrip / 2);
}

async function relay(call) {
  const { queue, action } = describe(call);
  count(queue, action);
  const fault = faults.find((f) => queue.includes(f.match) && Date.now() < f.until && Math.random() < f.share);
  if (fault) {
    count(queue, fault.kind);
    return FAULTS[fault.kind](call, fault);
  }
  await travel(queue);
  const answer = await forward(call);
  await travel(queue);
  call.response.writeHead(answer.status, answer.headers).end(answer.body);
}

const countedQueues = (match) => [...counts.keys()].filter((queue) => queue.includes(match));

const CONTROLS = {
  "POST faults": (match, body) => {
    const { kind, share, millis } = JSON.parse(body);
    faults.push({ match, kind, share, until: Date.now() + millis });
  },
  "POST delay": (match, body) => {
    delays.set(match, JSON.parse(body).millis);
  },
  "POST hold": (match) => {
    holds.set(match, new EventEmitter().setMaxListeners(0));
  },
  "DELETE hold": (match) => {
    holds.get(match).emit("released");
    holds.delete(match);
  },
  "GET counts": (match) => {
    const sums = {};
    for (const queue of countedQueues(match)) {
      for (const [key, n] of Object.entries(counts.get(queue))) sums[key] = (sums[key] ?? 0) + n;
    }
    return sums;
  },
  "DELETE all": (match) => {
    faults = faults.filter((fault) => fault.match !== match);
    delays.delete(match);
    countedQueues(match).forEach((queue) => counts.delete(queue));
  },
};

async function handle(request, response) {
  const body = await buffer(request);
  const [, noun, match] = request.url.split("/");
  const control = CONTROLS[`${request.method} ${noun}`];
  if (!control) return relay({ request, response, body });
  response.end(JSON.stringify(control(match, body) ?? {}));
}

const server = http.createServer((request, response) =>
  handle(request, response).catch((error) => {
    if (!response.destroyed) console.error(`${new Date().toISOString()} ${error.message}`);
    response.destroy();
  }),
);
// Closing an idle connection just as a client reuses it would be a fault that no test asked for.
server.keepAliveTimeout = 0;
server.listen(9324);
process.on("SIGTERM", () => process.exit(0));
