import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./engram.js";

type Schemas = components["schemas"];

// @ts-expect-error A probe needs a spelling.
export const empty: Schemas["RecallRequest"] = { probe: {} };
// @ts-expect-error There is no such outcome.
export const outcome: Schemas["Recognition"]["outcome"] = "found";

const api = createClient<paths>({ baseUrl: "http://localhost:8080" });
const trace = await api.POST("/v1/networks/{name}/recall/trace", {
  params: { path: { name: "pets" } },
  body: { probe: { hex: "c3a5f00f96693c00" } },
  parseAs: "text",
});
const last: Schemas["RecallResultLine"] = JSON.parse(trace.data?.trim().split("\n").at(-1) ?? "");
assert.equal(last.match?.id, "cat");

const absent = await api.GET("/v1/networks/{name}", { params: { path: { name: "absent" } } });
assert.equal(absent.error?.status, 404);
