// The parts of the API's JSON that the console reads. api/openapi.yaml is the full reference.

export type Problem = { detail?: string };

declare global {
  interface JSON {
    rawJSON?: (text: string) => object;
  }
}

export type Pattern = { hex?: string; bits?: string; values?: (number | null)[] };
export type Probe = Pattern | Record<string, string>;
export type Code = Pattern & { id: string; output?: object; metadata?: object };
export type CodePage = { codes: Code[]; next_cursor?: string };
export type Options = { max_distance?: number; min_correlation?: number; max_false_match?: number; filter?: object };
export type Network = { name: string; length: number; kind: "binary" | "analogue"; count: number; defaults: Options };
export type Stored = { created: number; replaced: number };
export type Dynamics = { model: string; threshold?: string };
export type Candidate = { id: string; correlation: number; distance?: number; shift?: number };
export type Match = Candidate & { false_match_probability: number };

export type Recall = {
  outcome: string;
  reason?: string;
  iterations: number;
  match?: Match & { metadata: object; output?: Pattern };
  candidates: Candidate[];
  truncated?: boolean;
  state?: Pattern;
};

export type Group = { value: unknown; probes: number; best: Match };
export type ClusterLine =
  { type: "cluster"; ids: string[] } | { type: "progress"; done: number } | { type: "end"; clusters: number };

export type Analysis = {
  exact: boolean;
  closest_pair: string[] | null;
  min_distance: number | null;
  correctable_bits: number | null;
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
export type Word = { word: string; examples: Example[]; threshold?: number; metadata?: object };
export type Recogniser = {
  name: string;
  input: "audio" | "events";
  threshold: number;
  phrases?: object;
  wake?: { words: string[]; seconds: number };
  words: Word[];
  counter_examples: Example[];
};
export type Taught = { created: number; examples: (Example & { warnings: { message: string }[] })[] };
export type FeatureEvent = { channel: number; time: number; strength?: number };

/** A word, or a whole phrase with its text. */
export type Detection = {
  word?: string;
  tempo?: number;
  metadata?: object;
  phrase?: string;
  text?: string;
  score: number;
  start: number;
  end: number;
};
export type Recognition = { match?: Detection; reason?: string; candidates: { word: string; score: number }[] };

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
