package server

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// metrics writes Prometheus' text format itself: the usual client library would slow the start of every hook.
type metrics struct {
	inFlight atomic.Int64
	bounds   []float64

	mutex  sync.Mutex
	routes map[string]*routeMetrics
}

type routeMetrics struct {
	statuses map[int]int64
	// within counts the requests that took no longer than each bound.
	within  []int64
	count   int64
	seconds float64
}

func newMetrics() *metrics {
	return &metrics{bounds: []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10}, routes: map[string]*routeMetrics{}}
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	r := m.routes[route]
	if r == nil {
		r = &routeMetrics{statuses: map[int]int64{}, within: make([]int64, len(m.bounds))}
		m.routes[route] = r
	}
	r.statuses[status]++
	r.count++
	r.seconds += took.Seconds()
	for i, bound := range m.bounds {
		if took.Seconds() <= bound {
			r.within[i]++
		}
	}
}

type exposition struct{ strings.Builder }

func (e *exposition) family(name, kind, help string) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
}

func (e *exposition) gauge(name, labels, help string, value any) {
	e.family(name, "gauge", help)
	fmt.Fprintf(e, "%s%s %v\n", name, labels, value)
}

func (m *metrics) expose(e *exposition) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	routes := slices.Sorted(maps.Keys(m.routes))
	e.family("afterword_requests_total", "counter", "Requests answered.")
	for _, route := range routes {
		for _, status := range slices.Sorted(maps.Keys(m.routes[route].statuses)) {
			fmt.Fprintf(e, "afterword_requests_total{route=%q,status=\"%d\"} %d\n", route, status, m.routes[route].statuses[status])
		}
	}
	const duration = "afterword_request_duration_seconds"
	e.family(duration, "histogram", "Time to answer a request.")
	for _, route := range routes {
		r := m.routes[route]
		for i, bound := range m.bounds {
			fmt.Fprintf(e, "%s_bucket{route=%q,le=\"%g\"} %d\n", duration, route, bound, r.within[i])
		}
		fmt.Fprintf(e, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", duration, route, r.count)
		fmt.Fprintf(e, "%s_sum{route=%q} %g\n%s_count{route=%q} %d\n", duration, route, r.seconds, duration, route, r.count)
	}
}

func (s *server) exposeMetrics(w *exchange, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	waiting, err := s.Engine.WaitingEvents(ctx)
	if err != nil {
		return err
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var e exposition
	e.gauge("afterword_build_info", fmt.Sprintf("{version=%q}", s.Version), "The version of this server.", 1)
	e.gauge("afterword_requests_in_flight", "", "Requests being answered.", s.metrics.inFlight.Load())
	e.gauge("afterword_webhook_events_waiting", "", "Events in the store that the webhook has not taken yet.", waiting)
	e.gauge("go_goroutines", "", "Goroutines that exist.", runtime.NumGoroutine())
	e.gauge("go_memstats_heap_alloc_bytes", "", "Bytes of heap in use.", memory.HeapAlloc)
	s.metrics.expose(&e)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, w.cause = w.Write([]byte(e.String()))
	return nil
}
