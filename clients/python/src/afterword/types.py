# Code generated from the OpenAPI document by `go run ./clients/generate`. DO NOT EDIT.
"""The shapes of the dictionaries that the server takes and returns. Times are RFC 3339 strings."""

from typing import NotRequired, TypedDict


class Source(TypedDict):
    actor: str
    channel: str
    branch: NotRequired[str]
    commit: NotRequired[str]
    file: NotRequired[str]
    quote: NotRequired[str]
    ref: NotRequired[str]
    run: NotRequired[str]


class Lesson(TypedDict):
    family: str
    status: str
    campaign: NotRequired[str]
    effect: NotRequired[float]
    metric: NotRequired[str]


class Note(TypedDict):
    id: str
    kind: str
    text: str
    scope: str
    state: str
    confidence: float
    occurrences: int
    tags: list[str]
    files: list[str]
    created_at: str
    source: Source
    block: NotRequired[bool]
    category: NotRequired[str]
    fingerprint: NotRequired[str]
    fix: NotRequired[str]
    key: NotRequired[str]
    lesson: NotRequired[Lesson]
    reason: NotRequired[str]
    replaced_by: NotRequired[str]
    replaces: NotRequired[str]
    stale: NotRequired[str]
    tests: NotRequired[list[str]]
    type: NotRequired[str]
    when_command: NotRequired[str]
    when_file: NotRequired[str]
    worker: NotRequired[str]


class RememberResponse(TypedDict):
    note: Note
    created: bool
    similar: list[Note]
    masked: NotRequired[int]


class Evidence(TypedDict):
    kind: str
    at: str
    source: str
    change: float
    confidence: float
    task_type: NotRequired[str]


class ShowResponse(TypedDict):
    note: Note
    history: list[Note]
    evidence: list[Evidence]


class ListResponse(TypedDict):
    notes: list[Note]
    total: int


class NoteResponse(TypedDict):
    note: Note
    masked: NotRequired[int]


class Match(TypedDict):
    id: str
    kind: str
    text: str
    scope: str
    state: str
    confidence: float
    occurrences: int
    tags: list[str]
    files: list[str]
    created_at: str
    source: Source
    score: float
    block: NotRequired[bool]
    category: NotRequired[str]
    explanation: NotRequired[str]
    fingerprint: NotRequired[str]
    fix: NotRequired[str]
    key: NotRequired[str]
    lesson: NotRequired[Lesson]
    reason: NotRequired[str]
    replaced_by: NotRequired[str]
    replaces: NotRequired[str]
    stale: NotRequired[str]
    tests: NotRequired[list[str]]
    type: NotRequired[str]
    when_command: NotRequired[str]
    when_file: NotRequired[str]
    worker: NotRequired[str]


class Passage(TypedDict):
    path: str
    version: int
    text: str
    synced_at: NotRequired[str]


class RecallResponse(TypedDict):
    notes: list[Match]
    passages: list[Passage]


class Briefed(TypedDict):
    id: str
    kind: str
    text: str
    scope: str
    state: str
    confidence: float
    occurrences: int
    tags: list[str]
    files: list[str]
    created_at: str
    source: Source
    why: str
    block: NotRequired[bool]
    category: NotRequired[str]
    explanation: NotRequired[str]
    fingerprint: NotRequired[str]
    fix: NotRequired[str]
    key: NotRequired[str]
    lesson: NotRequired[Lesson]
    reason: NotRequired[str]
    replaced_by: NotRequired[str]
    replaces: NotRequired[str]
    stale: NotRequired[str]
    tests: NotRequired[list[str]]
    type: NotRequired[str]
    when_command: NotRequired[str]
    when_file: NotRequired[str]
    worker: NotRequired[str]


class BriefResponse(TypedDict):
    text: str
    notes: list[Briefed]
    passages: list[Passage]
    omitted: int


class Candidate(TypedDict):
    id: int
    campaign_id: int
    verdict: str
    created_by: str
    created_at: str
    comment: NotRequired[str]
    commit: NotRequired[str]
    idea_id: NotRequired[int]
    value: NotRequired[float]


class Campaign(TypedDict):
    id: int
    name: str
    status: str
    candidates: int
    kept: int
    created_by: str
    created_at: str
    folder: NotRequired[str]
    goal: NotRequired[str]
    head: NotRequired[Candidate]
    metric: NotRequired[str]
    stopped_at: NotRequired[str]


class CampaignResponse(TypedDict):
    campaign: Campaign
    masked: NotRequired[int]


class CampaignsResponse(TypedDict):
    campaigns: list[Campaign]


class Idea(TypedDict):
    id: int
    campaign_id: int
    title: str
    family: str
    created_by: str
    created_at: str


class ShowCampaignResponse(TypedDict):
    campaign: Campaign
    ideas: list[Idea]
    candidates: list[Candidate]


class StopCampaignResponse(TypedDict):
    campaign: Campaign
    lessons: list[Note]
    retained: list[Note]


class IdeaResponse(TypedDict):
    idea: Idea
    lesson: NotRequired[Note]
    masked: NotRequired[int]


class CandidateResponse(TypedDict):
    candidate: Candidate
    change: NotRequired[float]
    masked: NotRequired[int]


class LessonResponse(TypedDict):
    note: Note
    masked: NotRequired[int]
    outranked: NotRequired[bool]


class NotesResponse(TypedDict):
    notes: list[Note]


class JournalEntry(TypedDict):
    id: int
    text: str
    created_by: str
    created_at: str
    campaign_id: NotRequired[int]
    purged: NotRequired[bool]


class JournalEntryResponse(TypedDict):
    entry: JournalEntry
    masked: NotRequired[int]


class JournalResponse(TypedDict):
    entries: list[JournalEntry]
    total: int


class Message(TypedDict):
    id: int
    priority: int
    text: str
    created_by: str
    created_at: str
    acked_at: NotRequired[str]
    campaign_id: NotRequired[int]
    purged: NotRequired[bool]


class MessageResponse(TypedDict):
    message: Message
    masked: NotRequired[int]


class InboxResponse(TypedDict):
    messages: list[Message]


class WakeResponse(TypedDict):
    text: str


class HandoffResponse(TypedDict):
    seeded: int
    existing: int
    notes: list[Note]


class Run(TypedDict):
    id: str
    project: str
    task: str
    status: str
    started_at: str
    duration_ms: int
    tokens_input: int
    tokens_output: int
    tokens_cache_read: int
    tokens_cache_write: int
    cost_usd: float | None
    cost_estimated: bool
    files_changed: int
    lines_added: int
    lines_removed: int
    files: list[str]
    commit: str
    pr_url: str
    shown: list[str]
    used: list[str]
    brief_tokens: int
    actor: NotRequired[str]
    agent: NotRequired[str]
    baseline: NotRequired[str]
    branch: NotRequired[str]
    finished_at: NotRequired[str]
    model: NotRequired[str]
    session: NotRequired[str]
    task_id: NotRequired[str]
    task_type: NotRequired[str]


class RunResponse(TypedDict):
    run: Run
    masked: NotRequired[int]


class ListRunsResponse(TypedDict):
    runs: list[Run]
    next: NotRequired[str]


class Totals(TypedDict):
    runs: int
    completed: int
    failed: int
    ended: int
    abandoned: int
    running: int
    success_rate: float | None
    duration_ms: int
    mean_duration_ms: int
    tokens_input: int
    tokens_output: int
    tokens_cache_read: int
    tokens_cache_write: int
    cost_usd: float
    cost_estimated_usd: float
    runs_without_cost: int
    files_changed: int
    lines_added: int
    lines_removed: int
    pull_requests: int
    brief_tokens: int
    runs_briefed: int


class Group(TypedDict):
    name: str
    runs: int
    completed: int
    failed: int
    ended: int
    abandoned: int
    running: int
    success_rate: float | None
    duration_ms: int
    mean_duration_ms: int
    tokens_input: int
    tokens_output: int
    tokens_cache_read: int
    tokens_cache_write: int
    cost_usd: float
    cost_estimated_usd: float
    runs_without_cost: int
    files_changed: int
    lines_added: int
    lines_removed: int
    pull_requests: int
    brief_tokens: int
    runs_briefed: int


class FailureCounts(TypedDict):
    new: int
    recurred: int
    recurred_after_fix: int


class MetricsResponse(TypedDict):
    totals: Totals
    groups: list[Group]
    failures: NotRequired[FailureCounts]


class Changes(TypedDict):
    files: NotRequired[list[str]]
    files_changed: NotRequired[int]
    lines_added: NotRequired[int]
    lines_removed: NotRequired[int]


class Usage(TypedDict):
    cost_estimated: NotRequired[bool]
    cost_usd: NotRequired[float]
    model: NotRequired[str]
    part: NotRequired[str]
    session: NotRequired[str]
    tokens_cache_read: NotRequired[int]
    tokens_cache_write: NotRequired[int]
    tokens_input: NotRequired[int]
    tokens_output: NotRequired[int]


class Checkout(TypedDict):
    branch: NotRequired[str]
    commit: NotRequired[str]
    dir: NotRequired[str]
    folder: NotRequired[str]
    name: NotRequired[str]
    remote: NotRequired[str]
    root_commit: NotRequired[str]


class Settings(TypedDict):
    budget: NotRequired[int]
    decay_clock: NotRequired[str]
    decay_rate: NotRequired[float]
    min_confidence: NotRequired[float]
    prune_threshold: NotRequired[float]
