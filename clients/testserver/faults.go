package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

// withFaults also serves the routes under /faults/A,B/, where the first try of a call meets fault A, the second
// meets B, and the third gets through. Tries are told by their Idempotency-Key, so a client that changes it never gets through.
func withFaults(server http.Handler) http.Handler {
	var mutex sync.Mutex
	tries := map[string]int{}
	routes := http.NewServeMux()
	routes.Handle("/", server)
	routes.HandleFunc("/faults/{faults}/{route...}", func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		mutex.Lock()
		try := tries[key]
		tries[key]++
		mutex.Unlock()
		r.URL.Path = "/" + r.PathValue("route")
		if faults := strings.Split(r.PathValue("faults"), ","); try < len(faults) {
			inflict(faults[try], server, w, r)
		} else {
			server.ServeHTTP(w, r)
		}
	})
	return routes
}

// inflict loses or cuts the answer to a request that was done, hangs, or answers with a status as a proxy would.
func inflict(fault string, server http.Handler, w http.ResponseWriter, r *http.Request) {
	switch fault {
	case "lose":
		server.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	case "cut":
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		w.Header().Set("Content-Length", strconv.Itoa(answer.Body.Len()))
		_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/2])
	case "hang":
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice the client leave
		<-r.Context().Done()
	default:
		name, wait, _ := strings.Cut(fault, "-after-")
		status, _ := strconv.Atoi(name) // WriteHeader refuses the zero of an unknown fault
		w.Header().Set("Location", r.URL.Path)
		w.Header().Set("Retry-After", wait)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, "<html>A proxy's page</html>")
	}
}
