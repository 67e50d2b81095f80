package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// cost holds the medians of a command's times, and the highest of its peaks.
type cost struct {
	Name   string  `json:"name"`
	CPU    float64 `json:"cpu_ms"`
	Wall   float64 `json:"wall_ms"`
	PeakMB float64 `json:"peak_mb"`
}

// race takes turns between the commands, so that a busy moment of the machine slows them all alike.
func race(ctx context.Context, box *sandbox, contenders []contender, tasks, peakTasks []string) ([]cost, error) {
	cpu, wall := make([][]time.Duration, len(contenders)), make([][]time.Duration, len(contenders))
	for _, task := range tasks {
		for i, c := range contenders {
			done, err := box.run(ctx, c.call(task))
			if err != nil {
				return nil, err
			}
			cpu[i], wall[i] = append(cpu[i], done.cpu), append(wall[i], done.wall)
		}
	}
	costs := make([]cost, len(contenders))
	for i, c := range contenders {
		costs[i] = cost{Name: c.name, CPU: milliseconds(median(cpu[i])), Wall: milliseconds(median(wall[i]))}
		for _, task := range peakTasks {
			_, peak, err := box.runForPeak(ctx, c.call(task))
			if err != nil {
				return nil, err
			}
			costs[i].PeakMB = max(costs[i].PeakMB, peak)
		}
	}
	return costs, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// raceFixed races commands that take no task, and prints their costs.
func raceFixed(ctx context.Context, box *sandbox, rounds int, out io.Writer, contenders ...contender) error {
	costs, err := race(ctx, box, contenders, make([]string, rounds), make([]string, 1))
	if err != nil {
		return err
	}
	return printCosts(out, costs)
}

func printCosts(out io.Writer, costs []cost) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tCPU ms\twall ms\tpeak MB\t")
	for _, c := range costs {
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.0f\t\n", c.Name, c.CPU, c.Wall, c.PeakMB)
	}
	return table.Flush()
}
