import { Fragment } from '../../bytes/fragment.js';
import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import { ByteReader } from '../../bytes/reader.js';
import { Span } from '../../bytes/span.js';
import type { ByteWriter } from '../../bytes/writer.js';
import type { Assessment, Model } from '../../models/model.js';

const NO_LABEL = new Span();
const CLOSE_BRACE = 0x7d;
const OBSERVED = new Template({ observed: { value: BLANK, logLoss: BLANK, tail: BLANK } });
const UNASSESSED = new Template({ observed: null });

/** All that is stored of a key. */
export interface KeyValues {
  seq: number;
  timeMs: number;
  label: Span;
  stats: unknown;
  /** For a model with a study: the offset at which the key first appeared, and its `seq` when it was last studied. */
  studies: Readonly<{ bornAt: number; version: number }> | undefined;
}

/** What is known of one key at a time: how it is stored, and how it is published. */
export class KeyState implements KeyValues {
  /** How the model's Kafka keys begin. */
  readonly keyPrefix: Fragment;
  seq = 0;
  timeMs = NaN;
  label = NO_LABEL;
  stats: unknown;
  studies: KeyValues['studies'];
  private readonly opening: Template;
  private readonly reader = new ByteReader();
  private readonly storedLabel = new Span();

  constructor(
    name: string,
    generation: number,
    public model: Model,
  ) {
    const rebuilt = generation > 1 ? { generation } : {};
    this.keyPrefix = new Fragment(`${name}/`);
    this.opening = new Template({ model: name, key: BLANK, ...rebuilt, seq: BLANK, time: BLANK, n: BLANK }, '{');
  }

  get isUnstudied(): boolean {
    return this.studies !== undefined && this.studies.version < this.seq;
  }

  /** Takes on a stored value or, given none, a key that was never seen. */
  read(stored: Span | undefined): this {
    const from = stored && this.reader.moveTo(stored.bytes, stored.start);
    this.seq = from ? from.varint() : 0;
    this.timeMs = from ? from.float64() : NaN;
    this.label = from ? from.sized(this.storedLabel) : NO_LABEL;
    this.stats = from ? this.model.statsCodec.read(from) : this.model.empty();
    this.studies = from && from.at < stored.end ? { bornAt: from.varint(), version: from.varint() } : undefined;
    return this;
  }

  assign({ seq, timeMs, label, stats, studies }: KeyValues): void {
    this.seq = seq;
    this.timeMs = timeMs;
    this.label = label;
    this.stats = stats;
    this.studies = studies;
  }

  /** The values, with a label that points into no page or record. That of the earlier ones is reused if it is the same. */
  detach(earlier: KeyValues | undefined): KeyValues {
    const { seq, timeMs, stats, studies } = this;
    const { bytes, start, end } = this.label;
    const known = earlier?.label ?? NO_LABEL;
    const label = known.equals(this.label) ? known : new Span(Buffer.from(bytes.subarray(start, end)));
    return { seq, timeMs, label, stats, studies };
  }

  /** Where the model's own bytes begin in a stored value. */
  statsStart(stored: Span): number {
    const from = this.reader.moveTo(stored.bytes, stored.start);
    from.varint();
    from.float64();
    return from.sized(this.storedLabel).end;
  }

  write(out: ByteWriter): void {
    const { label, studies } = this;
    out.varint(this.seq).float64(this.timeMs).sized(label.bytes, label.start, label.end);
    this.model.statsCodec.write(this.stats, out);
    if (studies) out.varint(studies.bornAt).varint(studies.version);
  }

  /** The assessment is null where an event is scored but there was no predictive to score it by. */
  writePrediction(key: Span, json: JsonWriter, assessment?: Assessment | null): void {
    json.begin(this.opening).text(key).number(this.seq).number(this.timeMs).number(this.model.count(this.stats));
    this.model.predict(this.stats, json);
    if (assessment)
      json.begin(OBSERVED).value(assessment.value).number(assessment.logLoss).probability(assessment.tail);
    else if (assessment === null) json.begin(UNASSESSED);
    json.out.byte(CLOSE_BRACE);
  }
}
