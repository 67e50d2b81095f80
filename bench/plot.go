package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// The plot's size and margins, in pixels. The right margin holds the lines' names.
const (
	plotWidth, plotHeight    = 760, 440
	left, right, top, bottom = 70, 540, 50, 385
	labelHeight              = 15
)

// line is one command's CPU time at each size of store.
type line struct {
	name   string
	points []point
}

type point struct{ notes, cpu float64 }

func runPlot(files []string, out io.Writer) error {
	var results []result
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var some []result
		if err := json.Unmarshal(content, &some); err != nil {
			return fmt.Errorf("%s is not from `speed -out`: %w", file, err)
		}
		results = append(results, some...)
	}
	lines := linesOf(results)
	if len(lines) == 0 {
		return errors.New("nothing to plot: name the files that `speed -out` wrote")
	}
	_, err := io.WriteString(out, draw(lines))
	return err
}

// linesOf leaves out what would only crowd the plot. Of a run with a model it takes the hook alone.
func linesOf(results []result) (lines []line) {
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.Notes, b.Notes) })
	for _, r := range results {
		for _, c := range r.Commands {
			switch {
			case c.Name == "version", c.Name == "brief", c.CPU <= 0, r.Notes <= 0, r.Model != "" && c.Name != "prompt hook":
				continue
			case r.Model != "":
				c.Name += ", " + r.Model
			}
			at := slices.IndexFunc(lines, func(l line) bool { return l.name == c.Name })
			if at < 0 {
				at, lines = len(lines), append(lines, line{name: c.Name})
			}
			lines[at].points = append(lines[at].points, point{float64(r.Notes), c.CPU})
		}
	}
	return lines
}

// axis maps values to pixels on a logarithmic scale, between two powers of ten.
type axis struct{ low, high, from, to float64 }

func newAxis(values []float64, from, to float64) axis {
	low := math.Floor(math.Log10(slices.Min(values)))
	return axis{low, max(math.Ceil(math.Log10(slices.Max(values))), low+1), from, to}
}

func (a axis) at(value float64) float64 {
	return a.from + (a.to-a.from)*(math.Log10(value)-a.low)/(a.high-a.low)
}

func draw(lines []line) string {
	var sizes, times []float64
	for _, l := range lines {
		for _, p := range l.points {
			sizes, times = append(sizes, p.notes), append(times, p.cpu)
		}
	}
	x, y := newAxis(sizes, left, right), newAxis(times, bottom, top)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">`+"\n", plotWidth, plotHeight)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" fill="white"/>`+"\n")
	fmt.Fprintf(&svg, `<text x="%d" y="28" font-size="15">Median CPU time of a whole process, by notes in the store</text>`+"\n", left)
	drawGrid(&svg, x, y)
	drawLines(&svg, lines, x, y)
	return svg.String() + "</svg>\n"
}

func drawGrid(svg *strings.Builder, x, y axis) {
	for power := x.low; power <= x.high; power++ {
		notes := math.Pow(10, power)
		fmt.Fprintf(svg, `<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%.0f" y="%d" text-anchor="middle">%.0f notes</text>`+"\n",
			x.at(notes), top, bottom, x.at(notes), bottom+20, notes)
	}
	for power := y.low; power <= y.high; power++ {
		cpu := math.Pow(10, power)
		fmt.Fprintf(svg, `<path d="M%d %.0fH%d" stroke="#ddd"/><text x="%d" y="%.0f" text-anchor="end">%g ms</text>`+"\n",
			left, y.at(cpu), right, left-8, y.at(cpu)+4, cpu)
	}
}

// drawLines names each line in the margin, from the slowest down, so that no two names overlap.
func drawLines(svg *strings.Builder, lines []line, x, y axis) {
	colours := []string{"#d55e00", "#e69f00", "#cc79a7", "#8c6d31", "#009e73", "#0072b2", "#56b4e9", "#666666"}
	end := func(l line) point { return l.points[len(l.points)-1] }
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(end(b).cpu, end(a).cpu) })
	var labelY float64
	for i, l := range lines {
		colour, path := colours[i%len(colours)], ""
		for _, p := range l.points {
			path += fmt.Sprintf("%.1f,%.1f ", x.at(p.notes), y.at(p.cpu))
			fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, x.at(p.notes), y.at(p.cpu), colour)
		}
		labelY = max(y.at(end(l).cpu)+4, labelY+labelHeight)
		fmt.Fprintf(svg, "\n"+`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/><text x="%d" y="%.0f" fill="%s">%s</text>`+"\n",
			strings.TrimSpace(path), colour, right+10, labelY, colour, html.EscapeString(l.name))
	}
}
