import type { Span } from '../../bytes/span.js';
import type { Reject, RejectReason } from '../../fields/reject.js';

/** An event that was set aside, and the line that it starts on. */
export interface FileReject {
  file: string;
  line: number;
  /** Null if no model could use the event. */
  model: string | null;
  reason: RejectReason;
  message: string;
}

/** Some events from files, each as its JSON bytes. It is a list for each fact, so that an event needs no object. */
export class EventBatch {
  /** What could not be made an event at all, and then whatever those who read the batch reject. */
  readonly rejects: FileReject[] = [];
  private readonly buffers: Buffer[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly files: string[] = [];
  private readonly lines: number[] = [];

  get count(): number {
    return this.lines.length;
  }

  /** The bytes are not copied. */
  add(bytes: Buffer, start: number, end: number, file: string, line: number): void {
    this.buffers.push(bytes);
    this.starts.push(start);
    this.ends.push(end);
    this.files.push(file);
    this.lines.push(line);
  }

  addFrom({ buffers, starts, ends, files, lines }: EventBatch, index: number): void {
    this.add(buffers[index]!, starts[index]!, ends[index]!, files[index]!, lines[index]!);
  }

  /** One at a time, since there can be more than a call takes arguments. */
  addRejectsOf({ rejects }: EventBatch): void {
    for (const reject of rejects) this.rejects.push(reject);
  }

  /** Sets aside what never became one of the batch's events. */
  refuse({ reason, message }: Reject, file: string, line: number): void {
    this.rejects.push({ file, line, model: null, reason, message });
  }

  /** Sets aside one of its events, for one model or for all. */
  reject(index: number, { reason, message }: Pick<Reject, 'reason' | 'message'>, model: string | null): void {
    this.rejects.push({ ...this.originOf(index), model, reason, message });
  }

  /** Points the span at an event. */
  event(index: number, span: Span): Span {
    return span.set(this.buffers[index]!, this.starts[index]!, this.ends[index]!);
  }

  originOf(index: number): Pick<FileReject, 'file' | 'line'> {
    return { file: this.files[index]!, line: this.lines[index]! };
  }
}
