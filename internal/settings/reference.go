package settings

import (
	"io"
	"strings"

	"github.com/guagua-go/guagua/plugins"
)

// WriteReference writes the Markdown tables of the runtime's keys, the given
// options and the keys without effect, each under a second-level heading.
func WriteReference(w io.Writer, options []plugins.Spec) error {
	rows := map[source]string{}
	for _, d := range newCatalogue(options).declarations {
		if d.source == fromJava {
			rows[d.source] += row(keyCell(d.Spec), typeCell(d.Spec), d.Summary)
		} else {
			rows[d.source] += row(keyCell(d.Spec), typeCell(d.Spec), code(d.Default), d.Summary)
		}
	}
	var tables []string
	add := func(heading string, from source, columns ...string) {
		if rows[from] != "" {
			rule := strings.Repeat("|---", len(columns)) + "|\n"
			tables = append(tables, "## "+heading+"\n\n"+row(columns...)+rule+rows[from])
		}
	}
	add("The runtime's keys", fromRuntime, "Key", "Type", "Default", "Meaning")
	add("Plugins' options", fromPlugin, "Key", "Type", "Default", "Meaning")
	add("Keys accepted without effect", fromJava, "Key", "Type", "Reason")
	_, err := io.WriteString(w, strings.Join(tables, "\n"))
	return err
}

func row(cells ...string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell) + " |"
	}
	return line + "\n"
}

func keyCell(spec plugins.Spec) string {
	if len(spec.Aliases) == 0 {
		return code(spec.Key)
	}
	return code(spec.Key) + " (also " + code(spec.Aliases...) + ")"
}

func typeCell(spec plugins.Spec) string {
	if len(spec.Choices) > 0 {
		return "one of " + code(spec.Choices...)
	}
	cell := string(spec.Type)
	if spec.Min != "" {
		cell += ", at least " + spec.Min
	}
	if spec.Max != "" {
		cell += ", at most " + spec.Max
	}
	return cell
}

// code returns the words as code spans, separated by commas.
func code(words ...string) string {
	if spans := strings.Join(words, "`, `"); spans != "" {
		return "`" + spans + "`"
	}
	return ""
}
