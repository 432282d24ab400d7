// How well a network's codes are set apart.

/** @import { Analysis } from "../../api" */
import { json, path } from "../lib/api.js";
import { byId, counted, hint, percent, reveal, terms } from "../lib/dom.js";
import { Job, onControls } from "../lib/jobs.js";
import { derive, state } from "../lib/state.js";

/** @type {Job<Analysis>} */
const analysis = new Job("Analysing…", () => [state.revision]);

/** @param {Analysis} figures */
function showAnalysis(figures) {
  const { closest_pair: pair, min_distance: distance, cross_correlation: cross, skew, exact } = figures;
  if (!pair) return [hint("There are not two codes to compare yet.")];
  const apart = distance === null ? "" : `, ${counted(distance, "bit")} apart`;
  const gain = figures.processing_gain_db?.toFixed(1);
  return [
    terms({
      "Closest two codes": `${pair.join(" and ")}${apart}`,
      "Wrong bits that every code survives": exact && figures.correctable_bits?.toString(),
      "Correlation between codes (0 is unrelated)": figures.orthogonal
        ? "none: they are orthogonal"
        : cross && `at most ${cross.max.toFixed(3)}, mean ${cross.mean.toFixed(3)}, RMS ${cross.rms.toFixed(3)}`,
      "Positions that are 1, or above 0": skew && percent(skew.ones),
      "Bias of a position (0 is balanced, 1 never changes)":
        skew && `at most ${skew.max_bias.toFixed(2)}, mean ${skew.mean_bias.toFixed(2)}`,
      "Codes for each position": `${figures.load.toPrecision(3)}, a processing gain of ${gain} dB`,
    }),
    hint(exact ? "" : `Only ${counted(figures.sampled, "code")} were compared with the rest: two may be closer.`),
  ];
}

derive(
  () => [analysis.value],
  () => {
    const answer = byId("analysis", HTMLElement);
    answer.replaceChildren(...(analysis.value ? showAnalysis(analysis.value) : []));
    reveal(answer);
  },
);

onControls({
  analyse: () =>
    analysis.start(async (signal, show) => {
      show(await json({ method: "GET", path: path("networks", state.name, "analysis"), signal }));
    }),
});
