// The answers that the page reads. docs/api.md describes each key.

interface List<Item> {
  items: Item[];
  total: number;
}

interface Status {
  version: string;
  database: string;
  now: number;
  workloads: number;
  trials: number;
  running: number;
  revision: string;
}

type RunState = "running" | "paused" | "interrupted" | "finished" | "lost";
type Verdict = "improving" | "unknown" | "flat" | "converged" | "at_limit";

/** What a run or a workload tunes. */
interface Subject {
  kernel: string;
  sizes_text: string;
  target: string;
  threads: number;
}

interface Run extends Subject {
  id: number;
  workload: number;
  state: RunState;
  end: string | null;
  budget_seconds: number | null;
  budget_trials: number | null;
  spent_seconds: number;
  spent_trials: number;
  progress: number | null;
  best_trial: number | null;
  best_seconds: number | null;
  strategy: string;
  started_at: number;
  updated_at: number;
}

interface Limit {
  operations_per_second: number;
  bytes_per_second: number;
  seconds: number;
  share: number | null;
}

interface Workload extends Subject {
  id: number;
  cache: string;
  constants: string[];
  device: string;
  damage: string | null;
  stale: boolean;
  state: RunState | null;
  end: string | null;
  progress: number | null;
  trials: number;
  failures: number;
  spent_seconds: number;
  best_trial: number | null;
  seconds: number | null;
  default_trial: number | null;
  default_seconds: number | null;
  speedup: number | null;
  vendor: { name: string; seconds: number; speedup: number } | null;
  vendor_note: string | null;
  operations: number | null;
  bytes: number | null;
  operations_per_second: number | null;
  bytes_per_second: number | null;
  bound: "compute" | "memory" | null;
  limit: Limit | null;
  convergence: [number, number][];
  outlook: { verdict: Verdict; reason: string };
}

interface WorkloadDetail extends Workload {
  source: string | null;
  source_name: string | null;
  statuses: Record<string, number>;
}

interface HistoryPoint {
  id: number;
  number: number;
  run: number;
  status: string;
  seconds: number | null;
  predicted: number | null;
  created_at: number;
}

interface TrialHistory {
  total: number;
  points: HistoryPoint[];
  best: HistoryPoint[];
}

interface ChoiceValue {
  value: number;
  trials: number;
  best_trial: number;
  seconds: [least: number, low: number, median: number, high: number, greatest: number];
}

interface Choice {
  name: string;
  importance: number;
  best_value: number | null;
  values: ChoiceValue[];
}

interface Choices {
  trials: number;
  choices: Choice[];
}

interface Failure {
  status: string;
  message: string;
  trials: number;
  example: number;
}

interface Trial extends HistoryPoint {
  workload: number;
  schedule: string;
  message: string | null;
  incumbent: boolean;
  error: number | null;
  compile_seconds: number;
}

interface TrialDetail extends Trial {
  choices: Record<string, number>;
  samples: number[];
  stages: string[];
  command: string;
}

interface Explanation {
  bound: string | null;
  roofline_share: number | null;
  costs: { resource: string; share: number }[];
  tiles: { loop: string; trips: number; bytes: number; level: string; level_bytes: number }[];
  launches: { name: string; blocks: number; threads: number; shared_bytes: number }[];
  spills: { bytes: number; inner_instructions: number | null } | null;
  added_steps: string[];
  removed_steps: string[];
}
