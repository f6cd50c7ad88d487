// Command quickstart writes two months of made-up orders that end today, with a load that ran twice
// and one that lacks a slice. Run it from the repository's root, or name the file to write.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"
)

const (
	days           = 60
	slicedDaysAgo  = 1
	doubledDaysAgo = 9
)

func main() {
	path := "examples/quickstart/orders.csv"
	if len(os.Args) > 1 {
		path = os.Args[1]
	}
	if err := os.WriteFile(path, orders(time.Now().UTC()), 0o644); err != nil {
		log.Fatal(err)
	}
}

func orders(now time.Time) []byte {
	random, text, id := rand.New(rand.NewPCG(1, 1)), []byte("id,created_at,loaded_at,country,channel,is_test\n"), 0
	for daysAgo := days; daysAgo >= 0; daysAgo-- {
		start, count := now.Truncate(24*time.Hour).AddDate(0, 0, -daysAgo), 400+random.IntN(80)
		for i := range count {
			at := start.Add(24 * time.Hour * time.Duration(i) / time.Duration(count))
			country, channel := pick(random, "US", "DE", "JP"), pick(random, "web", "shop", "app")
			loaded := at.Add(time.Second)
			id++
			row := fmt.Appendf(nil, "%d,%s,%s,%s,%s,%t\n", id, at.Format(time.RFC3339), loaded.Format(time.RFC3339), country, channel, random.IntN(50) == 0)
			if loaded.After(now) || daysAgo == slicedDaysAgo && country == "US" && channel == "web" {
				continue
			}
			if text = append(text, row...); daysAgo == doubledDaysAgo {
				text = append(text, row...)
			}
		}
	}
	return text
}

// pick returns the usual value three times in four.
func pick(random *rand.Rand, usual string, others ...string) string {
	if random.IntN(4) > 0 {
		return usual
	}
	return others[random.IntN(len(others))]
}
