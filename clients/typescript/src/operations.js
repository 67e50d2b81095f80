// Code generated from the OpenAPI document by `go run ./clients/generate`. DO NOT EDIT.
export class Operations {
  remember(request, options) { return this.call("remember", request, options); }
  show(request, options) { return this.call("show", request, options); }
  list(request, options) { return this.call("list", request, options); }
  supersede(request, options) { return this.call("supersede", request, options); }
  retire(request, options) { return this.call("retire", request, options); }
  restore(request, options) { return this.call("restore", request, options); }
  accept(request, options) { return this.call("accept", request, options); }
  feedback(request, options) { return this.call("feedback", request, options); }
  recall(request, options) { return this.call("recall", request, options); }
  brief(request, options) { return this.call("brief", request, options); }
  startCampaign(request, options) { return this.call("start_campaign", request, options); }
  listCampaigns(request, options) { return this.call("list_campaigns", request, options); }
  showCampaign(request, options) { return this.call("show_campaign", request, options); }
  stopCampaign(request, options) { return this.call("stop_campaign", request, options); }
  addIdea(request, options) { return this.call("add_idea", request, options); }
  addCandidate(request, options) { return this.call("add_candidate", request, options); }
  addLesson(request, options) { return this.call("add_lesson", request, options); }
  listLessons(request, options) { return this.call("list_lessons", request, options); }
  appendJournal(request, options) { return this.call("append_journal", request, options); }
  readJournal(request, options) { return this.call("read_journal", request, options); }
  sendMessage(request, options) { return this.call("send_message", request, options); }
  readInbox(request, options) { return this.call("read_inbox", request, options); }
  ackMessage(request, options) { return this.call("ack_message", request, options); }
  wake(request, options) { return this.call("wake", request, options); }
  handoff(request, options) { return this.call("handoff", request, options); }
  promote(request, options) { return this.call("promote", request, options); }
  startRun(request, options) { return this.call("start_run", request, options); }
  updateRun(request, options) { return this.call("update_run", request, options); }
  finishRun(request, options) { return this.call("finish_run", request, options); }
  showRun(request, options) { return this.call("show_run", request, options); }
  listRuns(request, options) { return this.call("list_runs", request, options); }
  metrics(request, options) { return this.call("metrics", request, options); }
}
