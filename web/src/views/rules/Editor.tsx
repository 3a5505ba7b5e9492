import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** The library begins a message with its line, where it has one. */
function mark(fault: string, doc: Text): Diagnostic[] {
  const number = Number(/^(?:TOML parse error at )?line (\d+)/.exec(fault)?.[1]);
  if (!number) return [];
  const { from, to } = doc.line(Math.min(number, doc.lines));
  return [{ from, to, severity: "error", message: fault }];
}

interface Props {
  text: string;
  fault?: string;
  onChange: (text: string) => void;
}

export function Editor({ text, fault, onChange }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  // Ctrl-Z goes back no further than the text that it opened with.
  const first = useRef(text);
  const isReplacing = useRef(false);

  useLayoutEffect(() => {
    const view = (editor.current = new EditorView({
      doc: first.current,
      parent: frame.current ?? undefined,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        StreamLanguage.define(toml),
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Rules file" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !isReplacing.current) onChange(update.state.doc.toString());
        }),
      ],
    }));
    return () => view.destroy();
  }, [onChange]);

  // A sample replaces the text as an edit does, so Ctrl-Z brings a draft back.
  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text) {
      isReplacing.current = true;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        annotations: isolateHistory.of("full"),
      });
      isReplacing.current = false;
    }
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    view?.dispatch(setDiagnostics(view.state, mark(fault ?? "", view.state.doc)));
  }, [fault]);

  return <div class="editor" ref={frame} />;
}
