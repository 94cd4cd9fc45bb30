// CodeMirror, in the Studio's colours.
import { indentWithTab } from "@codemirror/commands";
import { css } from "@codemirror/lang-css";
import { html } from "@codemirror/lang-html";
import { javascript } from "@codemirror/lang-javascript";
import { json } from "@codemirror/lang-json";
import { markdown } from "@codemirror/lang-markdown";
import { PostgreSQL, sql } from "@codemirror/lang-sql";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { fill } from "../../shared";
import { text } from "./text";

const LANGUAGES: [RegExp, () => Extension][] = [
  [/\.(html?|svg|xml|vue|svelte)$/i, html],
  [/\.s?css$/i, css],
  [/\.[cm]?jsx?$/i, () => javascript({ jsx: true })],
  [/\.[cm]?tsx?$/i, () => javascript({ jsx: true, typescript: true })],
  [/\.(json|map)$/i, json],
  [/\.(md|markdown)$/i, markdown],
  [/\.sql$/i, () => sql({ dialect: PostgreSQL })], // DuckDB's dialect follows that one.
];

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName, tags.heading], color: "light-dark(#7a2fb0, #d5a8f5)" },
  { tag: [tags.attributeName, tags.propertyName, tags.link], color: "var(--accent-text)" },
  { tag: [tags.string, tags.attributeValue], color: "var(--success)" },
  { tag: [tags.number, tags.atom, tags.bool, tags.color, tags.unit, tags.className], color: "var(--warning)" },
  { tag: [tags.comment, tags.meta, tags.angleBracket], color: "var(--muted)" },
  { tag: tags.invalid, color: "var(--danger)" },
  { tag: [tags.strong, tags.heading], fontWeight: "600" },
]);

const tint = (share: number) => `color-mix(in srgb, var(--brand) ${share}%, transparent)`;
const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "0" },
  ".cm-activeLine, .cm-activeLineGutter": { background: tint(7) },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: tint(28),
  },
  ".cm-selectionMatch, .cm-searchMatch": { background: tint(18) },
  ".cm-panels, .cm-tooltip": { background: "var(--surface)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-button, .cm-textfield": {
    background: "var(--surface)",
    border: "1px solid var(--line)",
    borderRadius: "var(--radius)",
    fontSize: "12px",
  },
});

export function codeState(path: string, doc: string, extra: Extension): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      extra,
      basicSetup,
      keymap.of([indentWithTab]),
      indentUnit.of(doc.match(/^(\t| {2}(?: {2})?)(?=\S)/m)?.[1] ?? "  "),
      LANGUAGES.find(([names]) => names.test(path))?.[1]() ?? [],
      /\.(md|txt)$/i.test(path) ? EditorView.lineWrapping : [],
      syntaxHighlighting(colours),
      theme,
      EditorView.contentAttributes.of({ "aria-label": fill(text.contentOf, { path }), tabindex: "0" }),
    ],
  });
}
