package memfile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// monthNames holds each month's names in English, German, French and Spanish.
const monthNames = `jan january januar janvier janv enero ene
feb february februar février févr febrero
mar march märz maerz mär mrz mars marzo
apr april avril avr abril abr
may mai mayo
jun june juni juin junio
jul july juli juillet juil julio
aug august août agosto
sep sept september septembre septiembre
oct october oktober okt octobre octubre
nov november novembre noviembre
dec december dezember dez décembre déc diciembre dic`

const (
	clockPattern   = `\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?(?-i:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|Universal|[A-Z]{1,3}T)\b)?`
	weekdayPattern = `(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? +)?`
)

// dateForm is one spelling of a date; order names its three groups. In the order
// "??y" the day and the month may stand either way round.
type dateForm struct {
	pattern *regexp.Regexp
	order   string
}

var dateForms = sync.OnceValue(func() []dateForm {
	month := `(` + strings.Join(strings.Fields(monthNames), "|") + `)\.?`
	form := func(order, pattern string) dateForm {
		return dateForm{regexp.MustCompile(`(?i)` + weekdayPattern + `\b` + pattern + `(?:(?:T|,? +(?:at )?)` + clockPattern + `|\b|$)`), order}
	}
	return []dateForm{
		form("ymd", `((?:19|20)\d\d)[-/._–](\d\d?)[-/._–](\d\d?)`),
		form("ymd", `(20\d\d)([01]\d)([0-3]\d)`),
		{regexp.MustCompile(`(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]?`), "ymd"},
		form("dmy", `(\d\d?)\. ?(\d\d?)\. ?((?:19|20)\d\d)`),
		form("dmy", `(\d\d)\.(\d\d)\.(\d\d)`),
		form("??y", `(\d\d?)[/-](\d\d?)[/-]((?:19|20)?\d\d)`),
		form("dmy", `(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de | of | )`+month+`(?: de |,? )(\d{4})`),
		form("dmy", `(\d\d?)[-/]`+month+`[-/]((?:19|20)?\d\d)`),
		form("mdy", month+` +(\d\d?)(?:st|nd|rd|th)?,? +(?:`+clockPattern+` )?(\d{4})`),
	}
})

// spelledDate is a date as written. If either is set, day and month may be swapped.
type spelledDate struct {
	year, month, day int
	either           bool
	text             string
	start            int
}

func findDate(text string) (spelledDate, bool) {
	if !strings.ContainsAny(text, "0123456789") {
		return spelledDate{}, false
	}
	for _, form := range dateForms() {
		m := form.pattern.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		d := spelledDate{text: m[0], start: strings.Index(text, m[0]), either: form.order == "??y"}
		for i, part := range strings.Replace(form.order, "??", "md", 1) {
			d.set(part, m[i+1])
		}
		if d.either && d.month > 12 {
			d.month, d.day = d.day, d.month
		}
		if !d.time().IsZero() {
			return d, true
		}
	}
	return spelledDate{}, false
}

func (d *spelledDate) set(part rune, text string) {
	n, err := strconv.Atoi(text)
	if err != nil {
		for i, names := range strings.Split(monthNames, "\n") {
			if strings.Contains(" "+names+" ", " "+strings.ToLower(text)+" ") {
				n = i + 1
			}
		}
	}
	switch part {
	case 'y':
		if d.year = n; n < 100 {
			d.year += 2000
		}
	case 'm':
		d.month = n
	case 'd':
		d.day = n
	}
}

// time returns the start of the day in UTC, or zero if there is no such day.
func (d spelledDate) time() time.Time {
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if t.Day() != d.day || int(t.Month()) != d.month {
		return time.Time{}
	}
	return t
}

func (d spelledDate) ambiguous() bool { return d.either && d.day <= 12 && d.day != d.month }

func hasDate(text string) bool {
	_, ok := findDate(text)
	return ok
}

var dateOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\[(*]*(?:\pL{3,9}\.?,? +){0,2}\d`)
})

// leadingDate splits "[2026-03-04] text" and "4 March 2026: text".
func leadingDate(text string) (d spelledDate, rest string, ok bool) {
	const longestDate = 60
	if !dateOpening().MatchString(text) {
		return d, text, false
	}
	bare := strings.TrimLeft(text, "[(*")
	if d, ok = findDate(bare[:min(len(bare), longestDate)]); !ok || d.start > 0 {
		return d, text, false
	}
	after := bare[len(d.text):]
	rest = strings.TrimLeft(after, "])*:：|—–- \t")
	if strings.TrimSpace(after) == rest && rest != "" && !startsUpper(rest) {
		return d, text, false // the date is part of a sentence
	}
	return d, rest, true
}

var dateInBrackets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^(\[]{0,40}[(\[]([^()\[\]]{6,30})[)\]]:|[(\[](?i:added |learned )?([^()\[\]]{6,30})[)\]]\.?$`)
})

// bracketedDate finds the date in "L-7 (2026-03-04): text" and "text (2026-03-04)".
func bracketedDate(text string) (spelledDate, bool) {
	if !strings.Contains(text, "20") || !strings.ContainsAny(text, ")]") {
		return spelledDate{}, false
	}
	m := dateInBrackets().FindStringSubmatch(text)
	if m == nil {
		return spelledDate{}, false
	}
	d, ok := findDate(m[1] + m[2])
	return d, ok && d.text == m[1]+m[2]
}

// fieldOrder is the order of day and month in a file's dates such as 03/04/2026.
type fieldOrder int

const (
	unknownOrder fieldOrder = iota
	dayFirst
	monthFirst
)

var numericDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[#*\[( |-]*(?:\pL+[:*, ]+){0,2}(\d\d?)[/-](\d\d?)[/-](?:19|20)?\d\d\b`)
})

// orderOf finds the order from the dates that can be read only one way.
func orderOf(lines []string) fieldOrder {
	var days, months bool
	for _, line := range lines {
		if m := numericDate().FindStringSubmatch(line); m != nil {
			days = days || len(m[1]) == 2 && m[1] > "12"
			months = months || len(m[2]) == 2 && m[2] > "12"
		}
	}
	switch {
	case days == months:
		return unknownOrder
	case days:
		return dayFirst
	}
	return monthFirst
}
