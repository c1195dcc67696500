package serializer_test

import (
	"fmt"
	"log"
	"math"
	"os"

	"github.com/guagua-go/guagua/serializer"
)

func Example() {
	type gradient struct {
		Rows   int       `msgpack:"rows"`
		Loss   float64   `msgpack:"loss"`
		Values []float64 `msgpack:"values"`
	}
	data, err := serializer.Marshal(gradient{Rows: 3, Loss: math.Inf(1), Values: []float64{0.5, -2}})
	if err != nil {
		log.Fatal(err)
	}

	// The receiver takes the fields that it needs, and borrows the vector.
	var received struct {
		Values serializer.View[float64] `msgpack:"values"`
	}
	if err := serializer.Decode(data, &received); err != nil {
		log.Fatal(err)
	}
	fmt.Println(received.Values)

	if err := serializer.WriteJSON(os.Stdout, data); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [0.5 -2]
	// {"rows":3,"loss":"Infinity","values":[0.5,-2]}
}
