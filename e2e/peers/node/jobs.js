// The benchmarks' job, and its own record of what ran. A body is {"millis": 200, "fail": false}.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const record = { done: 0, most: 0, busyMillis: 0, atMillis: performance.now() };
let running = 0;

function count(change) {
  const now = performance.now();
  record.busyMillis += running * (now - record.atMillis);
  record.atMillis = now;
  running += change;
  record.most = Math.max(record.most, running);
}

// Resolves to whether the job succeeded. One that asks to fail does so once.
export async function run(body, attempt = 1) {
  const { millis, fail } = JSON.parse(body);
  count(1);
  if (millis) await sleep(millis);
  count(-1);
  const succeeded = !fail || attempt > 1;
  if (succeeded) record.done++;
  return succeeded;
}

// Answers GET with the record, on a loopback port that it prints. Ends with the benchmark, however that ends.
export function serve(onPost) {
  const server = createServer((request, response) => {
    if (request.method === "POST") return onPost(request, response);
    count(0);
    response.end(JSON.stringify(record));
  });
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
  process.stdin.on("end", () => process.exit(0)).resume();
}
