import { Span } from '../bytes/span.js';
import { ConfigError } from '../config/errors.js';
import { loadConfig } from '../config/load.js';
import { type Config, topicName } from '../config/schema.js';
import { topicsOf } from '../config/topics.js';
import type { EventBatch } from '../events/files/batch.js';
import { JsonEventReader } from '../events/json-reader.js';
import { keyReader } from '../fields/key.js';
import { asReject } from '../fields/reject.js';
import { Selection } from '../fields/selection.js';
import { KafkaLog } from '../kafka/log.js';
import { Sender } from '../kafka/sender.js';
import { Outage } from '../pipeline/ports/errors.js';
import { FileInput, type FileOptions } from './file-input.js';
import { say } from './output/streams.js';
import { counted } from './output/text.js';

/** Keys are of use only where there is more than one partition. */
const KEYED_PARTITIONS = 4;

export interface SendOptions extends FileOptions {
  topic?: string;
  key?: string;
  partitions?: number;
  /** In seconds. */
  wait: number;
}

export async function send(configFile: string, files: string[], options: SendOptions): Promise<void> {
  const config = loadConfig(configFile);
  const topic = chooseTopic(config, configFile, options.topic);
  const input = new FileInput(config, files, options);
  if (options.key) input.selection.field(options.key);
  const log = new KafkaLog(config, process.env);
  let sender: Sender | undefined;
  try {
    sender = await Sender.open(log, {
      topic,
      partitions: options.partitions ?? (options.key ? KEYED_PARTITIONS : 1),
      patienceMs: 1000 * options.wait,
      onWait: ({ message }) => say(`Waiting up to ${options.wait} s: ${message}`),
    });
    await input.forEach(batchSender(sender, options.key));
    say(`Sent ${counted(sender.sent, 'event')} to ${topic}.`);
  } catch (error) {
    const unsure = error instanceof Outage && input.events > 0 ? ', and the last batch may have arrived too' : '';
    if (sender?.sent || unsure) say(`Stopped after sending ${counted(sender!.sent, 'event')} to ${topic}${unsure}.`);
    if (!(error instanceof Outage)) throw error;
    throw new Outage(`${error.message}. Gave up after ${options.wait} s. Check KAFKA_BROKERS, or raise --wait.`);
  } finally {
    log.close();
  }
}

function chooseTopic(config: Config, configFile: string, given: string | undefined): string {
  const { inputs, ...own } = topicsOf(config);
  if (given === undefined) {
    if (inputs.length === 1) return inputs[0]!;
    const problem = inputs.length === 0 ? 'input.topic is missing' : `input.topic lists ${inputs.join(', ')}`;
    throw new ConfigError(`${configFile}: ${problem}. Name the topic to send to with --topic.`);
  }
  const [mistake] = topicName.safeParse(given).error?.issues ?? [];
  if (mistake) throw new ConfigError(`--topic is ${given}. ${mistake.message}`);
  if (Object.values(own).includes(given))
    throw new ConfigError(`--topic ${given}: only the worker may write to this topic. Name an input topic.`);
  return given;
}

/** Sends every event that is a JSON object. Whether the models can use it is for the worker to say. */
function batchSender(sender: Sender, keyField: string | undefined): (batch: EventBatch) => Promise<void> {
  const selection = new Selection();
  const readKey = keyField ? keyReader([keyField], selection) : () => null;
  const reader = new JsonEventReader(selection);
  const event = new Span();
  return (batch) => {
    for (let i = 0; i < batch.count; i++) {
      try {
        reader.read(batch.event(i, event));
        sender.add(readKey(), event);
      } catch (error) {
        batch.reject(i, asReject(error), null);
      }
    }
    return sender.flush();
  };
}
