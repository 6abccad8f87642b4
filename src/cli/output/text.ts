/** Control characters, and those that reorder or break a line, would let data command the terminal. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const TEXT_MAX = 32;

/** Text from a user's data, made safe to show on one line. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function shortText(text: string): string {
  const characters = [...printable(text)];
  return characters.length > TEXT_MAX ? `${characters.slice(0, TEXT_MAX - 1).join('')}…` : characters.join('');
}

export function minuteOf(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, -8).replace('T', ' ');
}

export function withCommas(count: number): string {
  return count.toLocaleString('en-US');
}

/** "1 event", "2,000 events". */
export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A chance to three digits, which is never rounded up to certainty. */
export function percent(chance: number): string {
  if (chance > 0.999 && chance < 1) return '>99.9%';
  return chance > 0 && chance < 1e-6 ? '<0.0001%' : `${(100 * chance).toPrecision(chance === 0 ? 1 : 3)}%`;
}
