import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

interface FieldProps {
  label: ComponentChildren;
  value: string;
  /** Called on Enter, and when the focus leaves. */
  onChange: (value: string) => void;
  placeholder?: string;
  size: number;
}

export function Field({ label, value, onChange, placeholder, size }: FieldProps): JSX.Element {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <label>
      <span>{label}</span>
      <input
        value={typed}
        placeholder={placeholder}
        style={{ width: `${size + 3}ch` }}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Record<T, string>;
  onChange: (value: T) => void;
}

export function Choice<T extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>): JSX.Element {
  return (
    <label>
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {Object.entries<string>(options).map(([key, name]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
