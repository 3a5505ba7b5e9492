import type { JSX } from "preact";

interface Props {
  name: string;
  contents: () => string;
  children: string;
}

export function Download({ name, contents, children }: Props): JSX.Element {
  const save = () => {
    const anchor = document.createElement("a");
    anchor.download = name;
    anchor.href = URL.createObjectURL(new Blob([contents()], { type: "application/octet-stream" }));
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  };
  return (
    <button type="button" class="download" onClick={save}>
      {children}
    </button>
  );
}
