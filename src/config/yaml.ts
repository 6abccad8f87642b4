import { type Document, isAlias, isMap, isScalar, LineCounter, type Node, parseDocument, visit } from 'yaml';
import type { Scalar, YAMLError, YAMLMap } from 'yaml';
import { ConfigError } from './errors.js';
import type { Source } from './mistakes.js';

/** With aliases written out, since a few lines of them can stand for billions of values. */
const NODES_MAX = 250_000;
const CHARACTERS_MAX = 10_000_000;
const DEPTH_MAX = 64;

type Refuse = (node: Node, problem: string) => never;

/** The library's messages may quote the line. */
const SECRET_LINE = /(password|secret)\w*["']?:|rediss?:\/\/.*@/i;
const SECRET_MISTAKE = 'this line is not valid, and may hold a secret. Give secrets in environment variables.';

const QUOTING = 'Put text in quotes if it has ": " or starts with a sign such as @.';
const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  BAD_SCALAR_START: QUOTING,
  BLOCK_AS_IMPLICIT_KEY: `Check the indentation. ${QUOTING}`,
  MISSING_CHAR: 'Write each setting as name: value, and close each quote and bracket.',
  TAB_AS_INDENT: 'Indent with spaces.',
  TAG_RESOLVE_FAILED: 'Write the value itself.',
};

export function readYaml(text: string, file: string): Source {
  const lineCounter = new LineCounter();
  // The library's check for repeated names takes quadratic time, and does not say which name.
  const options = { lineCounter, prettyErrors: false, merge: true, stringKeys: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  const locate = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };

  const mistake = (offset: number, problem: string): ConfigError => {
    const isSecret = SECRET_LINE.test(text.split('\n')[lineCounter.linePos(offset).line - 1] ?? '');
    return new ConfigError(`${locate(offset)}: ${isSecret ? SECRET_MISTAKE : problem}`);
  };

  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) throw mistake(syntax.pos[0], describeSyntax(syntax));
  settle(document, (node, problem) => {
    throw mistake(node.range?.[0] ?? 0, problem);
  });
  try {
    return { document, settings: document.toJS(), locate };
  } catch (error) {
    throw new ConfigError(`${file}: this is not valid YAML. ${(error as Error).message}.`);
  }
}

function describeSyntax({ code, message }: YAMLError): string {
  if (code === 'MULTIPLE_DOCS') return 'a second YAML document starts here. Keep one config to a file.';
  return `this is not valid YAML. ${message}. ${ADVICE[code] ?? ''}`.trimEnd();
}

/** Writes out the aliases, and checks each node. */
function settle(document: Document, refuse: Refuse): void {
  const anchored = new Map<string, Node>();
  let nodes = 0;
  let characters = 0;
  visit(document, {
    Node(_key, node, ancestors) {
      if (isScalar(node)) characters += node.source?.length ?? 0;
      if (++nodes > NODES_MAX || characters > CHARACTERS_MAX || ancestors.length > DEPTH_MAX)
        refuse(node, 'the config is too large or too deep once its aliases are written out. Use fewer aliases.');
      if (isAlias(node))
        return anchored.get(node.source) ?? refuse(node, `*${node.source} has no &${node.source} before it. Add one.`);
      if (node.anchor) anchored.set(node.anchor, node);
      // An alias leads back here, and must not claim the name again.
      node.anchor = undefined;
      if (isMap(node)) checkNames(node, refuse);
      if (isScalar(node)) keepDigits(node);
      return undefined;
    },
  });
}

function checkNames({ items }: YAMLMap, refuse: Refuse): void {
  const names = new Set<unknown>();
  for (const key of items.map((item) => item.key).filter(isScalar)) {
    if (names.has(key.value)) refuse(key, `${String(key.value)} is given twice. Take one out, or rename it.`);
    // The schema would drop it without a word.
    if (key.value === '__proto__') refuse(key, '__proto__ is not a valid name. Choose another.');
    names.add(key.value);
  }
}

/** A code such as 058875, or an id above 2^53, would lose digits as a number. */
function keepDigits(node: Scalar): void {
  const { value, source = '' } = node;
  if (typeof value !== 'number' || !/^-?\d+$/.test(source)) return;
  if (/^0\d/.test(source) || !Number.isSafeInteger(value)) node.value = source;
}
