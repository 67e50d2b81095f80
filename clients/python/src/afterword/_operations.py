# Code generated from the OpenAPI document by `go run ./clients/generate`. DO NOT EDIT.
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

from afterword import types


class Operations(ABC):
    @abstractmethod
    def call(
        self, operation: str, request: Mapping[str, object] | None = None, *, idempotency_key: str | None = None
    ) -> dict[str, Any]: ...

    def remember(
        self,
        text: str,
        *,
        block: bool | None = None,
        files: Sequence[str] | None = None,
        key: str | None = None,
        kind: str | None = None,
        quote: str | None = None,
        ref: str | None = None,
        scope: str | None = None,
        tags: Sequence[str] | None = None,
        when_command: str | None = None,
        when_file: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.RememberResponse:
        """Store a note."""
        request: dict[str, object] = {
            "text": text,
            "block": block,
            "files": files,
            "key": key,
            "kind": kind,
            "quote": quote,
            "ref": ref,
            "scope": scope,
            "tags": tags,
            "when_command": when_command,
            "when_file": when_file,
        }
        response = self.call("remember", request, idempotency_key=idempotency_key)
        return cast("types.RememberResponse", response)

    def show(
        self,
        id: str,
    ) -> types.ShowResponse:
        """Get a note with its history and evidence."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("show", request)
        return cast("types.ShowResponse", response)

    def list(
        self,
        *,
        kind: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
        state: str | None = None,
        tag: str | None = None,
    ) -> types.ListResponse:
        """List notes, newest first."""
        request: dict[str, object] = {
            "kind": kind,
            "limit": limit,
            "offset": offset,
            "state": state,
            "tag": tag,
        }
        response = self.call("list", request)
        return cast("types.ListResponse", response)

    def supersede(
        self,
        id: str,
        text: str,
        *,
        files: Sequence[str] | None = None,
        quote: str | None = None,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Write a new note in place of an older one."""
        request: dict[str, object] = {
            "id": id,
            "text": text,
            "files": files,
            "quote": quote,
            "reason": reason,
        }
        response = self.call("supersede", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def retire(
        self,
        id: str,
        *,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Take a note out of use."""
        request: dict[str, object] = {
            "id": id,
            "reason": reason,
        }
        response = self.call("retire", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def restore(
        self,
        id: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Bring a retired note back."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("restore", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def accept(
        self,
        id: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Make a proposed note active."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("accept", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def feedback(
        self,
        id: str,
        verdict: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Say that a note was helpful or harmful."""
        request: dict[str, object] = {
            "id": id,
            "verdict": verdict,
        }
        response = self.call("feedback", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def recall(
        self,
        query: str,
        *,
        all: bool | None = None,
        explain: bool | None = None,
        kind: str | None = None,
        limit: int | None = None,
    ) -> types.RecallResponse:
        """Rank notes and passages against a query."""
        request: dict[str, object] = {
            "query": query,
            "all": all,
            "explain": explain,
            "kind": kind,
            "limit": limit,
        }
        response = self.call("recall", request)
        return cast("types.RecallResponse", response)

    def brief(
        self,
        task: str | None = None,
        *,
        budget: int | None = None,
        explain: bool | None = None,
        task_type: str | None = None,
    ) -> types.BriefResponse:
        """Get the standing notes and those that bear on a task, as text for a prompt."""
        request: dict[str, object] = {
            "budget": budget,
            "explain": explain,
            "task": task,
            "task_type": task_type,
        }
        response = self.call("brief", request)
        return cast("types.BriefResponse", response)

    def start_campaign(
        self,
        name: str,
        *,
        goal: str | None = None,
        metric: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.CampaignResponse:
        """Start a campaign."""
        request: dict[str, object] = {
            "name": name,
            "goal": goal,
            "metric": metric,
        }
        response = self.call("start_campaign", request, idempotency_key=idempotency_key)
        return cast("types.CampaignResponse", response)

    def list_campaigns(
        self,
    ) -> types.CampaignsResponse:
        """List the project's campaigns."""
        request: dict[str, object] = {}
        response = self.call("list_campaigns", request)
        return cast("types.CampaignsResponse", response)

    def show_campaign(
        self,
        *,
        campaign: str | None = None,
    ) -> types.ShowCampaignResponse:
        """Get a campaign with its ideas and candidates."""
        request: dict[str, object] = {
            "campaign": campaign,
        }
        response = self.call("show_campaign", request)
        return cast("types.ShowCampaignResponse", response)

    def stop_campaign(
        self,
        *,
        campaign: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.StopCampaignResponse:
        """Stop a campaign, and write a lesson for each family of its ideas."""
        request: dict[str, object] = {
            "campaign": campaign,
        }
        response = self.call("stop_campaign", request, idempotency_key=idempotency_key)
        return cast("types.StopCampaignResponse", response)

    def add_idea(
        self,
        title: str,
        family: str,
        *,
        campaign: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.IdeaResponse:
        """Record something to try."""
        request: dict[str, object] = {
            "title": title,
            "family": family,
            "campaign": campaign,
        }
        response = self.call("add_idea", request, idempotency_key=idempotency_key)
        return cast("types.IdeaResponse", response)

    def add_candidate(
        self,
        verdict: str,
        *,
        campaign: str | None = None,
        comment: str | None = None,
        idea: int | None = None,
        value: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.CandidateResponse:
        """Record a measured try."""
        request: dict[str, object] = {
            "verdict": verdict,
            "campaign": campaign,
            "comment": comment,
            "idea": idea,
            "value": value,
        }
        response = self.call("add_candidate", request, idempotency_key=idempotency_key)
        return cast("types.CandidateResponse", response)

    def add_lesson(
        self,
        family: str,
        status: str,
        body: str,
        *,
        author: str | None = None,
        campaign: str | None = None,
        effect: float | None = None,
        metric: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.LessonResponse:
        """Write the conclusion on a family of ideas."""
        request: dict[str, object] = {
            "family": family,
            "status": status,
            "body": body,
            "author": author,
            "campaign": campaign,
            "effect": effect,
            "metric": metric,
        }
        response = self.call("add_lesson", request, idempotency_key=idempotency_key)
        return cast("types.LessonResponse", response)

    def list_lessons(
        self,
    ) -> types.NotesResponse:
        """List the current lessons."""
        request: dict[str, object] = {}
        response = self.call("list_lessons", request)
        return cast("types.NotesResponse", response)

    def append_journal(
        self,
        text: str,
        *,
        campaign: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.JournalEntryResponse:
        """Add a line to the journal."""
        request: dict[str, object] = {
            "text": text,
            "campaign": campaign,
        }
        response = self.call("append_journal", request, idempotency_key=idempotency_key)
        return cast("types.JournalEntryResponse", response)

    def read_journal(
        self,
        *,
        before: int | None = None,
        campaign: str | None = None,
        limit: int | None = None,
    ) -> types.JournalResponse:
        """Get the newest lines of the journal."""
        request: dict[str, object] = {
            "before": before,
            "campaign": campaign,
            "limit": limit,
        }
        response = self.call("read_journal", request)
        return cast("types.JournalResponse", response)

    def send_message(
        self,
        text: str,
        *,
        campaign: str | None = None,
        priority: int | None = None,
        idempotency_key: str | None = None,
    ) -> types.MessageResponse:
        """Put a message into the inbox."""
        request: dict[str, object] = {
            "text": text,
            "campaign": campaign,
            "priority": priority,
        }
        response = self.call("send_message", request, idempotency_key=idempotency_key)
        return cast("types.MessageResponse", response)

    def read_inbox(
        self,
        *,
        campaign: str | None = None,
    ) -> types.InboxResponse:
        """Get the open messages."""
        request: dict[str, object] = {
            "campaign": campaign,
        }
        response = self.call("read_inbox", request)
        return cast("types.InboxResponse", response)

    def ack_message(
        self,
        id: int,
        *,
        idempotency_key: str | None = None,
    ) -> types.MessageResponse:
        """Close a message."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("ack_message", request, idempotency_key=idempotency_key)
        return cast("types.MessageResponse", response)

    def wake(
        self,
        *,
        budget: int | None = None,
        campaign: str | None = None,
    ) -> types.WakeResponse:
        """Get what an orchestrator needs after losing its context, as text for a prompt."""
        request: dict[str, object] = {
            "budget": budget,
            "campaign": campaign,
        }
        response = self.call("wake", request)
        return cast("types.WakeResponse", response)

    def handoff(
        self,
        worker: str,
        task: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.HandoffResponse:
        """Copy the notes that bear on a task into a worker's empty notebook."""
        request: dict[str, object] = {
            "worker": worker,
            "task": task,
        }
        response = self.call("handoff", request, idempotency_key=idempotency_key)
        return cast("types.HandoffResponse", response)

    def promote(
        self,
        id: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.NoteResponse:
        """Lift a note from a worker's notebook to the project."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("promote", request, idempotency_key=idempotency_key)
        return cast("types.NoteResponse", response)

    def start_run(
        self,
        task: str | None = None,
        *,
        agent: str | None = None,
        baseline: str | None = None,
        branch: str | None = None,
        model: str | None = None,
        session: str | None = None,
        task_id: str | None = None,
        task_type: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.RunResponse:
        """Open a run, or return the one that an agent's session has."""
        request: dict[str, object] = {
            "agent": agent,
            "baseline": baseline,
            "branch": branch,
            "model": model,
            "session": session,
            "task": task,
            "task_id": task_id,
            "task_type": task_type,
        }
        response = self.call("start_run", request, idempotency_key=idempotency_key)
        return cast("types.RunResponse", response)

    def update_run(
        self,
        id: str,
        *,
        agent: str | None = None,
        branch: str | None = None,
        changes: types.Changes | None = None,
        cited: str | None = None,
        commit: str | None = None,
        model: str | None = None,
        pr_url: str | None = None,
        task: str | None = None,
        task_type: str | None = None,
        usage: Sequence[types.Usage] | None = None,
        used: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.RunResponse:
        """Add usage, changes, used notes or a pull request to a run."""
        request: dict[str, object] = {
            "id": id,
            "agent": agent,
            "branch": branch,
            "changes": changes,
            "cited": cited,
            "commit": commit,
            "model": model,
            "pr_url": pr_url,
            "task": task,
            "task_type": task_type,
            "usage": usage,
            "used": used,
        }
        response = self.call("update_run", request, idempotency_key=idempotency_key)
        return cast("types.RunResponse", response)

    def finish_run(
        self,
        id: str,
        status: str,
        *,
        agent: str | None = None,
        branch: str | None = None,
        changes: types.Changes | None = None,
        cited: str | None = None,
        commit: str | None = None,
        model: str | None = None,
        pr_url: str | None = None,
        task: str | None = None,
        task_type: str | None = None,
        usage: Sequence[types.Usage] | None = None,
        used: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.RunResponse:
        """Close a run. A verdict becomes evidence for its notes."""
        request: dict[str, object] = {
            "id": id,
            "status": status,
            "agent": agent,
            "branch": branch,
            "changes": changes,
            "cited": cited,
            "commit": commit,
            "model": model,
            "pr_url": pr_url,
            "task": task,
            "task_type": task_type,
            "usage": usage,
            "used": used,
        }
        response = self.call("finish_run", request, idempotency_key=idempotency_key)
        return cast("types.RunResponse", response)

    def show_run(
        self,
        id: str,
    ) -> types.RunResponse:
        """Get one run."""
        request: dict[str, object] = {
            "id": id,
        }
        response = self.call("show_run", request)
        return cast("types.RunResponse", response)

    def list_runs(
        self,
        *,
        after: str | None = None,
        all_projects: bool | None = None,
        branch: str | None = None,
        commits: Sequence[str] | None = None,
        days: int | None = None,
        limit: int | None = None,
        pr_url: str | None = None,
        session: str | None = None,
        status: str | None = None,
        task_type: str | None = None,
    ) -> types.ListRunsResponse:
        """List runs, newest first."""
        request: dict[str, object] = {
            "after": after,
            "all_projects": all_projects,
            "branch": branch,
            "commits": commits,
            "days": days,
            "limit": limit,
            "pr_url": pr_url,
            "session": session,
            "status": status,
            "task_type": task_type,
        }
        response = self.call("list_runs", request)
        return cast("types.ListRunsResponse", response)

    def metrics(
        self,
        *,
        all_projects: bool | None = None,
        by: str | None = None,
        days: int | None = None,
    ) -> types.MetricsResponse:
        """Add up runs, in all and by day, project, task type, agent or model."""
        request: dict[str, object] = {
            "all_projects": all_projects,
            "by": by,
            "days": days,
        }
        response = self.call("metrics", request)
        return cast("types.MetricsResponse", response)
