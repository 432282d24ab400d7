// The parts of the API's JSON that the console reads. api/openapi.yaml is the full reference.

export type Problem = { detail?: string; next_first_id?: number };

declare global {
  interface JSON {
    rawJSON?: (text: string) => object;
  }
}

export type Value = string | number | boolean | null | Value[] | { [name: string]: Value | undefined };
export type Metadata = Record<string, Value>;
export type Filter = Record<string, Value>;

export type Pattern = { hex?: string; bits?: string; values?: (number | null)[] };
export type Code = Pattern & { id: string; output?: Pattern; metadata?: Metadata };
export type CodePage = { codes: Code[]; next_cursor?: string };
export type Stored = { created: number; replaced: number; deleted: number };

export type Dynamics = {
  model?: string;
  threshold?: string;
  gain?: number;
  start_gain?: number;
  anneal_rate?: number;
  beta?: number;
  gate?: number;
  self_connections?: boolean;
  update?: string;
  seed?: number;
  max_iterations?: number;
};

export type Options = {
  max_distance?: number;
  min_correlation?: number;
  min_similarity?: number;
  max_false_match?: number;
  max_shift?: number;
  top_k?: number;
  group_by?: string;
  filter?: Filter;
  dynamics?: Dynamics;
};

export type Network = {
  name: string;
  length: number;
  kind: "binary" | "analogue";
  measure?: "correlation" | "tanimoto";
  count: number;
  defaults: Options;
};
export type Nearness = { similarity?: number; correlation?: number; distance?: number; shift?: number };
export type Candidate = Nearness & { id: string; metadata?: Metadata; false_match_probability?: number };
export type Match = Candidate & { false_match_probability: number; group?: Value };

export type Recall = {
  name?: string;
  outcome: string;
  reason?: string;
  iterations: number;
  match?: Match & { code: Pattern; output?: Pattern };
  candidates: Candidate[];
  truncated?: boolean;
  settled_on?: string;
  period?: number;
  state?: Pattern;
};

export type Group = { value: Value; distinct: number; probes: number; codes: number; best: Match };
export type PairsLine =
  | ({ type: "pair"; a: string; b: string } & Nearness)
  | { type: "cluster"; ids: string[] }
  | { type: "progress"; done: number }
  | { type: "end" };

export type Analysis = {
  load: number;
  processing_gain_db: number | null;
  orthogonal: boolean;
  exact: boolean;
  sampled: number;
  closest_pair: string[] | null;
  min_distance: number | null;
  correctable_bits: number | null;
  cross_correlation: { max: number; mean: number; rms: number } | null;
  skew: { ones: number; mean_bias: number; max_bias: number } | null;
};

export type Overlap = { id: string; overlap: number };

export type Iteration = {
  iteration: number;
  state: Pattern;
  centre?: Pattern;
  energy: number;
  io_correlation: number;
  flips: number;
  gain: number | null;
  overlaps: Overlap[];
  sum?: number[];
  spectrum?: Overlap[];
};

export type RecallLine = ({ type: "iteration" } & Iteration) | ({ type: "result" } & Recall);
export type Level = {
  level: number;
  trials: number;
  recalled: number;
  outcomes: Record<string, number | undefined>;
  iterations: { median: number } | null;
};
export type SimulationLine = ({ type: "level" } & Level) | { type: "end" };

export type Example = { id: string; start: number; end: number };
export type Word = { word: string; examples: Example[]; threshold?: number; metadata?: Metadata };
export type Step = { words?: string[]; min?: number; max?: number };
export type Phrases = Record<string, Step[]>;
export type Recogniser = {
  name: string;
  input: "audio" | "events" | "samples";
  threshold: number;
  channels?: number;
  rate?: number;
  columns?: string[];
  phrases?: Phrases;
  wake?: { words: string[]; seconds: number };
  words: Word[];
  counter_examples: Example[];
};
export type Warning = { message: string };
export type Taught = { word?: string; created: number; examples: (Example & { warnings: Warning[] })[] };
export type FeatureEvent = { channel: number; time: number; strength?: number };

/** A word, or a whole phrase with its text. */
export type Detection = {
  word?: string;
  tempo?: number;
  metadata?: Metadata;
  phrase?: string;
  text?: string;
  words?: Detection[];
  score: number;
  start: number;
  end: number;
};
export type Recognition = {
  match?: Detection;
  reason?: string;
  candidates: { word: string; score: number }[];
  warnings?: Warning[];
};

export type Samples<Value> = { start: number; interval: number; values: Value[] };
export type HeardEvents = { type: "events"; threshold: number; channels: number; events: FeatureEvent[] };
export type HeardSamples = { type: "samples"; threshold: number } & Samples<number[]>;
export type Heard = HeardEvents | HeardSamples;
export type Column = {
  column: number;
  word: string;
  score: number;
  meeting_time: number;
  samples?: Samples<number[]>;
  path?: { taught: number; heard: number }[];
};
export type Spikes = { alpha: number[][]; gamma_potential: Samples<number> };

export type RecognitionLine =
  | Heard
  | ({ type: "column" } & Column)
  | ({ type: "currents"; column: number } & Samples<number[]>)
  | ({ type: "spikes"; column: number } & Spikes)
  | ({ type: "result" } & Recognition);

/** What a stream reports before its end. */
export type Report = ({ type: "detection" } & Detection) | ({ type: "warning" } & Warning);
export type StreamLine = Report | { type: "end"; reason: string };
