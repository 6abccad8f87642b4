import type { Selection } from '../../../fields/selection.js';
import type { EventReader, Join, UnitEvent } from '../../join.js';
import type { Codec, ModelContext } from '../../model.js';
import type { Settings } from '../settings.js';
import type { UnitChange, UnitStanding } from '../unit-change.js';
import { firstInEachArm, isSameArm, isSameExposure, replaceExposure } from './exposures.js';
import { type Fact, factCodec, factReader } from './facts.js';
import { type Layout, layoutOf } from './layout.js';
import { condenseOutcomes, isInAnyWindow, OUTCOMES_PER_UNIT, replaceOutcome } from './outcomes.js';
import { isSameStanding, metricStandings, nextMaturityMs, standingsOf } from './standings.js';
import { type Exposure, type Outcome, type Unit, unitCodec } from './unit.js';

/** Ties each unit's outcomes to its exposures. An experiment's model offers it as `join`. */
export class ExperimentJoin implements Join<UnitChange, Fact, Unit, UnitStanding> {
  readonly unit: Settings['unit'];
  readonly isTimed: boolean;
  readonly factCodec: Codec<Fact>;
  private readonly layout: Layout;
  /** An event that may be taken back is kept as it came. */
  private readonly retractable: boolean;

  constructor(
    private readonly settings: Settings,
    { retractable = false }: ModelContext,
  ) {
    this.unit = settings.unit;
    this.layout = layoutOf(settings);
    this.isTimed = this.layout.windowsMs.length > 0;
    this.factCodec = factCodec(this.layout);
    this.retractable = retractable;
  }

  reader(selection: Selection): EventReader<Fact> {
    return factReader(this.settings, this.layout, selection);
  }

  alone(fact: Fact): UnitChange {
    const exposure = exposureOf({ key: '', timeMs: NaN, fact })!;
    const { arm, phase } = exposure;
    return { before: null, after: { arm, phase, metrics: metricStandings(exposure, [], this.layout, NaN) } };
  }

  unitCodec(phases: string[]): Codec<Unit> {
    return unitCodec(this.layout, phases);
  }

  empty(): Unit {
    return { exposures: [], outcomes: [] };
  }

  isEmpty({ exposures, outcomes }: Unit): boolean {
    return exposures.length + outcomes.length === 0;
  }

  apply(
    unit: Unit,
    removed: UnitEvent<Fact> | undefined,
    added: UnitEvent<Fact> | undefined,
    keepUntilMs: number,
  ): void {
    replaceExposure(unit, exposureOf(removed), exposureOf(added));
    replaceOutcome(unit, outcomeOf(removed, NaN), outcomeOf(added, keepUntilMs));
    if (this.retractable) return;
    unit.exposures = firstInEachArm(unit.exposures);
    if (unit.outcomes.length > OUTCOMES_PER_UNIT) condenseOutcomes(unit, this.layout);
  }

  matters(unit: Unit, event: UnitEvent<Fact>): boolean {
    const exposure = exposureOf(event);
    const first = exposure && unit.exposures.find((other) => isSameArm(other, exposure));
    if (first && isSameExposure(first, exposure)) return true;
    return event.fact.amounts !== undefined && isInAnyWindow(event.timeMs, unit, this.layout);
  }

  tidy(unit: Unit, streamTimeMs: number): number {
    let lastMs = -Infinity;
    unit.outcomes = unit.outcomes.filter(({ timeMs, keepUntilMs }) => {
      if (isInAnyWindow(timeMs, unit, this.layout)) return true;
      if (keepUntilMs > lastMs) lastMs = keepUntilMs;
      return !(keepUntilMs <= streamTimeMs);
    });
    return lastMs;
  }

  erase(unit: Unit, key: string): void {
    unit.exposures = unit.exposures.filter((exposure) => exposure.key !== key);
  }

  standings(unit: Unit, streamTimeMs: number): Map<string, UnitStanding> {
    return standingsOf(unit, this.layout, streamTimeMs);
  }

  nextChangeMs(unit: Unit, streamTimeMs: number): number {
    return nextMaturityMs(unit, this.layout, streamTimeMs);
  }

  change(before: UnitStanding | undefined, after: UnitStanding | undefined): UnitChange | undefined {
    if (before && after && isSameStanding(before, after)) return undefined;
    return { before: before ?? null, after: after ?? null };
  }
}

function exposureOf(event: UnitEvent<Fact> | undefined): Exposure | undefined {
  if (!event?.fact.exposure) return undefined;
  const { arm, phase, readings } = event.fact.exposure;
  return { key: event.key, arm, phase, timeMs: event.timeMs, readings };
}

function outcomeOf(event: UnitEvent<Fact> | undefined, keepUntilMs: number): Outcome | undefined {
  return event?.fact.amounts && { timeMs: event.timeMs, keepUntilMs, amounts: event.fact.amounts };
}
