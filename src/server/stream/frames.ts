// The text of server-sent events.
import type { StreamEvents } from '../replies.js';

/** Tells an EventSource how many milliseconds to wait before it connects again. */
export const RETRY = 'retry: 1000\n\n';

export function frame(event: keyof StreamEvents, json: string): string {
  return `event: ${event}\ndata: ${json}\n\n`;
}

export function eventFrame<Event extends keyof StreamEvents>(event: Event, data: StreamEvents[Event]): string {
  return frame(event, JSON.stringify(data));
}
