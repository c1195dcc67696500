package test_test

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// A numericTable has numbers in all its columns but the last, which is the label.
type numericTable struct {
	header []string
	rows   [][]string
}

func readNumericTable(t *testing.T, path string) numericTable {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return numericTable{records[0], records[1:]}
}

// value returns a cell as a float64, or the label as a string.
func (n numericTable) value(row []string, column int) any {
	if number, err := strconv.ParseFloat(row[column], 64); err == nil && column < len(row)-1 {
		return number
	}
	return row[column]
}

// jsonLines turns the features of each row one place further round.
func (n numericTable) jsonLines() string {
	var text strings.Builder
	for i, row := range n.rows {
		members := make([]string, len(row))
		for j := range row {
			value, _ := json.Marshal(n.value(row, j))
			members[j] = fmt.Sprintf("%q: %s", n.header[j], value)
		}
		last := len(row) - 1
		members = slices.Concat(members[i%last:last], members[:i%last], members[last:])
		fmt.Fprintf(&text, "{%s}\n", strings.Join(members, ", "))
	}
	return text.String()
}

func (n numericTable) libsvm(firstIndex int) string {
	var text strings.Builder
	for _, row := range n.rows {
		text.WriteString(row[len(row)-1])
		for j, cell := range row[:len(row)-1] {
			if n.value(row, j) != 0.0 {
				fmt.Fprintf(&text, " %d:%s", firstIndex+j, cell)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// orderedGroup keeps its fields in their order, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (n numericTable) parquet(t *testing.T) string {
	var schema orderedGroup
	for j, name := range n.header {
		node := parquet.Leaf(parquet.DoubleType)
		if j == len(n.header)-1 {
			node = parquet.String()
		}
		schema.fields = append(schema.fields, parquet.Group{name: node}.Fields()...)
	}
	var file bytes.Buffer
	w := parquet.NewWriter(&file, parquet.NewSchema("table", schema), parquet.MaxRowsPerRowGroup(100), parquet.Compression(&parquet.Zstd))
	for _, row := range n.rows {
		values := make(parquet.Row, len(row))
		for j := range row {
			values[j] = parquet.ValueOf(n.value(row, j)).Level(0, 0, j)
		}
		if _, err := w.WriteRows([]parquet.Row{values}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// sequenceFile has each row as a BytesWritable, and a sync marker after every tenth.
func (n numericTable) sequenceFile() string {
	const sync = "0123456789abcdef"
	file := []byte("SEQ\x06\x21org.apache.hadoop.io.NullWritable\x22org.apache.hadoop.io.BytesWritable\x00\x00\x00\x00\x00\x00" + sync)
	for i, row := range n.rows {
		line := strings.Join(row, ",")
		for _, length := range []int{4 + len(line), 0, len(line)} { // of the record, the key and the bytes
			file = binary.BigEndian.AppendUint32(file, uint32(length))
		}
		if file = append(file, line...); i%10 == 9 {
			file = append(file, "\xff\xff\xff\xff"+sync...)
		}
	}
	return string(file)
}
