package parquet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"
)

// A field is a column as its user sees it: a child of the schema's root.
type field struct {
	name string
	// leaf is the index of its first chunk in each row group.
	leaf     int
	optional bool
	physical spec.Type
	// width is the size of a value, or 0 if each has a length of its own.
	width int
	kind  kind
	// refusal says why the column cannot be read.
	refusal error
}

var (
	errNested = errors.New("it is a list, map or struct: flatten it into plain columns")
	// pandas writes its row numbers last, where they would be taken for the label.
	errIndex = errors.New("it is the row index of pandas: write the file with index=False")
)

// topFields reads a schema, which is a tree listed depth first.
func topFields(schema []spec.SchemaElement) (fields []field, leaves int, err error) {
	if len(schema) == 0 {
		return nil, 0, errors.New("it has no schema")
	}
	inside := 0 // how many of the next elements belong to the last field
	for _, element := range schema[1:] {
		if inside == 0 {
			fields, inside = append(fields, newField(element, leaves)), 1
		}
		children := max(0, int(element.NumChildren.V))
		inside += children - 1
		if children == 0 && element.Type.Valid {
			leaves++
		}
	}
	if inside != 0 || len(fields) != int(schema[0].NumChildren.V) {
		return nil, 0, errors.New("its schema is no tree")
	}
	return fields, leaves, nil
}

func newField(e spec.SchemaElement, leaf int) field {
	if !e.Type.Valid || e.NumChildren.V > 0 || e.RepetitionType.V == spec.Repeated {
		return field{name: e.Name, refusal: errNested}
	}
	f := field{name: e.Name, leaf: leaf, optional: e.RepetitionType.V == spec.Optional, physical: e.Type.V, width: widthOf(e)}
	logical := logicalType(e)
	if f.width > 0 || f.physical == spec.ByteArray {
		f.kind = kindOf(f.physical, f.width, logical)
	}
	if f.kind.text == nil {
		name := f.physical.String()
		if logical != nil {
			name = logical.String()
		}
		f.refusal = fmt.Errorf("it has the type %s: convert it to numbers or text", name)
	} else if strings.HasPrefix(e.Name, "__index_level_") {
		f.refusal = errIndex
	}
	return f
}

func widthOf(e spec.SchemaElement) int {
	switch e.Type.V {
	case spec.Boolean:
		return 1 // once unpacked
	case spec.Int32, spec.Float:
		return 4
	case spec.Int64, spec.Double:
		return 8
	case spec.Int96:
		return 12
	case spec.FixedLenByteArray:
		return int(e.TypeLength.V)
	}
	return 0
}

// logicalType also translates the annotations of older writers. It returns nil
// if the physical type says all.
func logicalType(e spec.SchemaElement) spec.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := spec.TimeUnit{Value: &spec.MilliSeconds{}}, spec.TimeUnit{Value: &spec.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.Decimal:
		return &spec.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	case deprecated.Date:
		return &spec.DateType{}
	case deprecated.TimeMillis:
		return &spec.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &spec.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &spec.TimestampType{Unit: millis, IsAdjustedToUTC: true}
	case deprecated.TimestampMicros:
		return &spec.TimestampType{Unit: micros, IsAdjustedToUTC: true}
	case deprecated.Uint32, deprecated.Uint64:
		return &spec.IntType{IsSigned: false}
	}
	return nil
}

// kindOf returns the zero kind for a type that is neither numbers nor text.
func kindOf(physical spec.Type, width int, logical spec.LogicalTypeValue) kind {
	switch physical {
	case spec.Boolean:
		return kind{text: booleanText}
	case spec.Int32, spec.Int64:
		return integerKind(width, logical)
	case spec.Int96:
		return int96Kind()
	case spec.Float, spec.Double:
		return floatKind(width)
	}
	switch t := logical.(type) {
	case nil, *spec.StringType, *spec.EnumType, *spec.JsonType:
		return kind{text: plainText}
	case *spec.UUIDType:
		if width == 16 {
			return kind{text: uuidText}
		}
	case *spec.Float16Type:
		if width == 2 {
			return floatKind(width)
		}
	case *spec.DecimalType:
		return decimalKind(int(t.Scale), bigEndian)
	}
	return kind{}
}

func integerKind(width int, logical spec.LogicalTypeValue) kind {
	switch t := logical.(type) {
	case *spec.IntType:
		if !t.IsSigned {
			return unsignedKind()
		}
	case *spec.DecimalType:
		return decimalKind(int(t.Scale), littleEndian)
	case *spec.DateType:
		return dateKind()
	case *spec.TimeType:
		return timeKind(t.Unit, timeLayout)
	case *spec.TimestampType:
		if t.IsAdjustedToUTC {
			return timeKind(t.Unit, timestampLayout+"Z")
		}
		return timeKind(t.Unit, timestampLayout)
	}
	return signedKind(width)
}
