package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/afterword/afterword/internal/brief"
)

// print writes a response: as JSON with --json, else as forPeople lays it out.
func (a *app) print(response any, forPeople func(p *printer)) error {
	buffered := bufio.NewWriter(a.stdout)
	if a.json {
		encoder := json.NewEncoder(buffered)
		encoder.SetEscapeHTML(false)
		if a.style.width > 0 {
			encoder.SetIndent("", "  ")
		}
		if err := encoder.Encode(response); err != nil {
			return err
		}
	} else {
		forPeople(&printer{style: a.style, out: buffered})
	}
	return buffered.Flush()
}

// printer lays out text for people. Stored text must reach it through a table, a field or brief.Printable.
type printer struct {
	style
	out *bufio.Writer // its Flush reports any error
}

func (p *printer) linef(format string, args ...any) { fmt.Fprintf(p.out, format+"\n", args...) }

// column describes one column of a table.
type column struct {
	title string
	right bool
	paint func(string) string
}

// table prints aligned rows, under a header if the columns have titles. The last column wraps on a terminal.
func (p *printer) table(columns []column, rows [][]string) {
	titles, widths := make([]string, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		titles[i], widths[i] = column.title, columnsOf(column.title)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = oneLine(row[i])
			widths[i] = max(widths[i], columnsOf(row[i]))
		}
	}
	if strings.Join(titles, "") != "" {
		p.linef("%s", p.bold(p.row(columns, widths, titles, false)))
	}
	for _, row := range rows {
		p.linef("%s", p.row(columns, widths, row, true))
	}
}

func (p *printer) row(columns []column, widths []int, cells []string, painted bool) string {
	var line strings.Builder
	indent := 0
	for i, cell := range cells {
		padding := strings.Repeat(" ", widths[i]-columnsOf(cell))
		if i == len(columns)-1 && !columns[i].right {
			cell = p.wrap(cell, indent)
		}
		if painted && columns[i].paint != nil {
			cell = columns[i].paint(cell)
		}
		if columns[i].right {
			line.WriteString(padding + cell + "  ")
		} else {
			line.WriteString(cell + padding + "  ")
		}
		indent += widths[i] + 2
	}
	return strings.TrimRight(line.String(), " ")
}

// fields prints names with their values, given in pairs, and leaves out those with no value.
func (p *printer) fields(pairs ...string) {
	var rows [][]string
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			rows = append(rows, []string{pairs[i], pairs[i+1]})
		}
	}
	p.table([]column{{paint: p.dim}, {}}, rows)
}

// wrap breaks one line of text at spaces so that it fits a terminal after the indent.
func (p *printer) wrap(text string, indent int) string {
	const narrowest = 20
	room := p.width - indent
	if room < narrowest {
		return text
	}
	var wrapped strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		if used > 0 && used+1+columnsOf(word) > room {
			wrapped.WriteString("\n" + strings.Repeat(" ", indent))
			used = 0
		} else if used > 0 {
			wrapped.WriteByte(' ')
			used++
		}
		wrapped.WriteString(word)
		used += columnsOf(word)
	}
	return wrapped.String()
}

func columnsOf(text string) (count int) {
	for _, char := range text {
		if kind := width.LookupRune(char).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count += 2
		} else if !unicode.Is(unicode.Mn, char) {
			count++
		}
	}
	return count
}

func oneLine(text string) string { return strings.Join(strings.Fields(brief.Printable(text)), " ") }

// shorten cuts text to at most so many characters, visibly.
func shorten(text string, most int) string {
	if chars := []rune(oneLine(text)); len(chars) > most {
		return string(chars[:most-1]) + "…"
	}
	return oneLine(text)
}

// plural returns "1 note" or "1,200 notes".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return grouped(int64(count)) + " " + noun
}

// grouped spells a number with commas between its thousands.
func grouped(number int64) string {
	digits := strconv.FormatInt(number, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// progress returns a function that shows on standard error how far long work is. Quick work shows nothing.
func (a *app) progress(label string) func(done, total int) {
	last, shown := time.Now(), false
	interval, start, end := time.Second, "", "\n"
	if a.errStyle.width > 0 {
		interval, start, end = 200*time.Millisecond, "\r", ""
	}
	return func(done, total int) {
		finished := done >= total
		if finished && !shown || !finished && time.Since(last) < interval {
			return
		}
		last, shown = time.Now(), true
		if finished {
			end = "\n"
		}
		fmt.Fprintf(a.stderr, "%s%s: %s of %s (%d%%)%s", start, label, grouped(int64(done)), grouped(int64(total)), 100*done/max(1, total), end)
	}
}
