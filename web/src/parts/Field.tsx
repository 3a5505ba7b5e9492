import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

interface FieldProps {
  label: ComponentChildren;
  value: string;
  /** Called on Enter, and when the focus leaves, if anything was typed. */
  onCommit: (value: string) => void;
  placeholder?: string;
  size: number;
}

export function Field({ label, value, onCommit, placeholder, size }: FieldProps): JSX.Element {
  // What is being typed gives way only to another value, as after Back.
  const typing = useRef<{ text: string; over: string } | undefined>(undefined);
  const [, show] = useState({});
  if (typing.current?.over !== value) typing.current = undefined;

  const commit = () => {
    const text = typing.current?.text.trim();
    typing.current = undefined;
    if (text !== undefined && text !== value) onCommit(text);
    show({});
  };

  return (
    <label>
      <span>{label}</span>
      <input
        value={typing.current?.text ?? value}
        placeholder={placeholder}
        style={{ width: `${size + 3}ch` }}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => (typing.current = { text: event.currentTarget.value, over: value })}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && commit()}
        onBlur={commit}
      />
    </label>
  );
}

interface TickProps {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Tick({ label, isOn, onChange }: TickProps): JSX.Element {
  return (
    <label>
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      <span>{label}</span>
    </label>
  );
}

type Options = Record<string, string>;

interface ChoiceProps {
  label: string;
  value: string;
  options: Options;
  /** More of them, under headings. */
  groups?: Map<string, Options>;
  onChange: (value: string) => void;
}

function listed(options: Options): JSX.Element[] {
  return Object.entries(options).map(([key, name]) => (
    <option key={key} value={key}>
      {name}
    </option>
  ));
}

export function Choice({ label, value, options, groups, onChange }: ChoiceProps): JSX.Element {
  return (
    <label>
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {listed(options)}
        {[...(groups ?? [])].map(([heading, own]) => (
          <optgroup key={heading} label={heading}>
            {listed(own)}
          </optgroup>
        ))}
      </select>
    </label>
  );
}
