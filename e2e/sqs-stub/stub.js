// A stand-in for SQS that costs little CPU, for benchmarks. It listens on loopback and prints its port.
// Every queue exists. One that was never filled counts what is sent to it, and keeps none of it.
//
//   POST /fill/QUEUE   adds {"count": messages, "bodies": used in turn, "groups": how many, if the queue is FIFO}
//   GET  /counts       gives the requests by action, and the messages received, deleted and sent
"use strict";

const { createHash } = require("node:crypto");
const http = require("node:http");

const roundTripMillis = Number(process.argv[2]);
const RECEIPT_PADDING = "x".repeat(400); // About as long as a real one.
const counts = { requests: {}, received: 0, deleted: 0, sent: 0 };
const sentDigests = new Set();
const queues = new Map();
let lastId = 0;

const md5 = (data) => createHash("md5").update(data).digest("hex");
const content = (body) => ({ json: `"Body":${JSON.stringify(body)},"MD5OfBody":"${md5(body)}"`, sentAt: Date.now() });

function md5OfAttributes(attributes = {}) {
  const sized = (data) => [Buffer.from(Buffer.byteLength(data).toString(16).padStart(8, "0"), "hex"), Buffer.from(data)];
  const parts = Object.keys(attributes).sort().flatMap((name) => {
    const { DataType, StringValue, BinaryValue } = attributes[name];
    const value = StringValue ?? Buffer.from(BinaryValue, "base64");
    return [...sized(name), ...sized(DataType), Buffer.of(StringValue === undefined ? 2 : 1), ...sized(value)];
  });
  return parts.length ? md5(Buffer.concat(parts)) : undefined;
}

// A standard queue is one group that never locks. A backlog's messages are made only as they are received.
class Queue {
  groups = new Map();
  hidden = new Map();
  polls = new Set();
  kept = false;

  constructor(name) {
    this.fifo = name.endsWith(".fifo");
  }

  group(id) {
    const key = this.fifo ? id : "";
    if (!this.groups.has(key)) this.groups.set(key, { id: key, ready: [], unmade: 0, contents: [], hidden: 0 });
    return this.groups.get(key);
  }

  fill({ count, bodies, groups }) {
    this.kept = true;
    const contents = bodies.map(content);
    for (let i = 0; i < groups; i++) {
      const group = this.group(`group-${i}`);
      group.unmade += Math.floor((count + i) / groups);
      group.contents = contents;
    }
    this.wake();
  }

  take({ MaxNumberOfMessages: max = 1, VisibilityTimeout: seconds = 30 }) {
    const taken = [];
    for (const group of this.groups.values()) {
      if (this.fifo && group.hidden) continue;
      while (taken.length < max && (group.ready.length || group.unmade)) {
        const message = group.ready.shift() ?? made(group, group.contents[--group.unmade % group.contents.length]);
        const receipt = `${message.id}-${++message.receives}`;
        message.visibleAt = Date.now() + 1000 * seconds;
        group.hidden++;
        this.hidden.set(receipt, message);
        taken.push(render(message, receipt));
      }
    }
    counts.received += taken.length;
    return taken;
  }

  remove(receipt) {
    const message = this.hidden.get(receipt);
    if (this.hidden.delete(receipt)) message.group.hidden--;
    return message;
  }

  reveal(receipt) {
    const message = this.remove(receipt);
    message.group.ready.unshift(message);
  }

  wake() {
    for (const poll of this.polls) poll();
  }
}

const made = (group, { json, sentAt }) => ({ id: ++lastId, group, json, sentAt, receives: 0 });
const messageId = (id) => `00000000-0000-4000-8000-${String(id).padStart(12, "0")}`;
const receiptOf = (entry) => entry.ReceiptHandle.slice(RECEIPT_PADDING.length);

function render({ id, group, json, sentAt, receives }, receipt) {
  return `{"MessageId":"${messageId(id)}","ReceiptHandle":"${RECEIPT_PADDING}${receipt}",${json},"Attributes":{${
    group.id && `"MessageGroupId":${JSON.stringify(group.id)},`
  }"ApproximateReceiveCount":"${receives}","SentTimestamp":"${sentAt}"}}`;
}

function queueNamed(name) {
  if (!queues.has(name)) queues.set(name, new Queue(name));
  return queues.get(name);
}

const ENTRY_ACTIONS = {
  SendMessage(queue, { MessageBody, MessageAttributes, MessageSystemAttributes, MessageGroupId, DelaySeconds }) {
    const answer = {
      MessageId: messageId(++lastId),
      MD5OfMessageBody: md5(MessageBody),
      MD5OfMessageAttributes: md5OfAttributes(MessageAttributes),
      MD5OfMessageSystemAttributes: md5OfAttributes(MessageSystemAttributes),
    };
    counts.sent++;
    sentDigests.add(answer.MD5OfMessageBody);
    if (queue.kept) {
      const message = made(queue.group(MessageGroupId), content(MessageBody));
      if (answer.MD5OfMessageAttributes) {
        message.json += `,"MessageAttributes":${JSON.stringify(MessageAttributes)}`;
        message.json += `,"MD5OfMessageAttributes":"${answer.MD5OfMessageAttributes}"`;
      }
      const arrive = () => message.group.ready.push(message) && queue.wake();
      if (DelaySeconds) setTimeout(arrive, 1000 * DelaySeconds);
      else arrive();
    }
    return answer;
  },
  DeleteMessage(queue, entry) {
    if (queue.remove(receiptOf(entry))) counts.deleted++;
  },
  ChangeMessageVisibility(queue, entry) {
    const message = queue.hidden.get(receiptOf(entry));
    if (message) message.visibleAt = Date.now() + 1000 * entry.VisibilityTimeout;
    if (message && !entry.VisibilityTimeout) queue.reveal(receiptOf(entry));
  },
};

const QUEUE_ACTIONS = {
  GetQueueUrl: (_, { QueueName }) => ({ QueueUrl: `http://127.0.0.1:${server.address().port}/000000000000/${QueueName}` }),
  GetQueueAttributes(queue) {
    const depth = [...queue.groups.values()].reduce((sum, group) => sum + group.ready.length + group.unmade, 0);
    return {
      Attributes: {
        ApproximateNumberOfMessages: String(depth),
        ApproximateNumberOfMessagesNotVisible: String(queue.hidden.size),
        ApproximateNumberOfMessagesDelayed: "0",
        VisibilityTimeout: "30",
      },
    };
  },
};

function receive(queue, fields, response, answer) {
  const stop = () => queue.polls.delete(poll) && clearTimeout(timer);
  const poll = (expired) => {
    const messages = queue.take(fields);
    if (!messages.length && !expired) return;
    stop();
    answer(`{"Messages":[${messages}]}`);
  };
  const timer = setTimeout(poll, 1000 * (fields.WaitTimeSeconds ?? 0), true);
  queue.polls.add(poll);
  response.on("close", stop);
  poll();
}

function act(action, fields, response) {
  const queue = queueNamed(fields.QueueName ?? fields.QueueUrl.split("/").pop());
  const send = (text) => response.writeHead(200, { "Content-Type": "application/x-amz-json-1.0" }).end(text);
  const answer = (text) => after(roundTripMillis / 2, () => send(text));
  if (action === "ReceiveMessage") return receive(queue, fields, response, answer);
  const one = ENTRY_ACTIONS[action.replace(/Batch$/, "")] ?? QUEUE_ACTIONS[action];
  if (!one) return response.writeHead(400).end(JSON.stringify({ __type: "com.amazonaws.sqs#UnsupportedOperation" }));
  const each = (entry) => ({ Id: entry.Id, ...one(queue, entry) });
  answer(JSON.stringify(fields.Entries ? { Successful: fields.Entries.map(each), Failed: [] } : each(fields)));
  queue.wake();
}

// Timers count whole milliseconds, so an odd one goes to the way there.
const after = (millis, then) => (millis >= 1 ? setTimeout(then, Math.floor(millis)) : then());

function handle(request, response, body) {
  const [, noun, name] = request.url.split("/");
  if (noun === "counts") return response.end(JSON.stringify({ ...counts, distinctSent: sentDigests.size }));
  if (noun === "fill") return response.end(queueNamed(name).fill(JSON.parse(body)));
  const action = request.headers["x-amz-target"].split(".").pop();
  counts.requests[action] = (counts.requests[action] ?? 0) + 1;
  after(Math.ceil(roundTripMillis / 2), () => response.destroyed || act(action, JSON.parse(body), response));
}

const server = http.createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk)).on("end", () => handle(request, response, Buffer.concat(chunks)));
});
server.keepAliveTimeout = 0;
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => console.log(server.address().port));

setInterval(() => {
  for (const queue of queues.values()) {
    for (const [receipt, message] of queue.hidden) if (message.visibleAt <= Date.now()) queue.reveal(receipt);
    queue.wake();
  }
}, 1000);

// Ends with the benchmark that started it, however that ends.
process.stdin.on("end", () => process.exit(0)).resume();
