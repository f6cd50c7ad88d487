//go:build cgo

package files_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// refusesEitherWay writes a file both plain and compressed, and asserts the same refusal of each.
func (f folder) refusesEitherWay(name, content, field string, setting bool, words ...string) {
	f.t.Helper()
	f.t.Logf("%.80q", content)
	f.refuses(table(f.write(name, content), field, ""), setting, append(words, name)...)
	f.refuses(table(f.write(name+".gz", zipped(content)), field, ""), setting, append(words, name+".gz")...)
}

func TestOtherDocumentsAreNoCSV(t *testing.T) {
	f := newFolder(t)
	for content, kind := range map[string]string{
		"<!DOCTYPE html>\n<html>\n<body>Sign in</body>\n</html>\n":                 "HTML or XML",
		"\ufeff\n <html>\r\n<head><title>502 Bad Gateway</title></head>\r\n":       "HTML or XML",
		"<h1>Not Found</h1>\n<p>Sorry, no</p>\n":                                   "HTML or XML",
		"<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>":        "HTML or XML",
		"Warning: no session\n<html>\n</html>\n":                                   "HTML or XML",
		"{\n  \"error\": \"expired\"\n}\n":                                         "JSON",
		"[{\"a\": 1},\n{\"a\": 2}]":                                                "JSON",
		"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 1234\n": "Git LFS",
	} {
		f.refusesEitherWay("a.csv", content, "", false, kind)
		f.refusesEitherWay("a.csv", content, "ts", false, kind)
	}
	assert.Len(t, f.values(table(f.write("a.csv", "<TITLE>,<DATE>\n<b>x</b>,20260413\n"), "", ""), "<DATE>"), 1)
}

func TestARepeatedHeaderIsNoRecord(t *testing.T) {
	f, long := newFolder(t), strings.Repeat(first, 30_000)
	for content, line := range map[string]string{
		header + header + header:                        "line 2",
		clean + clean + clean:                           "line 5",
		"\ufeff" + clean + "\ufeff" + clean:             "line 5",
		header + long + "\"TS\",\"Shop\",\"Amount\"\n":  "line 30002",
		clean + "shop,amount,ts\nx,1,2026-04-13\n":      "line 5",
		clean + "ts,store,amount\n" + first:             "line 5",
		"Sales,,\n\n" + clean + "Sales,,\n\n" + clean:   "line 9",
		",ts\n0,2026-04-13\n,ts\n0,2026-04-14\n":        "line 3",
		"ts\n2026-04-13\nts\n2026-04-14\n":              "line 3",
		"ts, n\n2026-04-13, 1\nts, n\n2026-04-14, 2\n":  "line 3",
		"id,ts\nab,2026-04-13\nid,ts\ncd,2026-04-14\n ": "line 3",
	} {
		f.refusesEitherWay("a.csv", content, "", false, line+" repeats the header")
		f.refusesEitherWay("a.csv", content, "ts", false, line+" repeats the header")
	}
	assert.Len(t, f.values(table(f.write("a.csv", "key,value\nkey,1\nvalue,x\nb,y\n"), "", ""), "key"), 3)
	assert.Len(t, f.values(declare(table(f.write("a.csv", "word\nward\nword\n"), "", ""), "word", "string"), "word"), 2)
}

func TestAHeaderBelowATitleIsNoRecord(t *testing.T) {
	f := newFolder(t)
	for _, content := range []string{
		"Sales report\nid;shop;amount\n", "Sales report\nid\tshop\n", "Sales report\n\nid,shop", "Sales\nExported by me\nid|shop\n",
		"Sales,\nExported,2026-04-13\nid,shop\n", "Report,Sales\nid,shop\n", "Sales\nid\n", "Sales of 13 April\nAll shops\n\nid,shop\n",
	} {
		f.refusesEitherWay("a.csv", content, "", true, "the header could be line")
		assert.Empty(t, f.values(declare(table("a.csv", "", ""), "id", "string"), "id"), "%q", content)
		assert.Empty(t, f.values(table("a.csv", "id", ""), "id"), "%q", content)
		f.refuses(declare(table("a.csv", "", ""), "gone", "string"), true, "the header could be line")
	}
}

func TestARowOfUnitsIsNoRecord(t *testing.T) {
	f := newFolder(t)
	for _, content := range []string{
		"name,weight\n,kg\nbob,70\nann,\n", "name,weight,height\n-,[kg],[cm]\nbob,70,180\n", "name,weight\ntext,number\nbob,70\n",
		"name,weight\n,kg\n,mean\nbob,70\n", "name,weight\n----,------\nbob,70\n", "name,weight\n,share\nbob,70%\n",
		"name,weight\n,kg\n", "name,weight\n(text),(stone)\n",
	} {
		f.refusesEitherWay("a.csv", content, "", true, "line 2", `"weight"`, "columns")
		f.refuses(declare(table("a.csv", "", ""), "name", "string"), true, "line 2", "units")
		assert.NotEmpty(t, f.values(declare(table("a.csv", "", ""), "weight", "string"), "weight"))
	}
	f.refusesEitherWay("a.csv", "ts,weight\n,kg\n2026-04-13,70\n", "ts", true, "line 2", "units")
	for _, content := range []string{"name,weight\nbob,NULL\nann,70\n", "name,size\nbob,XL\nann,10\neve,M\n", "name,unit\nbob,kg\nann,g\n"} {
		assert.Equal(t, "bob", f.values(table(f.write("a.csv", content), "", ""), "name")[0])
	}
}

func TestATableOfTextMayHaveATitleOrUnits(t *testing.T) {
	f := newFolder(t)
	const rows = "bob,Paris\nann,Rome\n"
	for _, head := range []string{"Customers,All shops\nname,city\n", "Customers,Customers\nwho,city\n", "Customers,Exported by Eve\nwho,city\n"} {
		f.refusesEitherWay("a.csv", head+rows, "", true, "the header could be line 1 or line 2")
		assert.Len(t, f.values(declare(table("a.csv", "", ""), "city", "string"), "city"), 2)
	}
	for _, units := range []string{"(text),(text)\n", "string,string\n", "----,----\n", ",[name]\n"} {
		f.refusesEitherWay("a.csv", "who,city\n"+units+rows, "", true, "line 2", "units")
	}
	for _, content := range []string{"who,city\n" + rows, "who,city\nid,text\nname,text\n" + rows, "who,city\n,M\nann,F\n", "who,city\n,(none)\nann,(none)\n"} {
		assert.Len(t, f.values(table(f.write("a.csv", content), "", ""), "city"), strings.Count(content, "\n")-1, content)
	}
}

func TestAFooterIsNoRecord(t *testing.T) {
	f := newFolder(t)
	const shops, ids = "shop,ts,n\nx,2026-04-13,1\ny,2026-04-13,2\n", "id;ts;n\r\n1;2026-04-13;1\r\n2;2026-04-13;2\r\n"
	for _, content := range []string{
		shops + "Generated by X,,\n", shops + ",,\nEnd of report,,\n,,\n", shops + "3 rows,,", shops + `"Exported on 13 April, 2026","",""` + "\n",
		shops + "Total,,3\n2 records,,\n", shops + "Total,,\n", ids + "Confidential;;\r\n",
	} {
		f.refusesEitherWay("a.csv", content, "", true, "footer")
		byTime := table("a.csv", "ts", "")
		assert.Contains(t, f.values(byTime, "ts"), "NULL")
		byTime.CountsUndated = true
		f.refuses(byTime, true, "footer")
	}
	for _, content := range []string{shops + "Ann Lee,,\n", shops + "End of Days,2026-04-13,3\n", ids + "3;;\r\n", ids + "A3;;3\r\n", "title\nUp\nJaws\nEnd of Days\n"} {
		_, err := f.describe(table(f.write("a.csv", content), "", ""))
		assert.NoError(t, err, content)
	}
	assert.Len(t, f.values(declare(table(f.write("a.csv", shops+"End of Days,,\n"), "", ""), "shop", "string"), "shop"), 3)
}

func TestACompressedFileIsCheckedToItsEnd(t *testing.T) {
	f := newFolder(t)
	f.refusesEitherWay("a.csv", "shop,n\n"+strings.Repeat("x,2\n", 30_000)+"Total,60000\n", "", true, "totals")
	for name, content := range map[string]string{"a.csv.gz": header + strings.Repeat(first, 30_000), "a.jsonl.gz": strings.Repeat("{\"ts\": null}\n", 30_000)} {
		damaged := []byte(zipped(content))
		damaged[len(damaged)-6]++
		f.refuses(table(f.write(name, string(damaged)), "ts", ""), false, name, "checksum")
	}
	assert.Len(t, f.values(table(f.write("parts.csv.gz", zipped(clean)+zipped(rest)), "ts", ""), "ts"), 5)
}

func TestJSONThatHoldsNoRecords(t *testing.T) {
	f := newFolder(t)
	for _, content := range []string{
		`{"data": []}`, `{"data": [], "page": 1}` + "\n" + `{"data": [], "page": 2}`,
		`{"data": null}`, `{"data": [{"id": 1}, {"id": 2}], "count": 2}`, `{"error": "expired", "code": 401}`, `{"id": {"0": 1, "1": 2}}`,
	} {
		f.refusesEitherWay("a.json", content, "", true, "wrapper")
		f.refusesEitherWay("a.jsonl", content, "", true, "wrapper")
	}
	f.refusesEitherWay("a.json", "{\n \"shop\": \"x\",\n \"report\": {\"orders\": []}\n}", "", true, "wrapper")
	assert.Len(t, f.values(declare(table("a.json", "", ""), "shop", "string"), "shop"), 1)
	for name, content := range map[string]string{"a.json": `{"id": 1, "tags": ["a"]}`, "a.jsonl": `{"id": 1, "items": []}`, "b.json": `[{"id": 1, "data": []}]`} {
		assert.Equal(t, []string{"1"}, f.values(table(f.write(name, content), "", ""), "id"))
	}

	const array = "[\n{\"id\": 1, \"tags\": [\"a\"]},\n{\"id\": 2}\n]"
	for end := 1; end < len(array); end++ {
		f.refuses(table(f.write("a.json", array[:end]), "", ""), false, "a.json")
	}
	f.refusesEitherWay("a.json", `[{"id": 1},`, "", false, "cut off")
	for _, content := range []string{`[1, 2]`, `[["id"], [1]]`, "{\"id\": 1}\n\"done\"\n", "[{\"id\": 1}]\n[{\"id\": 2}]"} {
		f.refusesEitherWay("a.json", content, "", false, "not an object")
	}
}

func TestJSONWithGaps(t *testing.T) {
	f := newFolder(t)
	for _, value := range []string{"1", "1.5", "true", `"x"`, `{"b": 1}`, "[1]"} {
		f.write("a.jsonl", `{"a": null, "id": 1}`+"\n"+`{"a": `+value+`, "id": 2}`+"\n{}\nnull\n"+`{"id": 3}`)
		assert.Equal(t, []string{"1", "2", "3"}, f.values(table("a.jsonl", "", ""), "id"), value)
	}
	assert.Equal(t, []string{"1", "2"}, f.values(table(f.write("a.jsonl", "{\"a\": 1}\n{}\n{\"a\": 2}"), "", ""), "a"))

	seconds := table(f.write("a.jsonl", `{"ts": 1776074400.5}`), "ts", "")
	seconds.TimeFormat = "%s"
	assert.Equal(t, []string{"2026-04-13 10:00:00.5+00"}, f.values(seconds, "ts"))
}

func TestALongLineIsRefusedQuickly(t *testing.T) {
	f, long := newFolder(t), strings.Repeat("x", 40<<20)
	for line, content := range map[string]string{"line 1": long, "line 30002": header + strings.Repeat(first, 30_000) + long + ",x,1\n" + first} {
		f.write("a.csv", content)
		start := time.Now()
		f.refuses(table("a.csv", "ts", ""), false, "a.csv: "+line+" is longer than 2 MB")
		assert.Less(t, time.Since(start), 5*time.Second)
	}
}

func TestNoMessageQuotesAFile(t *testing.T) {
	const address = "ann@example.com"
	f := newFolder(t)
	f.refusesEitherWay("a.csv", clean+address+",x,1\n", "ts", false, "line 5", `"ts"`, cell(address))
	f.refusesEitherWay("a.jsonl", `{"ts": "2026-04-13", "a": "`+address+`", "ts": null}`, "ts", false, "duplicate key", cell(address))
	for name, content := range map[string]string{
		"a.csv": clean + "2026-04-13,x,\"" + address + "\n", "b.csv": clean + "2026-04-13,\"x\"" + address + ",1\n",
		"c.csv": clean + address + "\n", "a.jsonl": `{"ts": ` + address + "}\n", "a.json": `["` + address + `"]`,
	} {
		_, err := f.describe(table(f.write(name, content), "ts", ""))
		if assert.ErrorContains(t, err, name) {
			assert.NotContains(t, err.Error(), address)
		}
	}
}
