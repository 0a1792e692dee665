package delegate

import "fmt"

var names = []string{
	"Faraday", "Hopper", "Lovelace", "Tesla", "Noether", "Shannon", "Maxwell", "Curie",
	"Kirchhoff", "Lamarr", "Nyquist", "Clarke", "Turing", "Ayrton", "Heaviside", "Meitner",
	"Kilby", "Conway", "Esaki", "Hamilton", "Bardeen", "Franklin", "Yagi", "Johnson",
	"Fourier", "Germain", "Widlar", "Dresselhaus", "Bose", "Goeppert", "Latimer", "Shima",
}

// NameAt names a thread's helpers in order. Names past the list get a number,
// without a space so that they need no quotes in a command.
func NameAt(index int) string {
	name := names[index%len(names)]
	if round := index / len(names); round > 0 {
		return fmt.Sprintf("%s-%d", name, round+1)
	}
	return name
}
