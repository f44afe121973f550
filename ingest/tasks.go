package ingest

import (
	"cmp"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// uniqueIDBytes is the length from which a task's id is taken to be random, and so its own across servers and sessions.
const uniqueIDBytes = 16

// encodeTask handles an answer that is about a task. The call that made a task succeeds at once, and a
// later request learns how it ended. Both are filed under the task's id, where settling makes one call of them.
func (b *batch) encodeTask(o observation.Observation, r emitter.Report, traceID []byte) error {
	answer := gjson.Parse(r.Evidence.Response)
	if !answer.Get("taskId").Exists() {
		answer = within(answer, "result")
	}
	state := within(answer, "task")
	id := cmp.Or(state.Get("taskId").Str, answer.Get(`_meta.io\.modelcontextprotocol/related-task.taskId`).Str)
	made := r.Method == emitter.ToolsCall && !r.Evidence.Failed && state.Get("status").Exists()
	ended := (r.Method == "tasks/get" || r.Method == "tasks/result") && r.Evidence.Failed
	if id == "" || !made && !ended {
		return b.encode(&o, &r, traceID)
	}
	if len(id) < uniqueIDBytes {
		id += "\x00" + o.Labels.Source + "\x00" + r.Server + "\x00" + r.Session
	}
	relabel := func(o *observation.Observation, method string, add observation.Traits) {
		labels := *o.Labels
		labels.Method, labels.Traits = method, labels.Traits|add
		o.Labels = &labels
	}
	filed := o
	filed.Trace = xxhash.Sum64String("task " + id)
	filed.Span, filed.Parent = filed.Trace|1, 0
	relabel(&filed, emitter.ToolsCall, observation.OfTask|observation.Untimed)
	if err := b.encode(&filed, &r, traceID); err != nil || made && o.Span == 0 {
		return err
	}
	if made {
		relabel(&o, r.Method, observation.Deferred)
	}
	r.Evidence = classify.Evidence{} // The request itself went well.
	return b.encode(&o, &r, traceID)
}

// within returns an object's member if that is an object too, and otherwise the object itself.
func within(object gjson.Result, member string) gjson.Result {
	if inner := object.Get(member); inner.IsObject() {
		return inner
	}
	return object
}
