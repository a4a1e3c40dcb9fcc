// Generated from the Go types, which say what each field means, by: UPDATE=1 go test ./internal/front/web/live

export interface Request {
  id: number;
  kind: Kind;
  play: Play;
  at: number;
  text?: string;
  computer?: string[];
  fog?: boolean;
}

export interface Reply {
  id: number;
  isDone?: boolean;
  error?: string;
  hasChanged?: boolean;
  mistakes?: Mistake[];
  level?: Level;
  sheet?: Sheet;
  run?: Run;
  play?: Play;
  kept?: number;
  row?: number;
  moves?: Move[];
  text?: string;
  completions?: Completion[];
  verdict?: Judgement;
  expectations?: Expectation[];
  result?: Result;
  safety?: Safety;
  repairs?: Repairs;
  chart?: Chart;
  items?: Items;
}

export interface Replay {
  level: Level;
  sheet: Sheet;
  runs: Run[];
}

export type Kind = "open" | "record" | "look" | "try" | "export" | "complete" | "judge" | "check" | "traps" | "needs";

export interface Play {
  scenario: string;
  opening?: string;
  commands?: string[];
}

export interface Mistake {
  span: Span;
  line: number;
  excerpt: string;
  severity: Severity;
  message: string;
  fixes?: Fix[];
}

export interface Level {
  title: string;
  game: string;
  files: File[];
  scenarios: string[];
  legend: Key[];
  players?: string[];
  hasSolver: boolean;
  isStory?: boolean;
}

export interface Sheet {
  shapes: Shape[];
  trays: Tray[];
}

export interface Run {
  rows: Row[];
  result: Result;
}

export interface Move {
  command: string;
  targets?: string[];
  unlisted?: boolean;
}

export interface Completion {
  text: string;
  from: number;
  kind: string;
  help?: string;
}

export interface Judgement {
  outlook: Verdict;
  win?: string[];
  isShortest?: boolean;
  choices?: number;
  note?: string;
  diagnosis?: Diagnosis;
}

export interface Expectation {
  row: number;
  mark: Mark;
  said?: string[];
}

export interface Result {
  outcome: string;
  isSuccess: boolean;
  verdict?: ScenarioVerdict;
  note?: string;
  diagnosis?: Diagnosis;
}

export interface Safety {
  outlook: Verdict;
  traps: Trap[];
  isComplete: boolean;
  reasons?: string[];
}

export interface Repairs {
  found: Repair[];
  note?: string;
}

export interface Chart {
  shapes: Shape[];
  legend: Key[];
}

export interface Items {
  needed: string[];
  note?: string;
}

export interface Span {
  file: number;
  from: number;
  to: number;
}

export type Severity = "error" | "warning";

export interface Fix {
  title: string;
  edits: Edit[];
}

export interface File {
  name: string;
  text: string;
}

export interface Key {
  svg: string;
  meaning: string;
}

export interface Shape {
  svg: string;
  layer: number;
  frame: [number, number, number, number];
  isDetail?: boolean;
  tip?: string;
  name?: string;
  target?: string;
  exitOf?: string;
}

export interface Tray {
  title: string;
  style?: string;
  meters?: Meter[];
  tokens?: Token[];
  text?: string;
  isPinned?: boolean;
}

export interface Row {
  mark: Mark;
  step: number;
  title?: string;
  said?: string[];
  status: string;
  where?: Span[];
  toggles?: number[];
  trays?: number[];
  focus: [number, number];
  place?: string;
}

export type Verdict = "unknown" | "won" | "winnable" | "unwinnable";

export interface Diagnosis {
  row: number;
  isUnknown?: boolean;
  headline: string;
  reasons?: string[];
}

export type Mark = "start" | "done" | "refused" | "held" | "failed" | "pending" | "skipped";

export type ScenarioVerdict = "passed" | "unknown" | "failed";

export interface Trap {
  headline: string;
  reasons?: string[];
  commands: string[];
}

export interface Repair {
  fix: Fix;
  consequences: string[];
  patch: string;
}

export interface Edit {
  span: Span;
  text: string;
}

export interface Meter {
  name: string;
  value: number;
  most?: number;
}

export interface Token {
  text: string;
  style: string;
  target?: string;
}
