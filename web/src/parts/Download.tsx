import type { JSX } from "preact";
import type { Drawing } from "../solver/protocol";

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

/** One of the program's figures, in both its forms. */
export function Downloads({ name, drawing }: { name: string; drawing: Drawing }): JSX.Element {
  return (
    <>
      <Download name={`${name}.svg`} contents={() => drawing.svg}>
        SVG
      </Download>
      <Download name={`${name}.tikz`} contents={() => drawing.tikz}>
        TikZ
      </Download>
    </>
  );
}
