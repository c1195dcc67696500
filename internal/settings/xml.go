package settings

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/guagua-go/guagua/plugins"
)

// declaredEncoding returns the encoding that an XML declaration at the very
// start of data names, or else UTF-8.
func declaredEncoding(data []byte) (charset encoding.Encoding, err error) {
	charset = unicode.UTF8
	d := xml.NewDecoder(bytes.NewReader(data))
	d.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		if charset, err = htmlindex.Get(name); err != nil {
			err = fmt.Errorf("the encoding %q is unknown: declare UTF-8 and save the file so", name)
		}
		return r, nil
	}
	_, _ = d.RawToken() // faults of syntax are for the parser to report
	return charset, err
}

// parseXML reads Hadoop's format: a <configuration> of <property> elements.
func parseXML(text string) ([]property, error) {
	d := xml.NewDecoder(strings.NewReader(text))
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var properties []property
	rooted := false
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		start, ok := token.(xml.StartElement)
		stray, _ := token.(xml.CharData)
		switch stray = bytes.TrimSpace(stray); {
		case rooted && len(stray) > 0:
			return nil, fmt.Errorf("line %d: the text %.40q is outside any <property>: remove it, or make it a comment", line, stray)
		case !ok:
		case start.Name.Local == "configuration": // Hadoop lets these nest
			rooted = true
		case !rooted:
			return nil, fmt.Errorf("line %d: the root is <%s>: write <configuration>", line, start.Name.Local)
		case start.Name.Local == "property":
			p, set, err := decodeProperty(d, start)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			if p.line = line; set {
				properties = append(properties, p)
			}
		case start.Name.Local == "include":
			return nil, fmt.Errorf("line %d: XInclude is not supported: pass that file with a --conf of its own", line)
		default:
			return nil, fmt.Errorf("line %d: <%s> is out of place: write <property> with <name> and <value> inside", line, start.Name.Local)
		}
	}
	if !rooted {
		return nil, errors.New("there is no <configuration> element: is this a Hadoop XML file, in the encoding that it declares?")
	}
	return properties, nil
}

// An xmlProperty is a <property>, whose parts are attributes or elements.
type xmlProperty struct {
	Attributes []xml.Attr `xml:",any,attr"`
	Elements   []struct {
		XMLName  xml.Name
		Text     string     `xml:",chardata"`
		Children []struct{} `xml:",any"`
	} `xml:",any"`
}

// decodeProperty reads one <property>. As in Hadoop, one without a value sets
// nothing.
func decodeProperty(d *xml.Decoder, start xml.StartElement) (p property, set bool, err error) {
	var element xmlProperty
	if err := d.DecodeElement(&element, &start); err != nil {
		return p, false, err
	}
	parts, err := element.parts()
	if err != nil {
		return p, false, err
	}
	if p.key = strings.TrimSpace(parts["name"]); p.key == "" {
		return p, false, errors.New("a <property> has no <name>: give it one or remove it")
	}
	final, err := plugins.Spec{Type: plugins.TypeBool}.Parse(cmp.Or(parts["final"], "false"))
	if err != nil {
		return p, false, fmt.Errorf("the <final> of %s: %w", p.key, err)
	}
	value, set := parts["value"]
	p.text, p.final = trimLayout(value), final.(bool)
	return p, set, nil
}

// parts returns the property's name, value and final, as far as it has them.
func (x xmlProperty) parts() (map[string]string, error) {
	parts := map[string]string{}
	for _, a := range x.Attributes {
		parts[a.Name.Local] = a.Value
	}
	for _, e := range x.Elements {
		name := e.XMLName.Local
		_, repeated := parts[name]
		switch {
		case slices.Contains([]string{"description", "source", "tag"}, name):
		case !slices.Contains([]string{"name", "value", "final"}, name):
			return nil, fmt.Errorf("a <property> cannot hold <%s>: write <name>, <value>, <final> or <description>", name)
		case repeated:
			return nil, fmt.Errorf("a <property> has more than one <%s>: keep one, with commas between the items of a list", name)
		case len(e.Children) > 0:
			return nil, fmt.Errorf("a <%s> holds elements: write plain text, with &lt; for <", name)
		default:
			parts[name] = e.Text
		}
	}
	return parts, nil
}

// trimLayout drops the blanks around a value. A lone space or tab stays, as it
// may be a separator.
func trimLayout(value string) string {
	if value == " " || value == "\t" {
		return value
	}
	return strings.TrimSpace(value)
}
