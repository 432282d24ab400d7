// A recall's result, in words and figures.

/** @import { Recall } from "../../api" */
import { badge, byId, counted, html, row } from "../lib/dom.js";

const candidatesShown = 5;

/** @param {Recall} [result] Without one, the last is cleared. */
export function showResult(result) {
  byId("recall-verdict", HTMLElement).replaceChildren(...(result ? verdict(result) : []));
  const rows = (result?.candidates ?? [])
    .slice(0, candidatesShown)
    .map(({ id, correlation, distance }) => row(id, correlation.toFixed(3), String(distance ?? "–")));
  byId("recall-candidates", HTMLElement).replaceChildren(...rows);

  const match = result?.match;
  const details = {
    "Chance that a stranger fits as well": match?.false_match_probability.toExponential(1),
    Metadata: match?.metadata && Object.keys(match.metadata).length > 0 && JSON.stringify(match.metadata),
    Output: match?.output && JSON.stringify(match.output),
  };
  byId("recall-details", HTMLElement).replaceChildren(
    ...Object.entries(details).flatMap(([term, text]) => (text ? [html("dt", {}, term), html("dd", {}, text)] : [])),
  );
}

/** @param {Recall} result */
function verdict(result) {
  const name = result.match ? [html("strong", {}, result.match.id)] : [];
  return [...name, badge(result.outcome), html("span", { className: "hint" }, counted(result.iterations, "iteration"))];
}
