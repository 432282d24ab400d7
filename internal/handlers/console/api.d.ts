// The parts of the API's JSON that the console reads. api/openapi.yaml is the full reference.

export type Problem = { detail?: string };

export type Pattern = { hex?: string; bits?: string; values?: (number | null)[] };
export type Code = Pattern & { id: string };
export type Network = { name: string; length: number; kind: "binary" | "analogue"; count: number };
export type Stored = { created: number; replaced: number };
export type Dynamics = { model: string; threshold?: string };
export type Candidate = { id: string; correlation: number; distance?: number };

export type Recall = {
  outcome: string;
  iterations: number;
  match?: Candidate & { false_match_probability: number; metadata: object; output?: Pattern };
  candidates: Candidate[];
  state?: Pattern;
};

export type Iteration = {
  iteration: number;
  state: Pattern;
  centre?: Pattern;
  energy: number;
  overlaps: { id: string; overlap: number }[];
};

export type RecallLine = ({ type: "iteration" } & Iteration) | ({ type: "result" } & Recall);
export type SimulationLine = { type: "level"; level: number; recalled: number } | { type: "end" };

export type Example = { id: string; start: number; end: number };
export type Word = { word: string; examples: Example[] };
export type Recogniser = { name: string; input: "audio" | "events"; channels?: number; words: Word[] };
export type Taught = { examples: (Example & { warnings: { message: string }[] })[] };
export type FeatureEvent = { channel: number; time: number; strength?: number };
export type Detection = { word: string; score: number; start: number; end: number; tempo: number };
export type Recognition = { outcome: string; match?: Detection; candidates: { word: string; score: number }[] };

export type Heard = { threshold: number; channels: number; events: FeatureEvent[] };
export type Column = { column: number; word: string; score: number; meeting_time: number };
export type Samples<Value> = { start: number; interval: number; values: Value[] };
export type Spikes = { alpha: number[][]; gamma_potential: Samples<number> };

export type RecognitionLine =
  | ({ type: "events" } & Heard)
  | ({ type: "column" } & Column)
  | ({ type: "currents"; column: number } & Samples<number[]>)
  | ({ type: "spikes"; column: number } & Spikes)
  | ({ type: "result" } & Recognition);

export type StreamLine = ({ type: "detection" } & Detection) | { type: "end" };
