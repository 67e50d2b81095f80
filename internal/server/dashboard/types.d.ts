// The parts of the HTTP API that the pages read, and what every page is given.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: any) => void)>;
/** A column's style is "wide", "number" or "minor", which a narrow screen leaves out. */
interface Column<Row> { label: string; style?: string; cell: (row: Row) => Child }
type Params = Record<string, string | number | undefined>;

interface Caller { project?: string; actor?: string; settings?: { budget?: number } }
interface Session { token: string; caller?: Caller }
interface Viewer { name: string; role: "read" | "write" | "admin"; only?: string[] }
interface Project { id: string; name: string; keys: string[]; notes: number }

interface Note {
  id: string; kind: string; text: string; scope: string; state: string; confidence: number; occurrences: number;
  tags: string[]; files: string[]; created_at: string;
  source: { actor: string; channel: string; ref?: string; quote?: string; run?: string; commit?: string; branch?: string; file?: string };
  key?: string; worker?: string; replaces?: string; replaced_by?: string; reason?: string; stale?: string;
  when_command?: string; when_file?: string; block?: boolean;
  type?: string; category?: string; tests?: string[]; fix?: string;
  lesson?: { family: string; status: string; effect?: number; metric?: string; campaign?: string };
  /** Only in a search or a brief. */
  explanation?: string; why?: string;
}
interface Evidence { kind: string; at: string; source: string; task_type?: string; change: number; confidence: number }
interface Curve { points: { at: string; confidence: number; evidence?: string }[]; decays: boolean; min_confidence: number; prune_threshold: number }
interface Passage { path: string; version: number; text: string }
interface ReviewItem { note: Note; other?: Note }
interface ReviewItems { items: ReviewItem[]; total: number }
interface AnchorCheck { checked_at?: string; actor?: string; branch?: string; checked: number; notes: Note[] }

interface Work {
  tokens_input: number; tokens_output: number; tokens_cache_read: number; tokens_cache_write: number;
  duration_ms: number; files_changed: number; lines_added: number; lines_removed: number; brief_tokens: number;
}
interface Totals extends Work {
  runs: number; completed: number; failed: number; success_rate: number | null; mean_duration_ms: number;
  cost_usd: number; cost_estimated_usd: number; runs_without_cost: number; pull_requests: number; runs_briefed: number;
}
interface Group extends Totals { name: string }
interface Metrics { totals: Totals; groups: Group[]; failures?: { new: number; recurred: number; recurred_after_fix: number } }
interface Run extends Work {
  id: string; task: string; task_id?: string; task_type?: string; status: string; actor?: string; agent?: string; model?: string;
  started_at: string; finished_at?: string; cost_usd: number | null; cost_estimated: boolean;
  files: string[]; commit: string; branch?: string; pr_url: string; shown: string[]; used: string[];
}

interface Candidate { id: number; idea_id?: number; value?: number; verdict: string; comment?: string; created_by: string; created_at: string }
interface Idea { id: number; title: string; family: string }
interface Campaign {
  id: number; name: string; status: string; metric?: string; goal?: string; candidates: number; kept: number; head?: Candidate;
  created_by: string; created_at: string; stopped_at?: string;
}
interface JournalEntry { id: number; text: string; purged?: boolean; created_by: string; created_at: string }
interface Message extends JournalEntry { priority: number }

interface GraphNode { id: string; type: string; label: string }
interface Graph { nodes: GraphNode[]; edges: { from: string; to: string; relation: string }[]; truncated?: boolean }
interface Point { x: number; y: number }

/** The response of each operation. */
interface Responses {
  whoami: Viewer;
  list_projects: { projects: Project[] };
  list: { notes: Note[]; total: number };
  recall: { notes: Note[]; passages: Passage[] };
  brief: { text: string; notes: Note[]; passages: Passage[]; omitted: number };
  show: { note: Note; history: Note[]; evidence: Evidence[] };
  confidence_curve: Curve;
  review_queue: { proposed: ReviewItems; conflicting: ReviewItems; fading: ReviewItems; fading_below: number; min_confidence: number; prune_threshold: number };
  last_anchor_check: AnchorCheck;
  accept: { note: Note };
  supersede: { note: Note; masked?: number };
  retire: { note: Note };
  restore: { note: Note };
  feedback: { note: Note };
  metrics: Metrics;
  list_runs: { runs: Run[]; next?: string };
  show_run: { run: Run };
  list_campaigns: { campaigns: Campaign[] };
  show_campaign: { campaign: Campaign; ideas: Idea[]; candidates: Candidate[] };
  list_lessons: { notes: Note[] };
  read_journal: { entries: JournalEntry[]; total: number };
  read_inbox: { messages: Message[] };
  graph: Graph;
}
type Call = <Name extends keyof Responses>(operation: Name, request?: object) => Promise<Responses[Name]>;

/** One visit to one page. */
interface Page {
  viewer: Viewer;
  project: Project;
  projects: Project[];
  /** The caller's size of a brief, in tokens. */
  budget: number;
  /** The part of the path after the page's name, and the query. */
  id: string;
  params: URLSearchParams;
  /** Runs an operation in the project. */
  call: Call;
  /** Returns the address of a page in the same project. */
  href(path: string, params?: Params): string;
  /** Puts the state of a form in the address, so that Back and a copied link keep it. */
  keep(params: Params): void;
  /** Draws the page again after a change. */
  refresh(): Promise<void>;
  /** Tells the navigation how many notes wait for review. */
  setWaiting(count: number): void;
}
