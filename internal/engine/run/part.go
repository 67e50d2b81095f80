package run

import "github.com/afterword/afterword/internal/engine/op"

// Part returns the operations on runs, and their share of export, purge and linking.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("start_run", "Open a run, or return the one that an agent's session has.", Start),
			op.Write("update_run", "Add usage, changes, used notes or a pull request to a run.", Update),
			op.Write("finish_run", "Close a run. A verdict becomes evidence for its notes.", Finish),
			op.Write("record_shown", "Record which notes a run was shown.", Show),
			op.Read("show_run", "Get one run.", get).OnWholeStore(),
			op.Read("list_runs", "List runs, newest first.", List).OnWholeStore(),
			op.Read("metrics", "Add up runs, in all and by day, project, task type, agent or model.", metrics).OnWholeStore(),
		},
		Records: []op.Record{op.RecordOf("run", exportRuns, checkExported, importRun)},
		Purge:   purge,
		Forget:  forgetNote,
		Move:    move,
	}
}
