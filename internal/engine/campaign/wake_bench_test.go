package campaign_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
)

func BenchmarkWake(b *testing.B) {
	for _, size := range []struct{ lines, candidates int }{{100, 100}, {100_000, 10_000}} {
		b.Run(fmt.Sprintf("lines=%d/candidates=%d", size.lines, size.candidates), func(b *testing.B) {
			const common = `"campaign_id": 1, "created_by": "dev", "created_at": "2027-01-01T00:00:00Z"`
			var lines strings.Builder
			for i := range size.lines {
				fmt.Fprintf(&lines, `{"record": "journal", "id": %d, "text": "tried a window of %d bytes; no gain, so idea#2 is next", %s}`+"\n", i+1, i, common)
			}
			for i := range size.candidates {
				fmt.Fprintf(&lines, `{"record": "candidate", "id": %d, "value": %d, "verdict": "keep", %s}`+"\n", i+1, i, common)
			}
			w := enginetest.Open(b)
			enginetest.Must(w.StartCampaign(b.Context(), afterword.StartCampaignRequest{Name: "long"}))(b)
			enginetest.Must(w.Import(b.Context(), strings.NewReader(lines.String()), afterword.ImportOptions{}))(b)
			for b.Loop() {
				text := enginetest.Must(w.Wake(b.Context(), afterword.WakeRequest{}))(b).Text
				if !strings.Contains(text, fmt.Sprint("journal#", size.lines, " ")) {
					b.Fatal(text)
				}
			}
		})
	}
}
