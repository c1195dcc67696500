package onnx

import "strconv"

// A graph is a GraphProto in the making. Its methods return the name of the
// tensor that they add.
type graph struct {
	proto message
	uses  map[string]int // how often each name has been asked for
}

func newGraph(name string) *graph {
	return &graph{proto: message{}.texts(graphName, name), uses: map[string]int{}}
}

// name returns wanted, followed by _2 or the like if that is taken.
func (g *graph) name(wanted string) string {
	if g.uses[wanted]++; g.uses[wanted] == 1 {
		return wanted
	}
	return g.name(wanted + "_" + strconv.Itoa(g.uses[wanted]))
}

func (g *graph) input(name string, element int, row ...int) string {
	name = g.name(name)
	g.proto = g.proto.bytes(graphInput, valueInfoProto(name, element, row))
	return name
}

func (g *graph) output(name, tensor string, element int, row ...int) {
	name = g.name(name)
	g.proto = g.proto.bytes(graphNode, nodeProto("", "Identity", []string{tensor}, name, nil))
	g.proto = g.proto.bytes(graphOutput, valueInfoProto(name, element, row))
}

func (g *graph) constant(values any, shape ...int) string {
	name := g.name("constant")
	g.proto = g.proto.bytes(graphInitialiser, tensorProto(name, values, shape))
	return name
}

func (g *graph) vector(values ...float64) string { return g.constant(values, len(values)) }

func (g *graph) node(domain, operator string, inputs []string, attributes ...message) string {
	name := g.name(operator)
	g.proto = g.proto.bytes(graphNode, nodeProto(domain, operator, inputs, name, attributes))
	return name
}

// apply adds a standard operator that needs no attributes.
func (g *graph) apply(operator string, inputs ...string) string { return g.node("", operator, inputs) }

func (g *graph) cast(tensor string, element int) string {
	return g.node("", "Cast", []string{tensor}, intAttribute("to", element))
}

// greatest finds the index of each row's greatest value, the lowest on a tie.
func (g *graph) greatest(rows string) string {
	return g.node("", "ArgMax", []string{rows}, intAttribute("axis", 1), intAttribute("keepdims", 0))
}
