// The form for a new network.

import { byId } from "../lib/dom.js";
import { numberIn, textIn } from "../lib/fields.js";
import { onCreate } from "../lib/shelf.js";
import { derive } from "../lib/state.js";

const isBinary = () => textIn("new-kind") === "binary";

derive(
  () => [isBinary()],
  () => {
    byId("new-measuring", HTMLElement).hidden = !isBinary();
  },
);

onCreate("networks", () => ({
  length: numberIn("new-length"),
  kind: textIn("new-kind"),
  measure: (isBinary() && textIn("new-measure")) || undefined,
}));
