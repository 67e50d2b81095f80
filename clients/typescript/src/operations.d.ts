// Code generated from the OpenAPI document by `go run ./clients/generate`. DO NOT EDIT.
// Times are RFC 3339 strings.
import type { CallOptions } from "./index.js";

export interface Source {
  actor: string;
  channel: string;
  branch?: string;
  commit?: string;
  file?: string;
  quote?: string;
  ref?: string;
  run?: string;
}

export interface Lesson {
  family: string;
  status: string;
  campaign?: string;
  effect?: number;
  metric?: string;
}

export interface Note {
  id: string;
  kind: string;
  text: string;
  scope: string;
  state: string;
  confidence: number;
  occurrences: number;
  tags: string[];
  files: string[];
  created_at: string;
  source: Source;
  block?: boolean;
  category?: string;
  fingerprint?: string;
  fix?: string;
  key?: string;
  lesson?: Lesson;
  reason?: string;
  replaced_by?: string;
  replaces?: string;
  stale?: string;
  tests?: string[];
  type?: string;
  when_command?: string;
  when_file?: string;
  worker?: string;
}

export interface RememberResponse {
  note: Note;
  created: boolean;
  similar: Note[];
  masked?: number;
}

export interface Evidence {
  kind: string;
  at: string;
  source: string;
  change: number;
  confidence: number;
  task_type?: string;
}

export interface ShowResponse {
  note: Note;
  history: Note[];
  evidence: Evidence[];
}

export interface ListResponse {
  notes: Note[];
  total: number;
}

export interface NoteResponse {
  note: Note;
  masked?: number;
}

export interface Match {
  id: string;
  kind: string;
  text: string;
  scope: string;
  state: string;
  confidence: number;
  occurrences: number;
  tags: string[];
  files: string[];
  created_at: string;
  source: Source;
  score: number;
  block?: boolean;
  category?: string;
  explanation?: string;
  fingerprint?: string;
  fix?: string;
  key?: string;
  lesson?: Lesson;
  reason?: string;
  replaced_by?: string;
  replaces?: string;
  stale?: string;
  tests?: string[];
  type?: string;
  when_command?: string;
  when_file?: string;
  worker?: string;
}

export interface Passage {
  path: string;
  version: number;
  text: string;
  synced_at?: string;
}

export interface RecallResponse {
  notes: Match[];
  passages: Passage[];
}

export interface Briefed {
  id: string;
  kind: string;
  text: string;
  scope: string;
  state: string;
  confidence: number;
  occurrences: number;
  tags: string[];
  files: string[];
  created_at: string;
  source: Source;
  why: string;
  block?: boolean;
  category?: string;
  explanation?: string;
  fingerprint?: string;
  fix?: string;
  key?: string;
  lesson?: Lesson;
  reason?: string;
  replaced_by?: string;
  replaces?: string;
  stale?: string;
  tests?: string[];
  type?: string;
  when_command?: string;
  when_file?: string;
  worker?: string;
}

export interface BriefResponse {
  text: string;
  notes: Briefed[];
  passages: Passage[];
  omitted: number;
}

export interface Candidate {
  id: number;
  campaign_id: number;
  verdict: string;
  created_by: string;
  created_at: string;
  comment?: string;
  commit?: string;
  idea_id?: number;
  value?: number;
}

export interface Campaign {
  id: number;
  name: string;
  status: string;
  candidates: number;
  kept: number;
  created_by: string;
  created_at: string;
  folder?: string;
  goal?: string;
  head?: Candidate;
  metric?: string;
  stopped_at?: string;
}

export interface CampaignResponse {
  campaign: Campaign;
  masked?: number;
}

export interface CampaignsResponse {
  campaigns: Campaign[];
}

export interface Idea {
  id: number;
  campaign_id: number;
  title: string;
  family: string;
  created_by: string;
  created_at: string;
}

export interface ShowCampaignResponse {
  campaign: Campaign;
  ideas: Idea[];
  candidates: Candidate[];
}

export interface StopCampaignResponse {
  campaign: Campaign;
  lessons: Note[];
  retained: Note[];
}

export interface IdeaResponse {
  idea: Idea;
  lesson?: Note;
  masked?: number;
}

export interface CandidateResponse {
  candidate: Candidate;
  change?: number;
  masked?: number;
}

export interface LessonResponse {
  note: Note;
  masked?: number;
  outranked?: boolean;
}

export interface NotesResponse {
  notes: Note[];
}

export interface JournalEntry {
  id: number;
  text: string;
  created_by: string;
  created_at: string;
  campaign_id?: number;
  purged?: boolean;
}

export interface JournalEntryResponse {
  entry: JournalEntry;
  masked?: number;
}

export interface JournalResponse {
  entries: JournalEntry[];
  total: number;
}

export interface Message {
  id: number;
  priority: number;
  text: string;
  created_by: string;
  created_at: string;
  acked_at?: string;
  campaign_id?: number;
  purged?: boolean;
}

export interface MessageResponse {
  message: Message;
  masked?: number;
}

export interface InboxResponse {
  messages: Message[];
}

export interface WakeResponse {
  text: string;
}

export interface HandoffResponse {
  seeded: number;
  existing: number;
  notes: Note[];
}

export interface Run {
  id: string;
  project: string;
  task: string;
  status: string;
  started_at: string;
  duration_ms: number;
  tokens_input: number;
  tokens_output: number;
  tokens_cache_read: number;
  tokens_cache_write: number;
  cost_usd: number | null;
  cost_estimated: boolean;
  files_changed: number;
  lines_added: number;
  lines_removed: number;
  files: string[];
  commit: string;
  pr_url: string;
  shown: string[];
  used: string[];
  brief_tokens: number;
  actor?: string;
  agent?: string;
  baseline?: string;
  branch?: string;
  finished_at?: string;
  model?: string;
  session?: string;
  task_id?: string;
  task_type?: string;
}

export interface RunResponse {
  run: Run;
  masked?: number;
}

export interface ListRunsResponse {
  runs: Run[];
  next?: string;
}

export interface Totals {
  runs: number;
  completed: number;
  failed: number;
  ended: number;
  abandoned: number;
  running: number;
  success_rate: number | null;
  duration_ms: number;
  mean_duration_ms: number;
  tokens_input: number;
  tokens_output: number;
  tokens_cache_read: number;
  tokens_cache_write: number;
  cost_usd: number;
  cost_estimated_usd: number;
  runs_without_cost: number;
  files_changed: number;
  lines_added: number;
  lines_removed: number;
  pull_requests: number;
  brief_tokens: number;
  runs_briefed: number;
}

export interface Group {
  name: string;
  runs: number;
  completed: number;
  failed: number;
  ended: number;
  abandoned: number;
  running: number;
  success_rate: number | null;
  duration_ms: number;
  mean_duration_ms: number;
  tokens_input: number;
  tokens_output: number;
  tokens_cache_read: number;
  tokens_cache_write: number;
  cost_usd: number;
  cost_estimated_usd: number;
  runs_without_cost: number;
  files_changed: number;
  lines_added: number;
  lines_removed: number;
  pull_requests: number;
  brief_tokens: number;
  runs_briefed: number;
}

export interface FailureCounts {
  new: number;
  recurred: number;
  recurred_after_fix: number;
}

export interface MetricsResponse {
  totals: Totals;
  groups: Group[];
  failures?: FailureCounts;
}

export interface Changes {
  files?: string[];
  files_changed?: number;
  lines_added?: number;
  lines_removed?: number;
}

export interface Usage {
  cost_estimated?: boolean;
  cost_usd?: number;
  model?: string;
  part?: string;
  session?: string;
  tokens_cache_read?: number;
  tokens_cache_write?: number;
  tokens_input?: number;
  tokens_output?: number;
}

export interface Checkout {
  branch?: string;
  commit?: string;
  dir?: string;
  folder?: string;
  name?: string;
  remote?: string;
  root_commit?: string;
}

export interface Settings {
  budget?: number;
  decay_clock?: string;
  decay_rate?: number;
  min_confidence?: number;
  prune_threshold?: number;
}

export interface RememberRequest {
  text: string;
  block?: boolean | undefined;
  files?: readonly string[] | undefined;
  key?: string | undefined;
  kind?: string | undefined;
  quote?: string | undefined;
  ref?: string | undefined;
  scope?: string | undefined;
  tags?: readonly string[] | undefined;
  when_command?: string | undefined;
  when_file?: string | undefined;
}

export interface ShowRequest {
  id: string;
}

export interface ListRequest {
  kind?: string | undefined;
  limit?: number | undefined;
  offset?: number | undefined;
  state?: string | undefined;
  tag?: string | undefined;
}

export interface SupersedeRequest {
  id: string;
  text: string;
  files?: readonly string[] | undefined;
  quote?: string | undefined;
  reason?: string | undefined;
}

export interface RetireRequest {
  id: string;
  reason?: string | undefined;
}

export interface RestoreRequest {
  id: string;
}

export interface AcceptRequest {
  id: string;
}

export interface FeedbackRequest {
  id: string;
  verdict: string;
}

export interface RecallRequest {
  query: string;
  all?: boolean | undefined;
  explain?: boolean | undefined;
  kind?: string | undefined;
  limit?: number | undefined;
}

export interface BriefRequest {
  budget?: number | undefined;
  explain?: boolean | undefined;
  task?: string | undefined;
  task_type?: string | undefined;
}

export interface StartCampaignRequest {
  name: string;
  goal?: string | undefined;
  metric?: string | undefined;
}

export interface ShowCampaignRequest {
  campaign?: string | undefined;
}

export interface StopCampaignRequest {
  campaign?: string | undefined;
}

export interface AddIdeaRequest {
  title: string;
  family: string;
  campaign?: string | undefined;
}

export interface AddCandidateRequest {
  verdict: string;
  campaign?: string | undefined;
  comment?: string | undefined;
  idea?: number | undefined;
  value?: number | undefined;
}

export interface AddLessonRequest {
  family: string;
  status: string;
  body: string;
  author?: string | undefined;
  campaign?: string | undefined;
  effect?: number | undefined;
  metric?: string | undefined;
}

export interface AppendJournalRequest {
  text: string;
  campaign?: string | undefined;
}

export interface ReadJournalRequest {
  before?: number | undefined;
  campaign?: string | undefined;
  limit?: number | undefined;
}

export interface SendMessageRequest {
  text: string;
  campaign?: string | undefined;
  priority?: number | undefined;
}

export interface ReadInboxRequest {
  campaign?: string | undefined;
}

export interface AckMessageRequest {
  id: number;
}

export interface WakeRequest {
  budget?: number | undefined;
  campaign?: string | undefined;
}

export interface HandoffRequest {
  worker: string;
  task: string;
}

export interface PromoteRequest {
  id: string;
}

export interface StartRunRequest {
  agent?: string | undefined;
  baseline?: string | undefined;
  branch?: string | undefined;
  model?: string | undefined;
  session?: string | undefined;
  task?: string | undefined;
  task_id?: string | undefined;
  task_type?: string | undefined;
}

export interface UpdateRunRequest {
  id: string;
  agent?: string | undefined;
  branch?: string | undefined;
  changes?: Changes | undefined;
  cited?: string | undefined;
  commit?: string | undefined;
  model?: string | undefined;
  pr_url?: string | undefined;
  task?: string | undefined;
  task_type?: string | undefined;
  usage?: readonly Usage[] | undefined;
  used?: readonly string[] | undefined;
}

export interface FinishRunRequest {
  id: string;
  status: string;
  agent?: string | undefined;
  branch?: string | undefined;
  changes?: Changes | undefined;
  cited?: string | undefined;
  commit?: string | undefined;
  model?: string | undefined;
  pr_url?: string | undefined;
  task?: string | undefined;
  task_type?: string | undefined;
  usage?: readonly Usage[] | undefined;
  used?: readonly string[] | undefined;
}

export interface ShowRunRequest {
  id: string;
}

export interface ListRunsRequest {
  after?: string | undefined;
  all_projects?: boolean | undefined;
  branch?: string | undefined;
  commits?: readonly string[] | undefined;
  days?: number | undefined;
  limit?: number | undefined;
  pr_url?: string | undefined;
  session?: string | undefined;
  status?: string | undefined;
  task_type?: string | undefined;
}

export interface MetricsRequest {
  all_projects?: boolean | undefined;
  by?: string | undefined;
  days?: number | undefined;
}

export class Operations {
  /** Store a note. */
  remember(request: RememberRequest, options?: CallOptions): Promise<RememberResponse>;
  /** Get a note with its history and evidence. */
  show(request: ShowRequest, options?: CallOptions): Promise<ShowResponse>;
  /** List notes, newest first. */
  list(request?: ListRequest, options?: CallOptions): Promise<ListResponse>;
  /** Write a new note in place of an older one. */
  supersede(request: SupersedeRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Take a note out of use. */
  retire(request: RetireRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Bring a retired note back. */
  restore(request: RestoreRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Make a proposed note active. */
  accept(request: AcceptRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Say that a note was helpful or harmful. */
  feedback(request: FeedbackRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Rank notes and passages against a query. */
  recall(request: RecallRequest, options?: CallOptions): Promise<RecallResponse>;
  /** Get the standing notes and those that bear on a task, as text for a prompt. */
  brief(request?: BriefRequest, options?: CallOptions): Promise<BriefResponse>;
  /** Start a campaign. */
  startCampaign(request: StartCampaignRequest, options?: CallOptions): Promise<CampaignResponse>;
  /** List the project's campaigns. */
  listCampaigns(request?: Record<string, never>, options?: CallOptions): Promise<CampaignsResponse>;
  /** Get a campaign with its ideas and candidates. */
  showCampaign(request?: ShowCampaignRequest, options?: CallOptions): Promise<ShowCampaignResponse>;
  /** Stop a campaign, and write a lesson for each family of its ideas. */
  stopCampaign(request?: StopCampaignRequest, options?: CallOptions): Promise<StopCampaignResponse>;
  /** Record something to try. */
  addIdea(request: AddIdeaRequest, options?: CallOptions): Promise<IdeaResponse>;
  /** Record a measured try. */
  addCandidate(request: AddCandidateRequest, options?: CallOptions): Promise<CandidateResponse>;
  /** Write the conclusion on a family of ideas. */
  addLesson(request: AddLessonRequest, options?: CallOptions): Promise<LessonResponse>;
  /** List the current lessons. */
  listLessons(request?: Record<string, never>, options?: CallOptions): Promise<NotesResponse>;
  /** Add a line to the journal. */
  appendJournal(request: AppendJournalRequest, options?: CallOptions): Promise<JournalEntryResponse>;
  /** Get the newest lines of the journal. */
  readJournal(request?: ReadJournalRequest, options?: CallOptions): Promise<JournalResponse>;
  /** Put a message into the inbox. */
  sendMessage(request: SendMessageRequest, options?: CallOptions): Promise<MessageResponse>;
  /** Get the open messages. */
  readInbox(request?: ReadInboxRequest, options?: CallOptions): Promise<InboxResponse>;
  /** Close a message. */
  ackMessage(request: AckMessageRequest, options?: CallOptions): Promise<MessageResponse>;
  /** Get what an orchestrator needs after losing its context, as text for a prompt. */
  wake(request?: WakeRequest, options?: CallOptions): Promise<WakeResponse>;
  /** Copy the notes that bear on a task into a worker's empty notebook. */
  handoff(request: HandoffRequest, options?: CallOptions): Promise<HandoffResponse>;
  /** Lift a note from a worker's notebook to the project. */
  promote(request: PromoteRequest, options?: CallOptions): Promise<NoteResponse>;
  /** Open a run, or return the one that an agent's session has. */
  startRun(request?: StartRunRequest, options?: CallOptions): Promise<RunResponse>;
  /** Add usage, changes, used notes or a pull request to a run. */
  updateRun(request: UpdateRunRequest, options?: CallOptions): Promise<RunResponse>;
  /** Close a run. A verdict becomes evidence for its notes. */
  finishRun(request: FinishRunRequest, options?: CallOptions): Promise<RunResponse>;
  /** Get one run. */
  showRun(request: ShowRunRequest, options?: CallOptions): Promise<RunResponse>;
  /** List runs, newest first. */
  listRuns(request?: ListRunsRequest, options?: CallOptions): Promise<ListRunsResponse>;
  /** Add up runs, in all and by day, project, task type, agent or model. */
  metrics(request?: MetricsRequest, options?: CallOptions): Promise<MetricsResponse>;
}
