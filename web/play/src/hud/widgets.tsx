import type { ComponentChildren } from "preact";

export function Meter({ label, value, most, tone }: { label: string; value: number; most: number; tone: string }) {
  return (
    <div class={`meter ${tone}`} role="meter" aria-label={label} aria-valuenow={value} aria-valuemax={most}>
      <i style={{ width: `${(100 * value) / Math.max(most, value, 1)}%` }} />
      <span>{value}</span>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** It cannot be pressed again until the server has answered. */
export function RequestButton(props: { isWaiting: boolean; act?: () => void; children: ComponentChildren }) {
  return (
    <button disabled={props.isWaiting} onClick={props.act}>
      {props.isWaiting ? "Waiting…" : props.children}
    </button>
  );
}

interface ChoiceProps<T> {
  choices: readonly T[];
  chosen?: T;
  choose: (choice: T) => void;
}

export function Choice<T extends string>({ choices, chosen, choose }: ChoiceProps<T>) {
  return (
    <div class="choice">
      {choices.map((choice) => (
        <button key={choice} aria-pressed={choice === chosen} onClick={() => choose(choice)}>
          {choice}
        </button>
      ))}
    </div>
  );
}

interface SliderProps {
  label: string;
  unit: string;
  value: number;
  min?: number;
  max: number;
  step: number;
  set: (value: number) => void;
}

export function Slider({ label, unit, value, min = 0, max, step, set }: SliderProps) {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        {...{ min, max, step, value }}
        style={{ "--share": `${(100 * (value - min)) / (max - min)}%` }}
        onInput={({ currentTarget }) => set(currentTarget.valueAsNumber)}
      />
      <b>
        {step < 1 ? value.toFixed(2) : value} {unit}
      </b>
    </label>
  );
}

export function Toggle({ label, isOn, set }: { label: string; isOn: boolean; set: (isOn: boolean) => void }) {
  return (
    <button class="toggle" aria-pressed={isOn} onClick={() => set(!isOn)}>
      {label}
    </button>
  );
}
