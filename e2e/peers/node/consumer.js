// sqs-consumer at its fastest: many consumers that receive and delete in batches, and share the slots.
// Arguments: slots, consumers a queue, batch size, queue URLs.
import { Agent } from "node:http";
import { SQSClient } from "@aws-sdk/client-sqs";
import { Consumer } from "sqs-consumer";
import { run, serve } from "./jobs.js";

const [slots, pollers, batchSize] = process.argv.slice(2, 5).map(Number);
const waiting = [];
let free = slots;

async function runInSlot(message) {
  if (--free < 0) await new Promise((resolve) => waiting.push(resolve));
  await run(message.Body);
  if (++free <= 0) waiting.shift()();
}

// A FIFO group's jobs run one after another.
async function handleMessageBatch(messages) {
  const lastOfGroup = new Map();
  for (const message of messages) {
    const group = message.Attributes?.MessageGroupId ?? message.MessageId;
    lastOfGroup.set(group, lastOfGroup.get(group)?.then(() => runInSlot(message)) ?? runInSlot(message));
  }
  await Promise.all(lastOfGroup.values());
  return messages;
}

const httpAgent = new Agent({ keepAlive: true, maxSockets: Infinity });
const sqs = new SQSClient({ requestHandler: { httpAgent }, cacheMiddleware: true });
const messageSystemAttributeNames = ["MessageGroupId"];
for (const queueUrl of process.argv.slice(5)) {
  for (let i = 0; i < pollers; i++) {
    Consumer.create({ sqs, queueUrl, batchSize, handleMessageBatch, messageSystemAttributeNames, suppressFifoWarning: true })
      .on("error", (error) => console.error(error.message))
      .start();
  }
}
serve();
